package dev.brood.cli.input.table;

import dev.brood.KeyHasher;
import dev.brood.KeyRules;
import dev.brood.cli.input.text.BadLineException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The headers of the tables that were read. Where keys are taken by position, the same columns in
 * another order would give keys that cannot be compared. One thread at a time uses it.
 */
public final class TableHeaders {
  private static final KeyHasher HASHER = KeyHasher.of(0, KeyRules.EXACT);

  /** By a header's sorted names and the key's positions, the names that were first found there. */
  private Map<Long, Long> keyNames = new HashMap<>();

  /** Carries on from the hashes of earlier runs, and adds to them. */
  public void keepIn(Map<Long, Long> hashes) {
    keyNames = hashes;
  }

  /** There are no key columns if whole rows are compared. */
  void requireSameKey(int line, List<String> cells, List<Column> key) throws BadLineException {
    int[] positions = key.stream().mapToInt(Column::number).filter(number -> number > 0).toArray();
    if (positions.length == 0 && !key.isEmpty()) {
      return;
    }
    List<String> names = cells.stream().map(cell -> cell.strip().toLowerCase(Locale.ROOT)).toList();
    long header =
        hash(Stream.concat(names.stream().sorted(), IntStream.of(positions).mapToObj(i -> "" + i)));
    long found =
        hash(
            key.isEmpty()
                ? names.stream()
                : IntStream.of(positions).mapToObj(i -> i <= names.size() ? names.get(i - 1) : ""));
    if (keyNames.computeIfAbsent(header, first -> found) != found) {
      throw new BadLineException(
          line,
          "an earlier table had these columns in another order; give each column of the key by its name, as in --column NAME");
    }
  }

  private static long hash(Stream<String> texts) {
    return HASHER.hash(String.join("\u001F", texts.toList()));
  }
}
