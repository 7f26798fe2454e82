package dev.brood.internal.table;

/**
 * Fetches the cache lines that a block of lookups will read, in tables of any shape. Java has no
 * prefetch instruction, so it reads a byte of each in a loop short enough for the misses to
 * overlap. It only hints: a table that changes meanwhile does no harm.
 */
public final class Prefetcher {
  private Prefetcher() {}

  /** Takes up to a block of hashes, whose lowest bits pick their tables. */
  public static void fetch(Table[] tables, long[] hashes, int from, int count) {
    long[] offsets = BlockMath.scratch()[0];
    int mask = tables.length - 1;
    for (int i = 0; i < count; i++) {
      long hash = hashes[from + i];
      Table table = tables[(int) hash & mask];
      long value = table.universe.valueOf(hash);
      int first = table.firstWindow(value);
      int second = table.secondWindow(first, table.fingerprint(value, first));
      offsets[i] =
          (long) ((first * table.slotBits) >>> 3) << 32 | ((second * table.slotBits) >>> 3);
    }
    long sum = 0;
    for (int i = 0; i < count; i++) {
      byte[] packed = tables[(int) hashes[from + i] & mask].packed;
      int first = (int) (offsets[i] >>> 32);
      int second = (int) offsets[i];
      if (first < packed.length && second < packed.length) {
        sum += packed[first] + packed[second];
      }
    }
    // Stored so that the reads are not optimised away.
    offsets[0] = sum;
  }
}
