package dev.brood.server.command.key;

import dev.brood.server.resp.ErrorReply;

/** A Redis pattern over bytes: {@code *}, {@code ?}, {@code [^a-z]} and backslash escapes. */
public final class Glob {
  public static final Glob ANY = new Glob(new byte[] {'*'});

  private static final int MAX_BYTES = 1024;
  private static final int MISMATCH = -1;

  private final byte[] pattern;

  public Glob(byte[] pattern) {
    if (pattern.length > MAX_BYTES) {
      throw new ErrorReply("ERR the pattern is over the limit of " + MAX_BYTES + " bytes");
    }
    this.pattern = pattern;
  }

  /** Goes back only to the last star, so no pattern takes exponential time. */
  public boolean matches(byte[] text) {
    int at = 0;
    int afterStar = MISMATCH;
    int starEnd = 0;
    for (int read = 0; read < text.length; ) {
      if (at < pattern.length && pattern[at] == '*') {
        afterStar = ++at;
        starEnd = read;
      } else if ((at = step(at, text[read++] & 0xFF)) == MISMATCH) {
        if (afterStar == MISMATCH) {
          return false;
        }
        at = afterStar;
        read = ++starEnd;
      }
    }
    while (at < pattern.length && pattern[at] == '*') {
      at++;
    }
    return at == pattern.length;
  }

  /** Matches one byte, and returns where the pattern goes on. */
  private int step(int at, int value) {
    if (at == pattern.length) {
      return MISMATCH;
    }
    if (pattern[at] == '[') {
      return stepClass(at + 1, value);
    }
    int literal = isEscape(at) ? at + 1 : at;
    return pattern[at] == '?' || byteAt(literal) == value ? literal + 1 : MISMATCH;
  }

  private int stepClass(int from, int value) {
    boolean negated = from < pattern.length && pattern[from] == '^';
    boolean found = false;
    int at = negated ? from + 1 : from;
    for (; at < pattern.length && pattern[at] != ']'; at++) {
      if (isEscape(at)) {
        found |= byteAt(++at) == value;
      } else if (at + 2 < pattern.length && pattern[at + 1] == '-') {
        int first = byteAt(at);
        at += 2;
        found |= value >= Math.min(first, byteAt(at)) && value <= Math.max(first, byteAt(at));
      } else {
        found |= byteAt(at) == value;
      }
    }
    return found != negated ? Math.min(at + 1, pattern.length) : MISMATCH;
  }

  private boolean isEscape(int at) {
    return pattern[at] == '\\' && at + 1 < pattern.length;
  }

  private int byteAt(int at) {
    return pattern[at] & 0xFF;
  }
}
