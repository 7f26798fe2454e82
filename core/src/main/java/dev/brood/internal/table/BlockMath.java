package dev.brood.internal.table;

/**
 * The arithmetic of {@link Geometry}, for a block of keys at a time. C2 vectorises every loop here,
 * which makes them all together cost about 2 ns a key. It stops doing so if a loop grows, or gains
 * a branch, an int, a 128-bit product or a shift that differs by element.
 *
 * <p>A mask array holds -1 for a key in a narrow table and 0 for the others.
 */
public final class BlockMath {
  /** Under the 1,000 iterations past which C2 nests a loop to poll for safepoints. */
  public static final int BLOCK = 960;

  /** Arrays of this length do not share addresses modulo 4 KiB, which would stall loads. */
  private static final ThreadLocal<long[][]> SCRATCH =
      ThreadLocal.withInitial(() -> new long[7][BLOCK]);

  private BlockMath() {}

  static long[][] scratch() {
    return SCRATCH.get();
  }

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

  static void fingerprints(long[] hashes, long windows, int bits, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Universe.fingerprint(hashes[i], windows, bits);
    }
  }

  static void firstWindows(long[] hashes, long windows, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Universe.window(hashes[i], windows);
    }
  }

  static void secondWindows(long[] firsts, long[] prints, long windows, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      long window = firsts[i] + Geometry.offset(prints[i], windows) - windows;
      out[i] = window + (windows & (window >> 63));
    }
  }

  /**
   * Turns windows into the offsets of their first bytes. A window that starts {@code r} bits into
   * its byte gets the scale {@code 2^(7 - r)}: multiplying stands in for a shift by element, and
   * keeps that shift out of the loop that reads (30% faster at 50M keys).
   */
  static void toByteOffsets(long[] windows, long wideBits, long[] masks, long[] scales, int count) {
    for (int i = 0; i < count; i++) {
      long bit = windows[i] * (wideBits + masks[i]);
      windows[i] = bit >>> 3;
      scales[i] = ~bit;
    }
    for (int i = 0; i < count; i++) {
      long n = scales[i];
      scales[i] = (1 + (n & 1)) * (1 + ((n << 62 >> 63) & 3)) * (1 + ((n << 61 >> 63) & 15));
    }
  }

  /** Turns words into what {@link Geometry#matches} has before it picks the slots' top bits. */
  static void toBorrows(
      long[] words, long[] scales, long[] prints, long choice, long[] lowBits, int count) {
    long flags = choice + 1;
    for (int i = 0; i < count; i++) {
      words[i] = ((words[i] * scales[i]) >>> 7) ^ (((prints[i] << 2) + flags) * lowBits[i] - 1);
    }
    for (int i = 0; i < count; i++) {
      words[i] = (words[i] - lowBits[i]) & ~words[i];
    }
  }

  /** Leaves 1 in {@code firsts} for a match and 0 otherwise. */
  static void toMatches(
      long[] firsts, long[] seconds, long[] lowBits, int wideBits, long[] masks, int count) {
    long wideTop = 1L << (wideBits - 1);
    long narrowTop = wideTop >>> 1;
    for (int i = 0; i < count; i++) {
      long highBits = lowBits[i] * (wideTop - (narrowTop & masks[i]));
      firsts[i] = (Long.MAX_VALUE + ((firsts[i] | seconds[i]) & highBits)) >>> 63;
    }
  }
}
