package dev.brood.internal.table;

import org.jspecify.annotations.Nullable;

/**
 * When and how far a shard's tables grow and shrink.
 *
 * <p>Up to its planned size a table grows by a third of a doubling whenever it is 90% full. Every
 * third step lands where the fingerprints just fill their bits, and the slot narrows by one. A
 * table at its planned size has only met bad luck, so it is filled until a search fails and then
 * grows by 3%.
 */
public record Resizer(int plannedWindows, ByteBudget budget) {
  public static final double GROWING_LOAD = 0.9;

  private static final double FULL_LOAD = 0.96;
  private static final double STEP = Math.cbrt(2);

  /** Inserts unless the table should grow first; returns as {@link Table#insert} does. */
  public int tryInsert(Table table, long value, int tag) {
    return isCrowded(table) ? Table.ABSENT : table.insert(value, tag);
  }

  public boolean isCrowded(Table table) {
    return table.windows < plannedWindows && table.count() >= GROWING_LOAD * table.slots();
  }

  /** A larger copy that also holds the value, or null if the budget or the format forbids it. */
  public @Nullable Table grownWith(Table table, long value, int tag) {
    for (int windows = next(table.universe, table.windows);
        windows <= Geometry.MAX_WINDOWS;
        windows = next(table.universe, windows)) {
      long extra = extraBytes(table, windows);
      if (!budget.allows(extra)) {
        break;
      }
      Table grown = table.rebuilt(windows);
      if (grown != null && grown.insert(value, tag) != Table.ABSENT) {
        return budget.tryTake(extra) ? grown : null;
      }
    }
    return null;
  }

  /** The table, or a larger copy if it has no room for that many values in all. */
  public Table withRoomFor(Table table, int values) {
    int windows = Math.min(windowsFor(table.universe, values), Geometry.MAX_WINDOWS);
    return windows > table.windows ? resized(table, windows) : table;
  }

  /** The table, or a copy that takes less memory. */
  public Table trimmed(Table table) {
    for (int windows = windowsFor(table.universe, table.count());
        windows < table.windows && extraBytes(table, windows) < 0;
        windows += windows / 8 + 1) {
      Table trimmed = resized(table, windows);
      if (trimmed.windows == windows) {
        return trimmed;
      }
    }
    return table;
  }

  private Table resized(Table table, int windows) {
    Table resized = table.rebuilt(windows);
    if (resized == null) {
      return table;
    }
    budget.adjust(extraBytes(table, windows));
    return resized;
  }

  private int windowsFor(Universe universe, int values) {
    int roomy = (int) (values / GROWING_LOAD) + 1;
    int wanted = values <= FULL_LOAD * plannedWindows ? Math.min(roomy, plannedWindows) : roomy;
    return Math.max(Geometry.minWindows(universe), wanted);
  }

  private int next(Universe universe, int windows) {
    if (windows >= plannedWindows) {
      // Far past the plan, as after a merge, small steps would rebuild too often.
      return windows + windows / (windows < 1.1 * plannedWindows ? 32 : 4) + 1;
    }
    int atLeast = windows + windows / 8 + 1;
    int fingerprintBits = Geometry.slotBits(universe, atLeast) - 2;
    double step = Geometry.ceilDiv(universe.size(), (1L << fingerprintBits) - 1);
    double narrower =
        Math.max(atLeast, Geometry.ceilDiv(universe.size(), (1L << (fingerprintBits - 1)) - 1));
    while (step < atLeast) {
      step = step * STEP > 0.9 * narrower ? narrower : step * STEP;
    }
    return (int) Math.min(Math.ceil(step), plannedWindows);
  }

  private static long extraBytes(Table table, int windows) {
    return Table.sizeInBytes(table.universe, windows, table.isTagged()) - table.sizeInBytes();
  }
}
