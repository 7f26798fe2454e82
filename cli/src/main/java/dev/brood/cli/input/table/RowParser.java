package dev.brood.cli.input.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.KeyBuilder;
import dev.brood.cli.input.records.KeyFormat;
import dev.brood.cli.input.text.BadLineException;
import dev.brood.cli.input.text.ByteSearch;
import dev.brood.cli.input.text.LineReader;
import dev.brood.cli.input.text.TextBuffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Turns the fields that the CSV parser finds in one batch into records.
 *
 * <p>The parser gives each field's length and each row's line, but no offsets. Up to a row's first
 * quoted field the lengths add up to offsets in the text, so such a key is not even copied; the
 * rest of the row is found by its line ends. A row is finished when the next one begins, since only
 * then is its number of lines known. The parser begins one more row at the end of the text.
 */
final class RowParser extends CsvCallbackHandler<Void> {
  private final Batch batch;
  private final TextBuffer text;
  private final TableLayout layout;
  private final Dialect dialect;
  private final KeyBuilder keys;
  private final int[] keyColumns;
  private final boolean padded;
  private final boolean lacksLineEnd;

  private int length;
  private boolean spacedQuotes;
  private long rowLine;
  private int rowStart;

  /** Where the next field starts, or where the first quoted one did. */
  private int position;

  /** Set when a row ended in CR CR LF, in which the parser also sees an empty row. */
  private boolean inLineEnd;

  private boolean sawQuote;
  private boolean inComment;
  private boolean holdsName;
  private int width;
  private int filledWidth;

  RowParser(Batch batch, KeyFormat format, TableLayout layout, boolean lacksLineEnd) {
    this.batch = batch;
    this.layout = layout;
    this.lacksLineEnd = lacksLineEnd;
    text = batch.text;
    dialect = layout.dialect;
    padded = layout.padded;
    keys = new KeyBuilder(batch, format);
    keyColumns = layout.keyColumns;
  }

  /** Adds the batch's records, and returns the text of a last row whose quote may yet close. */
  ByteArrayOutputStream parse(boolean moreFollows) throws IOException {
    length = text.length;
    rowStart = 0;
    spacedQuotes = padded;
    ByteArrayOutputStream open = new ByteArrayOutputStream();
    while (rowStart < length) {
      rowLine = 0;
      inLineEnd = false;
      Dialect.Chars chars = dialect.new Chars(text, rowStart, length, () -> false);
      try (CsvReader<Void> rows = dialect.parser(spacedQuotes).build(this, chars)) {
        rows.forEach(none -> {});
        break;
      } catch (CsvParseException e) {
        boolean tooLong = length - rowStart > LineReader.MAX_RECORD_BYTES;
        if (e.getCause() instanceof UncheckedIOException failure) {
          throw failure.getCause();
        } else if (e.getCause() instanceof Error error) {
          throw error;
        } else if (e.getCause() != null) {
          throw e;
        } else if (chars.ended && moreFollows && !tooLong) {
          open.write(text.bytes, rowStart, length - rowStart);
          break;
        } else if (spacedQuotes) {
          int end = ByteSearch.afterRow(text.bytes, rowStart, length);
          String problem =
              chars.ended && tooLong ? "runs past " + LineReader.LIMIT : "does not end properly";
          keys.reject(rowStart, end, dialect.badQuotes(++batch.lines, rowText(end), problem));
          rowStart = end;
        }
        spacedQuotes = true;
      }
    }
    return open;
  }

  @Override
  protected void beginRecord(long line) {
    try {
      inLineEnd = rowLine > 0 && !inLineEnd && finishRow((int) (line - rowLine));
    } catch (BadLineException e) {
      throw new UncheckedIOException(e);
    }
    rowLine = line;
    position = rowStart;
    sawQuote = false;
    inComment = false;
    holdsName = false;
    width = 0;
    filledWidth = 0;
    keys.clear();
  }

  @Override
  protected void addField(char[] chars, int offset, int count, boolean quoted) {
    int shift = position - offset;
    sawQuote |= quoted;
    position += sawQuote ? 0 : count + 1;
    int from = offset;
    int to = offset + count;
    if (dialect.whitespace()) {
      inComment |= count > 0 && chars[from] == dialect.comment();
      if (count == 0 || inComment) {
        return;
      }
    }
    int first = from;
    while (first < to && ByteSearch.isBlank(chars[first])) {
      first++;
    }
    if (first < to) {
      filledWidth = width + 1;
      // To the other parser, control characters are spaces too.
      int lead = first;
      while (chars[lead] <= ' ' && lead < to - 1) {
        lead++;
      }
      if (!spacedQuotes && !quoted && chars[lead] == dialect.quote()) {
        throw new CsvParseException("a space before a quote needs the other parser");
      }
    }
    if (padded && !quoted) {
      from = first;
      while (to > from && ByteSearch.isBlank(chars[to - 1])) {
        to--;
      }
    }
    holdsName |= layout.isName(chars, first, to);
    for (int part = 0; part < keyColumns.length; part++) {
      if (keyColumns[part] == width) {
        setPart(part, chars, from, to, shift);
      }
    }
    if (keyColumns.length == 0) {
      setPart(width, chars, from, to, shift);
    }
    width++;
  }

  /** A line end within a key is LF, however the file was saved. */
  private void setPart(int part, char[] chars, int from, int to, int shift) {
    if (!sawQuote && dialect.escape() == Dialect.NONE) {
      keys.set(part, from + shift, to - from);
      return;
    }
    text.reserve(to - from);
    int end = text.length;
    for (int i = from; i < to; i++) {
      char c = chars[i];
      if (c != Dialect.DROPPED && (c != '\r' || i + 1 == to || chars[i + 1] != '\n')) {
        text.bytes[end++] = (byte) c;
      }
    }
    keys.set(part, text.length, end - text.length);
    text.length = end;
  }

  /** Returns whether the row ends in CR CR LF. */
  private boolean finishRow(int lines) throws BadLineException {
    int last = Math.max(rowStart, position - 1);
    for (int i = 1; i < lines; i++) {
      last = ByteSearch.afterLine(text.bytes, last, length);
    }
    int end = ByteSearch.afterRow(text.bytes, last, length);
    int line = batch.lines + 1;
    if (lines > 1) {
      layout.requireRealQuotes(line, rowText(end));
    }
    if (filledWidth == 0) {
      if (!inComment) {
        keys.addBlank(rowStart, end, 0);
      }
    } else if (!holdsName || !layout.repeatsHeader(line, rowText(end), keys.text(0))) {
      addRecord(line, end);
    }
    batch.lines += lines;
    rowStart = end;
    return end - last > 2 && text.bytes[end - 3] == '\r' && text.bytes[end - 2] == '\r';
  }

  private void addRecord(int line, int end) throws BadLineException {
    try {
      if (!layout.allowsWidth(width, filledWidth)) {
        throw layout.badWidth(line, rowText(end), width, keys.text(0));
      }
      keys.requireTextParts(line);
      if (keyColumns.length == 0) {
        keys.addParts(rowStart, end, layout.cellsToCompare(width, filledWidth));
      } else if (keys.addRecord(rowStart, end) && lacksLineEnd && end == length) {
        batch.lastRecordCut =
            layout.lastKey < width - 1 ? Batch.Cut.LATER_FIELDS : Batch.Cut.PART_OF_KEY;
      }
    } catch (BadLineException e) {
      keys.reject(rowStart, end, e);
    }
  }

  private String rowText(int end) {
    return new String(text.bytes, rowStart, end - rowStart, ISO_8859_1);
  }

  @Override
  protected void setComment(char[] chars, int offset, int count) {
    inComment = true;
  }

  @Override
  protected void setEmpty() {}

  /** Null has the parser go on to the next row, without asking for the two answers below. */
  @Override
  protected @Nullable Void buildRecord() {
    return null;
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return width;
  }
}
