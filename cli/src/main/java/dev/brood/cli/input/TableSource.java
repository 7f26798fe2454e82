package dev.brood.cli.input;

import static dev.brood.cli.shell.Units.formatCount;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** The rows of CSV or TSV, each held to the width of the first. */
final class TableSource implements RecordSource {
  private final TableLines lines;
  private final TableLayout layout;
  private final Blanks blanks;
  private final Iterator<CSVRecord> rows;
  private String @Nullable [] firstRow;
  private long firstRowLine;
  private int recordWidth;
  private long recordWidthLine;

  private TableSource(TableLines lines, TableLayout layout, Blanks blanks) throws IOException {
    this.lines = lines;
    this.layout = layout;
    this.blanks = blanks;
    lines.skipLines(layout.titleLines());
    rows = layout.format().parse(lines).iterator();
  }

  static RecordSource open(InputStream in, Column column, Blanks blanks) throws IOException {
    TableLines lines = new TableLines(in);
    TableLayout layout = new LayoutFinder(lines, column).find();
    return layout == null ? batch -> false : new TableSource(lines, layout, blanks);
  }

  @Override
  public boolean read(Batch batch) throws IOException {
    if (!hasRow()) {
      return false;
    }
    do {
      add(batch, rows.next().values(), lines.rowLine(), lines.finishRow());
    } while (lines.hasLineReady() && batch.textLength < Batch.TARGET_BYTES && hasRow());
    return true;
  }

  private boolean hasRow() throws IOException {
    try {
      return rows.hasNext();
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CSVException) {
        throw new BadLineException(
            lines.rowLine(),
            "a quoted field does not end properly; if quotes are ordinary text, give --no-quotes");
      }
      throw e.getCause();
    }
  }

  private void add(Batch batch, String[] cells, long line, byte[] text) throws IOException {
    int start = batch.textLength;
    if (filledWidth(cells) == 0) {
      if (blanks == Blanks.KEEP && (firstRow != null || !layout.hasHeader())) {
        batch.appendText(text, text.length);
        batch.addRecord(start, batch.textLength, new byte[0]);
      }
      return;
    }
    if (firstRow == null) {
      firstRow = cells;
      firstRowLine = line;
      batch.header = layout.hasHeader() ? text : null;
    }
    requireWidth(cells, firstRow, line);
    // Files joined with cat repeat their header.
    boolean mayBeHeader = line == firstRowLine || cells.length > 1;
    if (layout.hasHeader() && mayBeHeader && Arrays.equals(cells, firstRow)) {
      return;
    }
    requireSamePadding(cells, firstRow, line);
    batch.appendText(text, text.length);
    byte[] key = cells[layout.keyColumn()].replace("\r\n", "\n").getBytes(ISO_8859_1);
    if (Blanks.isBlank(key, 0, key.length)) {
      batch.addKeyless(batch.textLength, blanks);
    } else {
      batch.addRecord(start, batch.textLength, key);
    }
  }

  /** A field too many or too few may have shifted the key. */
  private void requireWidth(String[] cells, String[] first, long line) throws BadLineException {
    String problem;
    if (cells.length <= layout.keyColumn()) {
      problem = ", so no column " + (layout.keyColumn() + 1);
    } else if (cells.length < filledWidth(first) || filledWidth(cells) > first.length) {
      problem = ", but line " + firstRowLine + " has " + first.length;
    } else {
      return;
    }
    boolean mayBeTitle = !layout.hasHeader() && filledWidth(first) == 1;
    throw new BadLineException(
        line,
        "the row has "
            + formatCount(cells.length, "field")
            + problem
            + (mayBeTitle ? "; to skip a title and header, give --header" : ""));
  }

  /** Empty fields past the header's are padding only if all records have them; else a shift. */
  private void requireSamePadding(String[] cells, String[] first, long line)
      throws BadLineException {
    int width = Math.max(cells.length, first.length);
    if (recordWidth == 0) {
      recordWidth = width;
      recordWidthLine = line;
    } else if (width != recordWidth) {
      throw new BadLineException(
          line,
          "the row has "
              + formatCount(cells.length, "field")
              + ", but line "
              + recordWidthLine
              + " has "
              + recordWidth);
    }
  }

  private static int filledWidth(String[] cells) {
    int width = cells.length;
    while (width > 0 && cells[width - 1].isBlank()) {
      width--;
    }
    return width;
  }
}
