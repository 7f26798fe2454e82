package dev.brood.internal.table;

/**
 * The arithmetic of {@link Universe} and {@link Geometry}, for a block of keys at a time. C2
 * vectorises every loop here. It stops doing so if a loop grows, or gains a branch, an int, a
 * 128-bit product or a shift that differs by element.
 *
 * <p>A mask is -1 or 0.
 */
final class BlockMath {
  /** How many bits of a reciprocal in {@link #divide} lie after the point. */
  static final int RECIPROCAL_BITS = 38;

  private BlockMath() {}

  static void markBelow(long[] hashes, long shardMask, long limit, long[] masks, int count) {
    for (int i = 0; i < count; i++) {
      masks[i] = ((hashes[i] & shardMask) - limit) >> 63;
    }
  }

  static void select(long[] masks, long ifClear, long ifSet, long[] out, int count) {
    long difference = ifClear ^ ifSet;
    for (int i = 0; i < count; i++) {
      out[i] = ifClear ^ (difference & masks[i]);
    }
  }

  static void blend(long[] ifClear, long[] ifSet, long[] masks, int count) {
    for (int i = 0; i < count; i++) {
      ifClear[i] ^= (ifClear[i] ^ ifSet[i]) & masks[i];
    }
  }

  static void fingerprints(long[] hashes, Geometry table, long[] out, int count) {
    long windows = table.baseWindows;
    int bits = table.baseBits;
    int restShift = table.restShift;
    for (int i = 0; i < count; i++) {
      out[i] = Universe.fingerprint(hashes[i], windows, bits, restShift);
    }
  }

  static void firstWindows(long[] hashes, long windows, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Universe.window(hashes[i], windows);
    }
  }

  static void values(long[] hashes, Geometry table, long[] out, int count) {
    long windows = table.baseWindows;
    int bits = table.baseBits;
    long valuesPerWindow = table.valuesPerWindow;
    int restShift = table.restShift;
    for (int i = 0; i < count; i++) {
      out[i] = Universe.valueOf(hashes[i], windows, bits, valuesPerWindow, restShift);
    }
  }

  /**
   * Splits values into their first windows, and fingerprints that take their place. A value's top
   * 31 bits times a reciprocal give the window or the one before, and the remainder tells which.
   */
  static void divide(
      long[] values,
      long[] divisors,
      long[] reciprocals,
      int droppedBits,
      long[] windows,
      int count) {
    for (int i = 0; i < count; i++) {
      windows[i] = (((values[i] >>> droppedBits) * reciprocals[i]) >>> RECIPROCAL_BITS) + 1;
    }
    for (int i = 0; i < count; i++) {
      values[i] -= windows[i] * divisors[i];
    }
    for (int i = 0; i < count; i++) {
      windows[i] += values[i] >> 63;
    }
    for (int i = 0; i < count; i++) {
      values[i] += (divisors[i] & (values[i] >> 63)) + 1;
    }
  }

  static void secondWindows(long[] firsts, long[] prints, long[] windows, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Geometry.offset(prints[i], windows[i]);
    }
    for (int i = 0; i < count; i++) {
      long size = windows[i];
      long window = firsts[i] + out[i] - size;
      out[i] = window + (size & (window >> 63));
    }
  }

  static void multiply(long[] numbers, long[] factors, int count) {
    for (int i = 0; i < count; i++) {
      numbers[i] *= factors[i];
    }
  }

  static void add(long[] numbers, long[] terms, int count) {
    for (int i = 0; i < count; i++) {
      numbers[i] += terms[i];
    }
  }

  static void byteOffsets(long[] bits, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = bits[i] >>> 3;
    }
  }

  static void lowBits(long[] topBits, long factor, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = topBits[i] * factor + 1;
    }
  }

  /**
   * Shifts each word down to the bit at which its slot starts, {@code r} bits into its byte. In
   * place of a shift that differs by element, it multiplies by {@code 2^(7 - r)} and shifts by 7.
   * Shifting in the loop that reads is 30% slower at 50M keys.
   */
  static void align(long[] words, long[] bits, int count) {
    for (int i = 0; i < count; i++) {
      long n = ~bits[i];
      words[i] *= (1 + (n & 1)) * (1 + (n << 62 >> 63 & 3));
    }
    for (int i = 0; i < count; i++) {
      words[i] = (words[i] * (1 + (~bits[i] << 61 >> 63 & 15))) >>> 7;
    }
  }

  static void flagEqual(long[] words, long[] prints, long marks, long[] lowBits, int count) {
    for (int i = 0; i < count; i++) {
      long low = lowBits[i];
      words[i] =
          Geometry.zeroFlags(words[i] ^ Geometry.expected((prints[i] << 2) + marks, low), low);
    }
  }

  static void keepFlags(
      long[] firsts, long[] seconds, long[] lowBits, long[] topBits, long[] matches, int count) {
    for (int i = 0; i < count; i++) {
      matches[i] |= (firsts[i] | seconds[i]) & (lowBits[i] * topBits[i]);
    }
  }

  static void toOneIfNonZero(long[] numbers, int count) {
    for (int i = 0; i < count; i++) {
      numbers[i] = (Long.MAX_VALUE + numbers[i]) >>> 63;
    }
  }
}
