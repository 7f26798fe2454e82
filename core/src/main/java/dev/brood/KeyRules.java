package dev.brood;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * Which differences between text or byte keys a filter overlooks. The rules are saved with the
 * filter and apply to every call on it. They depend neither on the locale nor on the Java version.
 * In bytes that are not valid UTF-8, only ASCII letters and spaces are affected.
 *
 * @param ignoreCase compare letters as {@link String#equalsIgnoreCase} does under Unicode 13
 * @param trim overlook Unicode white space, no-break spaces included, at both ends
 */
public record KeyRules(boolean ignoreCase, boolean trim) {
  /** Keys are compared byte for byte. */
  public static final KeyRules EXACT = new KeyRules(false, false);

  /**
   * Starts and ends of the ranges that hold Unicode 13's cased letters. Later versions add letters
   * between them; folding those would make a key's hash depend on the JDK.
   */
  private static final int[] CASED_RANGES = {
    0x00B5, 0x0377, 0x037F, 0x0380, 0x0386, 0x038B, 0x038C, 0x038D, 0x038E, 0x03A2, 0x03A3, 0x052F,
    0x0531, 0x0557, 0x10A0, 0x10C6, 0x10C7, 0x10C8, 0x10CD, 0x10CE, 0x13A0, 0x13F6, 0x1C80, 0x1C89,
    0x1C90, 0x1CBB, 0x1CBD, 0x1CC0, 0x1E00, 0x1F10, 0x1F18, 0x1F1E, 0x1F28, 0x1F40, 0x1F48, 0x1F4E,
    0x1F59, 0x1F5A, 0x1F5B, 0x1F5C, 0x1F5D, 0x1F5E, 0x1F5F, 0x1F70, 0x1F88, 0x1FB0, 0x1FB8, 0x1FBF,
    0x1FC8, 0x1FCD, 0x1FD8, 0x1FDC, 0x1FE8, 0x1FED, 0x1FF8, 0x1FFD, 0x2126, 0x2184, 0x24B6, 0x24D0,
    0x2C00, 0x2C2F, 0x2C60, 0x2CF3, 0xA640, 0xA69B, 0xA722, 0xA7BF, 0xA7C2, 0xA7CA, 0xA7F5, 0xA7F6,
    0xFF21, 0xFF3B, 0x10400, 0x10428, 0x104B0, 0x104D4, 0x10C80, 0x10CB3, 0x118A0, 0x118C0, 0x16E40,
    0x16E60, 0x1E900, 0x1E922
  };

  /** Whether these rules leave every key as it is. */
  public boolean isExact() {
    return !ignoreCase && !trim;
  }

  /** The bytes that stand for a key under these rules, in a new array. */
  public byte[] apply(byte[] key, int offset, int length) {
    String text = new String(key, offset, length, UTF_8);
    byte[] again = text.getBytes(UTF_8);
    if (Arrays.equals(again, 0, again.length, key, offset, offset + length)) {
      return apply(text, Character.MAX_CODE_POINT).getBytes(UTF_8);
    }
    // Latin-1 gives every byte back unchanged.
    return apply(new String(key, offset, length, ISO_8859_1), 0x7F).getBytes(ISO_8859_1);
  }

  private String apply(String text, int highestAffected) {
    int start = 0;
    int end = text.length();
    while (trim && start < end && isSpace(text.charAt(start), highestAffected)) {
      start++;
    }
    while (trim && start < end && isSpace(text.charAt(end - 1), highestAffected)) {
      end--;
    }
    if (!ignoreCase) {
      return text.substring(start, end);
    }
    StringBuilder folded = new StringBuilder(end - start);
    for (int i = start; i < end; ) {
      int codePoint = text.codePointAt(i);
      folded.appendCodePoint(codePoint <= highestAffected ? fold(codePoint) : codePoint);
      i += Character.charCount(codePoint);
    }
    return folded.toString();
  }

  private static boolean isSpace(char c, int highestAffected) {
    return c <= highestAffected
        && ((c >= '\t' && c <= '\r') || c == 0x85 || Character.isSpaceChar(c));
  }

  private static int fold(int codePoint) {
    if (codePoint < 0x80) {
      return Character.toLowerCase(codePoint);
    }
    int found = Arrays.binarySearch(CASED_RANGES, codePoint);
    int boundsUpToIt = found >= 0 ? found + 1 : -found - 1;
    return boundsUpToIt % 2 == 1
        ? Character.toLowerCase(Character.toUpperCase(codePoint))
        : codePoint;
  }
}
