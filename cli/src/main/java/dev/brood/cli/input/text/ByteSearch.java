package dev.brood.cli.input.text;

import dev.brood.KeyRules;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Searches in a range of bytes, eight at a time. Subtracting 1 from each byte of a word sets the
 * high bit of every zero byte; a borrow can only mark bytes above the first zero.
 */
public final class ByteSearch {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = ONES << 7;

  private static final KeyRules TRIM = new KeyRules(false, true);

  private ByteSearch() {}

  /** The first index that holds either value, or {@code to}. */
  static int indexOfEither(byte[] text, int from, int to, int one, int other) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(text, at);
      long found = zeros(word ^ (ONES * one)) | zeros(word ^ (ONES * other));
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < to && text[at] != (byte) one && text[at] != (byte) other) {
      at++;
    }
    return at;
  }

  public static int indexOf(byte[] text, int from, int to, int value) {
    return indexOfEither(text, from, to, value, value);
  }

  /** The number of LFs. */
  public static int countLines(byte[] text, int from, int to) {
    int count = 0;
    for (int at = from; (at = indexOf(text, at, to, '\n')) < to; at++) {
      count++;
    }
    return count;
  }

  /** The index of the next LF or CR, which must exist. */
  public static int lineEnd(byte[] text, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      // One test for both: only they, and three control characters that are rare, fall below 5.
      long word = (long) WORDS.get(text, at) ^ (ONES * 0x0E);
      long found = (word - ONES * 5) & ~word & HIGH_BITS;
      if (found != 0) {
        at += Long.numberOfTrailingZeros(found) >>> 3;
        break;
      }
    }
    while (text[at] != '\n' && text[at] != '\r') {
      at++;
    }
    return at;
  }

  /** The index after the next LF, CRLF or CR, which must exist. */
  public static int afterLine(byte[] text, int from, int to) {
    int at = lineEnd(text, from, to);
    return text[at] == '\r' && at + 1 < to && text[at + 1] == '\n' ? at + 2 : at + 1;
  }

  /** As {@link #afterLine}, but CR CR LF is one line end, as Python's tables have on Windows. */
  public static int afterRow(byte[] text, int from, int to) {
    int at = afterLine(text, from, to);
    return text[at - 1] == '\r' && at + 1 < to && text[at] == '\r' && text[at + 1] == '\n'
        ? at + 2
        : at;
  }

  /** Whether {@code --trim} would leave nothing. */
  public static boolean isWhiteSpace(byte[] text, int from, int to) {
    if (from == to || text[from] > ' ') {
      return from == to;
    }
    // Beyond ASCII, only these first bytes can begin a space, and few letters share the first two.
    int start = from + 1 < to ? (text[from] & 0xFF) << 8 | (text[from + 1] & 0xFF) : 0;
    return (text[from] >= 0
            || start >> 8 == 0xC2
            || start == 0xE19A
            || start >> 1 == 0xE280 >> 1
            || start == 0xE380)
        && TRIM.apply(text, from, to - from).length == 0;
  }

  /** The first index that holds a NUL or a byte that is not ASCII, or {@code to}. */
  public static int afterAsciiText(byte[] text, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(text, at);
      long found = (word | (word - ONES)) & HIGH_BITS;
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < to && text[at] > 0) {
      at++;
    }
    return at;
  }

  /** The first index that holds neither a space nor a tab, or {@code to}. */
  public static int afterBlanks(byte[] text, int from, int to) {
    int at = from;
    while (at < to && isBlank(text[at])) {
      at++;
    }
    return at;
  }

  public static boolean isBlank(int character) {
    return character == ' ' || character == '\t';
  }

  private static long zeros(long word) {
    return (word - ONES) & ~word & HIGH_BITS;
  }
}
