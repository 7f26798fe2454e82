package dev.brood.cli.input.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Throwables;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import dev.brood.cli.input.text.BadLineException;
import dev.brood.cli.input.text.ByteSearch;
import dev.brood.cli.input.text.LineReader;
import dev.brood.cli.input.text.TextBuffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * A place near a table's top, which only moves down. The text above it is dropped, and that below
 * is read only when asked for, since the input may be live. One char stands for each byte.
 */
final class TableTop {
  int number = 1;
  int start;

  private final LineReader reader;
  private final TextBuffer text;
  private int dropped;

  TableTop(LineReader reader, TextBuffer text) {
    this.reader = reader;
    this.text = text;
  }

  boolean hasLine() {
    if (start == text.length) {
      text.clear();
      start = 0;
      dropped = number - 1;
    }
    return start < text.length || readMore();
  }

  String line() {
    int end = ByteSearch.afterRow(text.bytes, start, text.length);
    return new String(text.bytes, start, end - start, ISO_8859_1);
  }

  /** Moves past the row with these cells, or with none past a line, and returns its text. */
  String take(List<String> cells) {
    int from = start;
    String lines = ("." + String.join(".", cells) + ".").replace("\r\r\n", "\n");
    for (long left = lines.lines().count(); left > 0; left--, number++) {
      start = ByteSearch.afterRow(text.bytes, start, text.length);
    }
    return new String(text.bytes, from, start - from, ISO_8859_1);
  }

  List<String> row(Dialect dialect) {
    return rows(dialect, 1).get(0);
  }

  /** The cells of the rows from here on that are not empty. A row with bad quotes has none. */
  List<List<String>> rows(Dialect given, int count) {
    Dialect dialect = given.forRow(line());
    int most = LineReader.MAX_RECORD_BYTES;
    var fields = CsvRecordHandler.builder().maxFields(most).maxFieldSize(most).maxRecordSize(most);
    BooleanSupplier more = () -> text.length - start <= most && readMore();
    Dialect.Chars chars = dialect.new Chars(text, start, text.length, more);
    List<List<String>> rows = new ArrayList<>();
    try {
      dialect.parser(true).build(fields.build(), chars).stream()
          .map(row -> dialect.cells(row.getFields()))
          .filter(cells -> rows.isEmpty() || !String.join("", cells).isBlank())
          .limit(count)
          .forEach(rows::add);
    } catch (CsvParseException e) {
      Optional.ofNullable(e.getCause()).ifPresent(Throwables::throwIfUnchecked);
      rows.add(List.of());
    }
    return rows;
  }

  private boolean readMore() {
    try {
      return reader.appendTo(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e instanceof BadLineException bad ? bad.below(dropped) : e);
    }
  }
}
