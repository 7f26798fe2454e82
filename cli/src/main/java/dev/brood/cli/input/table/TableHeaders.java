package dev.brood.cli.input.table;

import dev.brood.cli.input.text.BadLineException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The headers of one run's tables. Where keys are taken by position, the same columns in another
 * order would give keys that cannot be compared. One thread at a time uses it.
 */
public final class TableHeaders {
  /** For each header's sorted names, those that the key was first taken from. */
  private final Map<List<String>, List<String>> keyNames = new HashMap<>();

  /** There are no key columns if whole rows are compared. */
  void requireSameKey(int line, List<String> cells, int[] keyColumns) throws BadLineException {
    List<String> names = cells.stream().map(cell -> cell.strip().toLowerCase(Locale.ROOT)).toList();
    List<String> key =
        keyColumns.length == 0
            ? names
            : IntStream.of(keyColumns).mapToObj(i -> i < names.size() ? names.get(i) : "").toList();
    if (!keyNames.computeIfAbsent(names.stream().sorted().toList(), first -> key).equals(key)) {
      throw new BadLineException(
          line,
          "another table has these columns in another order; give each column of the key by its name, as in --column NAME");
    }
  }
}
