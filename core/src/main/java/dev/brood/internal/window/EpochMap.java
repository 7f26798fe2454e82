package dev.brood.internal.window;

import dev.brood.internal.memory.Heap;

/**
 * An open-addressed map from 64-bit keys to epochs. It never removes; entries leave when it is
 * {@linkplain #without rebuilt}. Not safe for threads.
 */
final class EpochMap {
  static final long ABSENT = Span.NEVER - EpochShard.TAGS;
  static final int MAX_SIZE = 3 << 27;

  private static final int SAMPLE = 32;

  /** Pairs of a key and its epoch less {@link #ABSENT}, so that zero marks a free slot. */
  private long[] pairs = new long[2 * 8];

  private int size;

  @FunctionalInterface
  interface EntryTest {
    boolean test(long key, long epoch);
  }

  int size() {
    return size;
  }

  int slots() {
    return pairs.length / 2;
  }

  private long keyAt(int slot) {
    return pairs[2 * slot];
  }

  private long epochAt(int slot) {
    return pairs[2 * slot + 1] + ABSENT;
  }

  /** The key's epoch, or one before every other. */
  long epochOf(long key) {
    return epochAt(slotOf(key));
  }

  /** Stores the key, or raises its epoch to at least this one. False if there is no room. */
  boolean put(long key, long epoch) {
    if (size >= slots() / 4 * 3) {
      if (size == MAX_SIZE) {
        return false;
      }
      pairs = copy(2 * slots(), (h, e) -> false).pairs;
    }
    int slot = slotOf(key);
    size += epochAt(slot) == ABSENT ? 1 : 0;
    pairs[2 * slot] = key;
    pairs[2 * slot + 1] = Math.max(epoch, epochAt(slot)) - ABSENT;
    return true;
  }

  /**
   * Whether about a quarter of the entries lie before an epoch, which makes a rebuild worth its
   * cost. Slots are in hash order, so the first ones are a fair sample.
   */
  boolean hasManyBefore(long epoch) {
    int sample = Math.min(size, SAMPLE);
    int before = 0;
    for (int slot = 0, seen = 0; seen < sample; slot++) {
      if (epochAt(slot) != ABSENT) {
        seen++;
        before += epochAt(slot) < epoch ? 1 : 0;
      }
    }
    return 4 * before >= sample;
  }

  /** A right-sized map of the entries that are not dropped. */
  EpochMap without(EntryTest dropped) {
    return copy(8, dropped);
  }

  /** Whether all entries pass a test; it stops at the first that does not. */
  boolean allMatch(EntryTest test) {
    for (int slot = 0; slot < slots(); slot++) {
      if (epochAt(slot) != ABSENT && !test.test(keyAt(slot), epochAt(slot))) {
        return false;
      }
    }
    return true;
  }

  long sizeInBytes() {
    return 24 + Heap.arrayBytes(8L * pairs.length);
  }

  private EpochMap copy(int slots, EntryTest dropped) {
    EpochMap copy = new EpochMap();
    copy.pairs = new long[2 * slots];
    for (int slot = 0; slot < slots(); slot++) {
      if (epochAt(slot) != ABSENT && !dropped.test(keyAt(slot), epochAt(slot))) {
        copy.put(keyAt(slot), epochAt(slot));
      }
    }
    return copy;
  }

  private int slotOf(long key) {
    int mask = slots() - 1;
    // Each size has its own order: else copying to a smaller map would pile entries into one run.
    int slot = (int) ((key * (0x9E3779B97F4A7C15L * (2L * mask + 1))) >>> 35) & mask;
    while (epochAt(slot) != ABSENT && keyAt(slot) != key) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
