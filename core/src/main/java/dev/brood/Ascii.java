package dev.brood;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * What {@link KeyRules} do to ASCII, which is the same in valid and invalid UTF-8. Letters are
 * handled eight at a time; the last word of a range overlaps the one before it.
 */
final class Ascii {
  private static final long TOP_BITS = 0x8080808080808080L;
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Ascii() {}

  static boolean isSpace(int c) {
    return c <= ' ' && (c == ' ' || (c >= '\t' && c <= '\r'));
  }

  /** Whether a range is ASCII without a capital. */
  static boolean isLowerCase(byte[] bytes, int start, int end) {
    int last = end - Long.BYTES;
    long found = last < start ? unusual(shortWord(bytes, start, end)) : unusual(word(bytes, last));
    for (int i = start; i < last && found == 0; i += Long.BYTES) {
      found = unusual(word(bytes, i));
    }
    return found == 0;
  }

  /** Lowers the ASCII capitals in a range, and returns whether all of it is ASCII. */
  static boolean toLowerCase(byte[] bytes, int start, int end) {
    int last = end - Long.BYTES;
    if (last < start) {
      long word = shortWord(bytes, start, end);
      long lowered = word | capitals(word);
      for (int i = end - 1; i >= start; i--, lowered >>>= Byte.SIZE) {
        bytes[i] = (byte) lowered;
      }
      return (word & TOP_BITS) == 0;
    }
    // Read first: a read that overlaps a recent write must wait for it.
    long lastWord = word(bytes, last);
    long all = lastWord;
    for (int i = start; i < last; i += Long.BYTES) {
      long word = word(bytes, i);
      all |= word;
      WORDS.set(bytes, i, word | capitals(word));
    }
    WORDS.set(bytes, last, lastWord | capitals(lastWord));
    return (all & TOP_BITS) == 0;
  }

  private static long word(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }

  private static long shortWord(byte[] bytes, int start, int end) {
    long word = 0;
    for (int i = start; i < end; i++) {
      word = word << Byte.SIZE | (bytes[i] & 0xFF);
    }
    return word;
  }

  private static long unusual(long word) {
    return (word & TOP_BITS) | capitals(word);
  }

  /**
   * The bit that lowers each capital. Adding 128 - n to a byte's low seven bits sets its top bit
   * exactly if they reach n.
   */
  private static long capitals(long word) {
    long low = word & ~TOP_BITS;
    long fromA = low + (0x80 - 'A') * EACH_BYTE;
    long pastZ = low + (0x80 - 'Z' - 1) * EACH_BYTE;
    return (fromA & ~pastZ & ~word & TOP_BITS) >>> 2;
  }
}
