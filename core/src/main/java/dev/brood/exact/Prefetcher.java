package dev.brood.exact;

/**
 * Brings into cache what a block of adds will touch. Java has no prefetch instruction, so it reads
 * the words, in loops so short that the processor has many of their misses in flight at once.
 */
final class Prefetcher {
  static final int BLOCK = 128;

  /** For each value of the block: its table, and its hash there. */
  final ValueTable[] tables = new ValueTable[BLOCK];

  final long[] hashes = new long[BLOCK];
  private final int[] slots = new int[BLOCK];

  /** Keeps the reads from being optimised away. */
  @SuppressWarnings("UnusedVariable")
  private long sink;

  void prepare(Shards shards, long[] values, int from, int count) {
    for (int i = 0; i < count; i++) {
      long high = values[2 * (from + i)];
      long low = values[2 * (from + i) + 1];
      tables[i] = shards.tableOf(high, low);
      hashes[i] = tables[i].hash(high, low);
    }
    long sum = 0;
    for (int i = 0; i < count; i++) {
      ValueTable table = tables[i];
      sum += table.used(table.bucket(hashes[i], 0)) + table.used(table.bucket(hashes[i], 1));
    }
    for (int i = 0; i < count; i++) {
      slots[i] = tables[i].likelySlot(hashes[i]);
    }
    for (int i = 0; i < count; i++) {
      sum += tables[i].low(slots[i]);
    }
    sink = sum;
  }
}
