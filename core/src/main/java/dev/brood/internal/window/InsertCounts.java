package dev.brood.internal.window;

import dev.brood.internal.table.Heap;
import dev.brood.internal.table.KickCounts;

/**
 * What inserts have cost. One thread writes at a time; the counters only rise, so reads may lag.
 */
public final class InsertCounts {
  private static final int KICK_LENGTHS = 20;

  static final long BYTES = 24 + Heap.arrayBytes(8 * KICK_LENGTHS);

  private final long[] insertsByKicks = new long[KICK_LENGTHS];
  private long growthSteps;

  InsertCounts() {}

  /** Tables enlarged and tiers opened. */
  public long growthSteps() {
    return growthSteps;
  }

  public KickCounts kicks() {
    return KickCounts.of(insertsByKicks);
  }

  void inserted(int kicks) {
    insertsByKicks[Math.min(kicks, KICK_LENGTHS - 1)]++;
  }

  void grew() {
    growthSteps++;
  }

  void add(InsertCounts other) {
    growthSteps += other.growthSteps;
    for (int kicks = 0; kicks < KICK_LENGTHS; kicks++) {
      insertsByKicks[kicks] += other.insertsByKicks[kicks];
    }
  }
}
