package dev.brood;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * What {@link KeyRules} do to ASCII, which is the same in valid and invalid UTF-8. Letters are
 * handled eight at a time; the last word of a range overlaps the one before it.
 */
final class Ascii {
  /** In each byte of a survey: some byte there is not ASCII. */
  static final long OTHERS = 0x8080808080808080L;

  /** In each byte of a survey: some byte there is a capital, which this bit turns to lower case. */
  static final long CAPITALS = OTHERS >>> 2;

  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Ascii() {}

  static boolean isSpace(int c) {
    return c <= ' ' && (c == ' ' || (c >= '\t' && c <= '\r'));
  }

  /** Which of {@link #OTHERS} and {@link #CAPITALS} a range holds. */
  static long survey(byte[] bytes, int start, int end) {
    long found = 0;
    if (end - start < Long.BYTES) {
      for (int i = start; i < end; i++) {
        found = found << Byte.SIZE | (bytes[i] & 0xFF);
      }
      return survey(found);
    }
    int last = end - Long.BYTES;
    for (int i = start; i < last; i += Long.BYTES) {
      found |= survey((long) WORDS.get(bytes, i));
    }
    return found | survey((long) WORDS.get(bytes, last));
  }

  private static long survey(long word) {
    return (word & OTHERS) | capitals(word);
  }

  static void toLowerCase(byte[] bytes, int start, int end) {
    if (end - start < Long.BYTES) {
      for (int i = start; i < end; i++) {
        bytes[i] |= (byte) capitals(bytes[i] & 0xFF);
      }
      return;
    }
    int last = end - Long.BYTES;
    // Read first: a read that overlaps a recent write must wait for it.
    long lastWord = (long) WORDS.get(bytes, last);
    for (int i = start; i < last; i += Long.BYTES) {
      long word = (long) WORDS.get(bytes, i);
      WORDS.set(bytes, i, word | capitals(word));
    }
    WORDS.set(bytes, last, lastWord | capitals(lastWord));
  }

  /** Adding 128 - n to a byte's low seven bits sets its top bit exactly if they reach n. */
  private static long capitals(long word) {
    long low = word & ~OTHERS;
    long fromA = low + (0x80 - 'A') * EACH_BYTE;
    long pastZ = low + (0x80 - 'Z' - 1) * EACH_BYTE;
    return (fromA & ~pastZ & ~word & OTHERS) >>> 2;
  }
}
