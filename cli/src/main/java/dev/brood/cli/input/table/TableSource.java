package dev.brood.cli.input.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.cli.input.records.ContentSource;
import dev.brood.cli.input.records.KeyFormat;
import dev.brood.cli.input.records.RecordSource;
import dev.brood.cli.input.text.BadLineException;
import dev.brood.cli.input.text.LineReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table, parsed by many threads.
 *
 * <p>A batch ends at a line end, which may be inside a quoted field. Each batch is first parsed as
 * if it began with a row. Then it learns from the batch before whether that left a row open, and
 * only in that rare case is parsed again, with the open row in front.
 */
public final class TableSource implements RecordSource {
  private final ContentSource source;
  private final LineReader reader;
  private final KeyFormat format;
  private final TableOptions options;
  private @Nullable TableLayout layout;

  /** The text of the row that the latest batch leaves open, which is usually none. */
  private CompletableFuture<ByteArrayOutputStream> openRow =
      CompletableFuture.completedFuture(new ByteArrayOutputStream());

  public TableSource(
      ContentSource source, LineReader reader, KeyFormat format, TableOptions options) {
    this.source = source;
    this.reader = reader;
    this.format = format;
    this.options = options;
  }

  @Override
  public @Nullable BatchStep read(Batch batch) throws IOException {
    boolean moreFollows = layout == null || reader.appendTo(batch.text);
    if (layout == null && (layout = findLayout(batch)) == null) {
      source.holdBack(null);
      return null;
    } else if (!moreFollows) {
      byte[] open = openRow.join().toByteArray();
      if (open.length == 0 || source.holdBack(reader.asInFile(open))) {
        return null;
      }
      batch.clear();
      batch.text.append(open);
      openRow = CompletableFuture.completedFuture(new ByteArrayOutputStream());
    }
    RowParser parser = new RowParser(batch, format, layout, reader.addedLineEnd());
    CompletableFuture<ByteArrayOutputStream> before = openRow;
    CompletableFuture<ByteArrayOutputStream> after = new CompletableFuture<>();
    openRow = after;
    return filled -> {
      try {
        after.complete(moreFollows ? parse(filled, parser, before) : parser.parse(false));
      } finally {
        // The next batch must not wait for one that has failed.
        after.complete(new ByteArrayOutputStream());
      }
    };
  }

  /** Makes this the table's first batch, which is empty if the content starts below the top. */
  private @Nullable TableLayout findLayout(Batch batch) throws IOException {
    try (InputStream other = source.linesBefore() > 0 ? source.openTop() : null) {
      TableTop top = new TableTop(other == null ? reader : reader.on(other), batch.text);
      TableLayout found = new LayoutFinder(top, options).find();
      batch.text.length = other == null ? batch.text.length - top.start : 0;
      System.arraycopy(batch.text.bytes, top.start, batch.text.bytes, 0, batch.text.length);
      if (found != null) {
        batch.lines = other == null ? top.number - 1 : 0;
        batch.header = options.hasHeader() ? found.first.getBytes(ISO_8859_1) : null;
        batch.layout = found.toString();
      }
      return found;
    } catch (IOException | UncheckedIOException e) {
      IOException cause =
          e instanceof UncheckedIOException wrapped ? wrapped.getCause() : (IOException) e;
      throw cause instanceof BadLineException bad ? bad.below(-source.linesBefore()) : cause;
    }
  }

  /** Returns the row that is left open. */
  private ByteArrayOutputStream parse(
      Batch batch, RowParser parser, CompletableFuture<ByteArrayOutputStream> before)
      throws IOException {
    int length = batch.text.length;
    try {
      ByteArrayOutputStream open = parser.parse(true);
      if (before.join().size() == 0) {
        return open;
      }
    } catch (BadLineException e) {
      if (before.join().size() == 0) {
        throw e;
      }
    }
    ByteArrayOutputStream open = before.join();
    open.write(batch.text.bytes, 0, length);
    // A long field is not parsed again for each batch that it spans.
    String text = new String(batch.text.bytes, 0, length, ISO_8859_1);
    boolean mayClose =
        (options.dialect().escape() == Dialect.NONE ? text.replace("\"\"", "") : text)
            .contains("\"");
    batch.clear();
    if (!mayClose && open.size() <= LineReader.MAX_RECORD_BYTES) {
      return open;
    }
    batch.text.append(open.toByteArray());
    return parser.parse(true);
  }
}
