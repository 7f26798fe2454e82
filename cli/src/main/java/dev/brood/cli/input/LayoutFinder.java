package dev.brood.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's delimiter, header and key column from its first lines. It looks no further than
 * it must, since the input may be live. {@link TableSource} then holds every row to the first row's
 * width, so a wrong guess ends in a message rather than in wrong keys.
 */
final class LayoutFinder {
  private static final List<Character> DELIMITERS = List.of(',', '\t', ';', '|');
  private static final int MAX_TITLE_LINES = 50;
  private static final int SAMPLE_LINES = 6;
  private static final int MIN_CELLS_UNLIKE_A_TITLE = 3;

  private final TableLines lines;
  private final Column column;
  private final List<Character> delimiters;

  /** One way to read the row that starts on a line. */
  private record Row(int line, char delimiter, boolean padded, List<String> cells) {
    long filled() {
      return cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    /** A spreadsheet pads a title with empty cells. */
    boolean mayBeTitle() {
      return cells.stream().skip(1).allMatch(String::isBlank);
    }
  }

  LayoutFinder(TableLines lines, Column column) {
    this.lines = lines;
    this.column = column;
    delimiters = column.delimiter() == null ? DELIMITERS : List.of(column.delimiter());
  }

  /** Null if the input is blank. */
  @Nullable TableLayout find() throws IOException {
    int first = 0;
    for (String line; (line = lines.peek(first)) == null || line.isBlank(); first++) {
      if (line == null) {
        return null;
      }
      if (first == MAX_TITLE_LINES) {
        lines.skipLines(first);
        first = 0;
      }
    }
    return column.isNumber() ? byNumber(first) : byName(first);
  }

  private TableLayout byName(int first) throws IOException {
    // A row with nothing but the name is the header of a one-column table, or a title.
    Row alone = null;
    int end = first + MAX_TITLE_LINES;
    for (int line = first; line < end && lines.peek(line) != null; line++) {
      Row row = widest(readings(line).stream().filter(r -> !keyColumns(r).isEmpty()).toList());
      if (row != null && row.filled() > 1) {
        requireNoRowAbove(row);
        return withHeader(row);
      }
      if (row != null && alone == null) {
        alone = row;
        end = line + SAMPLE_LINES;
      }
    }
    if (alone != null) {
      return withHeader(alone);
    }
    Row top = widest(readings(first));
    String found = top == null ? "" : String.join(", ", top.cells);
    throw new IOException(
        "no column is named '%s' in the first %d lines; the first row is: %.200s"
            .formatted(column.name(), MAX_TITLE_LINES, decode(found)));
  }

  /** A mistaken name may be some record's value, and the rows above it would pass for a title. */
  private void requireNoRowAbove(Row header) throws IOException {
    for (Row above : header.line == 0 ? List.<Row>of() : readings(header.line - 1)) {
      if (above.delimiter == header.delimiter
          && above.padded == header.padded
          && above.cells.size() == header.cells.size()
          && above.filled() >= Math.max(MIN_CELLS_UNLIKE_A_TITLE, header.filled())) {
        throw new IOException(
            "'%s' is found only below a row that looks like part of the table: %.200s"
                    .formatted(column.name(), decode(String.join(", ", above.cells)))
                + "; check the name, or remove the rows above the header");
      }
    }
  }

  private TableLayout withHeader(Row header) throws IOException {
    List<Integer> matches = keyColumns(header);
    if (matches.size() > 1) {
      throw new IOException(
          "columns %d and %d are both named '%s'; give a number, with --header"
              .formatted(matches.get(0) + 1, matches.get(1) + 1, column.name()));
    }
    return new TableLayout(
        format(header.delimiter, header.padded), header.line, true, matches.get(0));
  }

  /** The cells with exactly the name, or failing that, with the name but for case and spaces. */
  private List<Integer> keyColumns(Row row) {
    List<Integer> exact = indexesOf(row, column.name()::equals);
    return exact.isEmpty()
        ? indexesOf(row, cell -> cell.strip().equalsIgnoreCase(column.name().strip()))
        : exact;
  }

  private static List<Integer> indexesOf(Row row, Predicate<String> test) {
    return IntStream.range(0, row.cells.size())
        .filter(i -> test.test(decode(row.cells.get(i))))
        .boxed()
        .toList();
  }

  private TableLayout byNumber(int first) throws IOException {
    int keyColumn = Integer.parseInt(column.name()) - 1;
    for (int line = first; line < first + SAMPLE_LINES && lines.peek(line) != null; line++) {
      List<Row> splits =
          readings(line).stream()
              .filter(row -> row.cells.size() > 1 && row.filled() > 0)
              .filter(row -> !(column.hasHeader() && row.mayBeTitle()))
              .toList();
      if (!splits.isEmpty()) {
        Row row = splits.size() == 1 ? splits.get(0) : onlyConsistent(splits);
        int titleLines = column.hasHeader() ? line : 0;
        return new TableLayout(
            format(row.delimiter, row.padded), titleLines, column.hasHeader(), keyColumn);
      }
    }
    return new TableLayout(format(delimiters.get(0), false), 0, column.hasHeader(), keyColumn);
  }

  /** Of several readings of a row, the one that the next lines agree with. */
  private Row onlyConsistent(List<Row> splits) throws IOException {
    List<Row> consistent = new ArrayList<>();
    for (Row split : splits) {
      boolean agrees = true;
      for (int line = split.line + 1; line < split.line + SAMPLE_LINES; line++) {
        List<String> cells = cells(line, split.delimiter, split.padded);
        agrees &= cells.size() == split.cells.size() || String.join("", cells).isBlank();
      }
      if (agrees && split.delimiter == '\t') {
        // Unlike the others, a tab is hardly ever part of a value.
        return split;
      } else if (agrees) {
        consistent.add(split);
      }
    }
    if (consistent.size() != 1) {
      throw new IOException(
          "cannot tell whether '%c' or '%c' separates the fields; give --delimiter"
              .formatted(splits.get(0).delimiter, splits.get(1).delimiter));
    }
    return consistent.get(0);
  }

  private static @Nullable Row widest(List<Row> rows) {
    return rows.stream().reduce((a, b) -> b.cells.size() > a.cells.size() ? b : a).orElse(null);
  }

  private List<Row> readings(int line) throws IOException {
    List<Row> rows = new ArrayList<>();
    for (char delimiter : delimiters) {
      List<String> cells = cells(line, delimiter, false);
      // As typed by hand: "name, city".
      boolean padded = cells.size() > 1 && cells.stream().skip(1).allMatch(c -> c.startsWith(" "));
      rows.add(new Row(line, delimiter, padded, padded ? cells(line, delimiter, true) : cells));
    }
    return rows;
  }

  /** Empty if no row starts on that line. */
  private List<String> cells(int line, char delimiter, boolean padded) throws IOException {
    StringBuilder text = new StringBuilder();
    for (int next = line; next < line + SAMPLE_LINES && lines.peek(next) != null; next++) {
      text.append(lines.peek(next));
      if (!column.quoted() || text.chars().filter(c -> c == '"').count() % 2 == 0) {
        break;
      }
    }
    try (CSVParser parser = CSVParser.parse(text.toString(), format(delimiter, padded))) {
      return parser.iterator().hasNext() ? parser.iterator().next().toList() : List.of();
    } catch (UncheckedIOException e) {
      return List.of();
    }
  }

  private CSVFormat format(char delimiter, boolean padded) {
    return CSVFormat.RFC4180
        .builder()
        .setDelimiter(delimiter)
        .setQuote(column.quoted() ? Character.valueOf('"') : null)
        .setIgnoreSurroundingSpaces(padded)
        .get();
  }

  private static String decode(String bytes) {
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }
}
