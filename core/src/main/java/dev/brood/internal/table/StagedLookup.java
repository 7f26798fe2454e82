package dev.brood.internal.table;

import java.lang.invoke.VarHandle;

/**
 * Looks up a block of hashes in tables of any shape, in three passes: locate, read, compare. As in
 * {@link DirectTables}, the point is a reading loop short enough for cache misses to overlap: at
 * 10M keys a grown filter answers over three times as fast as key by key.
 *
 * <p>A table may change or be replaced between the passes. A successor's version starts above its
 * predecessor's, so the same version in the first and last pass means the same table, unchanged.
 * Any other key, and any in a table with wide slots, is looked up alone.
 */
public final class StagedLookup {
  private static final long NO_VERSION = -1;

  private StagedLookup() {}

  /** Sets the answers of the hashes that are found, and leaves the others as they are. */
  public static void markFound(
      Table[] tables, long[] source, int from, int count, boolean[] answers, int at) {
    long[][] scratch = BlockMath.scratch();
    long[] hashes = scratch[0];
    long[] versions = scratch[1];
    long[] prints = scratch[2];
    long[] positions = scratch[3];
    long[] firsts = scratch[4];
    long[] seconds = scratch[5];
    System.arraycopy(source, from, hashes, 0, count);
    locate(tables, hashes, versions, prints, positions, count);
    read(tables, hashes, positions, firsts, seconds, count);
    VarHandle.acquireFence();
    for (int i = 0; i < count; i++) {
      Table table = Table.of(tables, hashes[i]);
      long first = firsts[i] >>> ((positions[i] >>> 32) & 7);
      long second = seconds[i] >>> (positions[i] & 7);
      answers[at + i] |=
          table.version() == versions[i]
              ? table.matches(first, second, prints[i])
              : table.containsHash(hashes[i]);
    }
  }

  /** A position holds the bit at which the first window starts, above that of the second. */
  private static void locate(
      Table[] tables, long[] hashes, long[] versions, long[] prints, long[] positions, int count) {
    for (int i = 0; i < count; i++) {
      Table table = Table.of(tables, hashes[i]);
      versions[i] = table.isPaired() ? table.version() & ~1L : NO_VERSION;
      long value = table.universe.valueOf(hashes[i]);
      int first = table.firstWindow(value);
      prints[i] = table.fingerprint(value, first);
      positions[i] = ((long) first << 32 | table.secondWindow(first, prints[i])) * table.slotBits;
    }
  }

  private static void read(
      Table[] tables, long[] hashes, long[] positions, long[] firsts, long[] seconds, int count) {
    for (int i = 0; i < count; i++) {
      byte[] packed = tables[(int) hashes[i] & (tables.length - 1)].packed;
      int first = (int) (positions[i] >>> 35);
      int second = (int) positions[i] >>> 3;
      // A successor may be shorter.
      if (first < packed.length - 7 && second < packed.length - 7) {
        firsts[i] = Table.word(packed, first);
        seconds[i] = Table.word(packed, second);
      }
    }
  }
}
