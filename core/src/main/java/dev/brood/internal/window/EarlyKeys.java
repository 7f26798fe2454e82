package dev.brood.internal.window;

import dev.brood.internal.table.Heap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Whole hashes with whole epochs, for keys whose timestamps are too far ahead for a four-bit tag.
 * An open-addressed map that never removes; entries leave when it is {@linkplain #without rebuilt}.
 * Not safe for threads.
 */
final class EarlyKeys {
  private static final long ABSENT = Span.NEVER - EpochTable.TAGS;
  static final int MAX_SIZE = 3 << 27;

  private static final int SAMPLE = 32;

  /** Pairs of a hash and its epoch less {@link #ABSENT}, so that zero marks a free slot. */
  private long[] pairs = new long[2 * 8];

  private int size;

  /** Is offered an entry, and says whether it took it. */
  @FunctionalInterface
  interface Taker {
    boolean take(long hash, long epoch);
  }

  int size() {
    return size;
  }

  int slots() {
    return pairs.length / 2;
  }

  private long hashAt(int slot) {
    return pairs[2 * slot];
  }

  private long epochAt(int slot) {
    return pairs[2 * slot + 1] + ABSENT;
  }

  /** The hash's epoch, or one before every other. */
  long epochOf(long hash) {
    return epochAt(slotOf(hash));
  }

  /** Stores the hash, or raises its epoch to at least this one. False if there is no room. */
  boolean put(long hash, long epoch) {
    if (size >= slots() / 4 * 3) {
      if (size == MAX_SIZE) {
        return false;
      }
      pairs = copy(2 * slots(), (h, e) -> false).pairs;
    }
    int slot = slotOf(hash);
    size += epochAt(slot) == ABSENT ? 1 : 0;
    pairs[2 * slot] = hash;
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

  /** A right-sized map of the entries that the taker leaves. */
  EarlyKeys without(Taker taker) {
    return copy(8, taker);
  }

  /** Each hash, followed by its epoch. */
  long[] entries() {
    return IntStream.range(0, slots())
        .filter(slot -> epochAt(slot) != ABSENT)
        .boxed()
        .flatMapToLong(slot -> LongStream.of(hashAt(slot), epochAt(slot)))
        .toArray();
  }

  long sizeInBytes() {
    return 24 + Heap.arrayBytes(8L * pairs.length);
  }

  private EarlyKeys copy(int slots, Taker taker) {
    EarlyKeys copy = new EarlyKeys();
    copy.pairs = new long[2 * slots];
    for (int slot = 0; slot < slots(); slot++) {
      if (epochAt(slot) != ABSENT && !taker.take(hashAt(slot), epochAt(slot))) {
        copy.put(hashAt(slot), epochAt(slot));
      }
    }
    return copy;
  }

  private int slotOf(long hash) {
    int mask = slots() - 1;
    // Each size has its own order: else copying to a smaller map would pile entries into one run.
    int slot = (int) ((hash * (0x9E3779B97F4A7C15L * (2L * mask + 1))) >>> 35) & mask;
    while (epochAt(slot) != ABSENT && hashAt(slot) != hash) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
