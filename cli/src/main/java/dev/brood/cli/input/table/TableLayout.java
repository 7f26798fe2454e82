package dev.brood.cli.input.table;

import dev.brood.cli.input.records.BadLines;
import dev.brood.cli.input.text.BadLineException;
import dev.brood.cli.shell.Units;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How one table is written. It holds each row to that, so that a wrong reading ends in a message
 * rather than in wrong keys. A row's text has one char for each byte. Thread-safe.
 */
final class TableLayout {
  private static final Pattern COULD_BE_NAME =
      Pattern.compile("[\\p{L}_ #%][\\p{L}\\d_ #%$/()?'-]*|");

  final Dialect dialect;

  /** The text of the header, if there is one, or the first record's first line. */
  final String first;

  /** Counted from 0. There are none if whole rows are compared. */
  final int[] keyColumns;

  final int lastKey;

  /** Whether a space follows each delimiter. */
  final boolean padded;

  private final TableOptions options;
  private final int firstLine;
  private final List<String> cells;
  private final int leastWidth;
  private final int nextWidth;

  /** The number of fields in a record, with any empty ones past the header's end. */
  private final int width;

  /** The first key column's name. A row that lacks it is no header. */
  private final char[] name;

  // What a row that holds that name is compared with; the names are in lower case.
  private final String firstWithoutLineEnds;
  private final List<String> names;
  private final Set<String> distinctNames;

  TableLayout(
      TableOptions options,
      Dialect dialect,
      int line,
      String text,
      List<String> row,
      List<String> next)
      throws IOException {
    this.options = options;
    this.dialect = dialect;
    firstLine = line;
    first = text;
    padded = dialect.pads(text);
    firstWithoutLineEnds = withoutLineEnds(text);
    names = namesIn(text);
    distinctNames = new HashSet<>(names);
    // In Zeek's, W3C's and NumPy's files, a first cell that marks the header has no column.
    String mark = dialect.whitespace() && next.size() < row.size() ? "#(fields:?)?" : "#fields:?";
    cells = row.size() > 1 && row.get(0).matches("(?i)" + mark) ? row.subList(1, row.size()) : row;
    keyColumns = new int[options.columns().size()];
    for (int part = 0; part < keyColumns.length; part++) {
      keyColumns[part] = options.columns().get(part).index(cells, line, options.hasHeader());
    }
    lastKey = IntStream.of(keyColumns).max().orElse(-1);
    leastWidth = Math.max(LayoutFinder.filled(cells), lastKey + 1);
    nextWidth = next.size();
    width = Math.max(cells.size(), LayoutFinder.filled(next) > cells.size() ? 0 : nextWidth);
    // In a table of one column, the header's text may as well be a value.
    int named = cells.size() == 1 ? -1 : lastKey < 0 ? leastWidth - 1 : keyColumns[0];
    name = nameOf(named).toCharArray();
    requireRealQuotes(line, text);
    if (options.hasHeader()) {
      options
          .headers()
          .requireSameKey(line, cells.subList(0, LayoutFinder.filled(cells)), options.columns());
    }
  }

  private String nameOf(int column) {
    boolean hasName = options.hasHeader() && column >= 0 && column < cells.size();
    return hasName ? cells.get(column).strip() : "";
  }

  /** For the summary. */
  @Override
  public String toString() {
    String text = cells.size() == 1 && !options.ragged() ? "no delimiter" : "delimiter " + dialect;
    text += options.hasHeader() ? ", header on line " + firstLine : ", no header";
    for (int column : keyColumns) {
      text += ", column %d (%.60s)".formatted(column + 1, Column.decode(nameOf(column)));
    }
    return text.replace(" ()", "") + (lastKey < 0 ? ", whole rows" : "");
  }

  /** A field too many or too few may have shifted the key, but empty ones at the end have not. */
  boolean allowsWidth(int fields, int filled) {
    boolean fits = filled <= cells.size() && Math.max(fields, cells.size()) == width;
    return options.ragged() || lastKey < 0 || (fields >= leastWidth && fits);
  }

  /** Of a whole row, all but the empty cells past the header's last name. */
  int cellsToCompare(int fields, int filled) {
    return options.hasHeader() ? Math.max(filled, Math.min(fields, leastWidth)) : fields;
  }

  /** Whether a field has the key's name, whatever the case of its ASCII letters. */
  boolean isName(char[] chars, int from, int to) {
    boolean same = to - from == name.length && to > from;
    for (int i = 0; same && i < name.length; i++) {
      same = (chars[from + i] | ' ') == (name[i] | ' ');
    }
    return same;
  }

  /**
   * Whether a row that holds the key's name is the header again, whatever its line end. It is
   * refused as another header if it has all the names in another order, or half with the key's
   * moved.
   */
  boolean repeatsHeader(int line, String text, String key) throws BadLineException {
    List<String> row = namesIn(text);
    Set<String> shared = new HashSet<>(row);
    boolean hasOthers = shared.retainAll(distinctNames);
    if (!hasOthers && shared.size() == distinctNames.size() && !row.equals(names)) {
      String advice = "give each table a file; if it is a record, give --column N and no --header";
      throw new BadLineException(line, "a second header has another order; " + advice);
    }
    int column = row.indexOf(new String(name).toLowerCase(Locale.ROOT));
    boolean isMoved = lastKey >= 0 && options.columns().get(0).isName() && column != keyColumns[0];
    boolean hasHalf = 2 * shared.size() >= distinctNames.size();
    if (isMoved && column >= 0 && hasHalf && COULD_BE_NAME.matcher(key).matches()) {
      String advice =
          "this looks like a header with the key in another column; give each table a file; if it is a record, give --column %d --header-line %d";
      throw new BadLineException(line, advice.formatted(keyColumns[0] + 1, firstLine));
    }
    return withoutLineEnds(text).equals(firstWithoutLineEnds);
  }

  private List<String> namesIn(String row) {
    return dialect.split(row.toLowerCase(Locale.ROOT));
  }

  private static String withoutLineEnds(String row) {
    return row.replace("\r", "").replace("\n", "");
  }

  /** Two stray quotes make one field of the rows between them. One comma is too little to tell. */
  void requireRealQuotes(int line, String row) throws BadLineException {
    long lines = row.lines().filter(text -> !text.isEmpty()).count();
    if (!options.trustQuotes()
        && (lines - 1) * (width - 1) > (dialect.delimiter() == '\t' ? 0 : 1)
        && 2 * row.lines().filter(this::looksLikeRow).count() > lines) {
      throw new BadLineException(
          line,
          "a quoted field spans lines that look like rows; if they are rows, give --no-quotes, and if they are one field, give --quotes");
    }
  }

  /** In prose a space follows a comma, and a writer that doubles quotes leaves none astray. */
  private boolean looksLikeRow(String line) {
    char delimiter = dialect.delimiter();
    boolean keepsSpaced = delimiter == '\t' || padded;
    String bare = keepsSpaced ? line : line.replace(delimiter + " ", "");
    long fields = bare.chars().filter(c -> c == delimiter).count() + 1;
    return (fields == width || (options.ragged() && fields > 1)) && !line.contains("\"\"");
  }

  /** The advice shows the key that it leads to, since only the user can tell a shifted one. */
  BadLineException badWidth(int line, String row, int fields, String key) {
    String problem = "but line " + firstLine + " has " + cells.size();
    problem =
        width > cells.size() && fields != width ? "but the first record has " + width : problem;
    problem = fields <= lastKey ? "so no column " + (lastKey + 1) : problem;
    String advice = key.isBlank() ? "if it has no key" : "if its key is '%.60s'".formatted(key);
    advice +=
        ", give --ragged" + (options.hasHeader() && width == cells.size() ? BadLines.ADVICE : "");
    if (cells.size() == 1) {
      advice =
          "for one column, give a --delimiter that it lacks; below a title, give --header-line";
    } else if (options.findsHeader() && nextWidth != cells.size()) {
      advice = "below a title, give the header's line to --header-line; " + advice;
    } else if (!options.hasHeader() && !options.dialect().equals(dialect)) {
      advice = "if " + dialect + " does not separate the fields, give --delimiter; " + advice;
    }
    advice = dialect.adviceOn(row, options.hasHeader() ? advice : dialect.adviceOn(first, advice));
    return new BadLineException(
        line, "the row has " + Units.formatCount(fields, "field") + ", " + problem + "; " + advice);
  }
}
