package dev.brood.internal.table;

/**
 * The arithmetic of {@link Geometry}, for a block of keys at a time. C2 vectorises every loop here.
 * It stops doing so if a loop grows, or gains a branch, an int, a 128-bit product or a shift that
 * differs by element.
 */
final class BlockMath {
  private BlockMath() {}

  static void secondWindows(long[] firsts, long[] prints, long[] windows, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      long window = firsts[i] + Geometry.offset(prints[i], windows[i]) - windows[i];
      out[i] = window + (windows[i] & (window >> 63));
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

  static void lowBits(long[] topBits, long factor, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = topBits[i] * factor + 1;
    }
  }

  static void align(long[] words, long[] bits, int count) {
    for (int i = 0; i < count; i++) {
      long n = ~bits[i];
      words[i] =
          (words[i] * (1 + (n & 1)) * (1 + ((n << 62 >> 63) & 3)) * (1 + ((n << 61 >> 63) & 15)))
              >>> 7;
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
