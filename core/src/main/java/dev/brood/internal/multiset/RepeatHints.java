package dev.brood.internal.multiset;

import dev.brood.internal.memory.Heap;
import dev.brood.internal.table.Table;
import java.util.Arrays;

/**
 * A small Bloom filter of the values that a shard holds more than once. A few in every large shard
 * are, by chance, and each remove must rule that out. Asking here instead of the table of repeats
 * makes a remove 1.4 times as fast at 50M keys.
 */
final class RepeatHints {
  private static final int MAX_WORDS = 16;

  private final long[] bits;
  private int maybeStale;

  private RepeatHints(long[] bits) {
    this.bits = bits;
  }

  /** For a table of repeats that is planned with so many windows. */
  RepeatHints(int windows) {
    this(new long[words(windows)]);
  }

  static boolean areWorthKeeping(int windows) {
    return windows >= 16;
  }

  static long sizeInBytes(int windows) {
    return areWorthKeeping(windows) ? bytes(words(windows)) : 0;
  }

  long sizeInBytes() {
    return bytes(bits.length);
  }

  boolean mayHold(long value) {
    return (~bits[wordOf(value)] & bitsOf(value)) == 0;
  }

  void add(long value) {
    bits[wordOf(value)] |= bitsOf(value);
  }

  /** Notes that a value may have left the table, and starts afresh when many may have. */
  void lowered(Table repeated) {
    if (++maybeStale > repeated.slots() / 2) {
      copyFrom(repeated);
    }
  }

  void copyFrom(Table repeated) {
    Arrays.fill(bits, 0);
    for (int slot = 0; slot < repeated.slots(); slot++) {
      if (repeated.isOccupied(slot)) {
        add(repeated.valueAt(slot));
      }
    }
    maybeStale = 0;
  }

  RepeatHints copy() {
    return new RepeatHints(bits.clone());
  }

  private static long bitsOf(long value) {
    return 1L << value | 1L << (value >>> 6);
  }

  private int wordOf(long value) {
    return (int) (value >>> 12) & (bits.length - 1);
  }

  private static int words(int windows) {
    return Math.min(MAX_WORDS, Integer.highestOneBit(windows / 4));
  }

  private static long bytes(int words) {
    return 24 + Heap.arrayBytes((long) Long.BYTES * words);
  }
}
