package dev.brood.server.resp;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Splits a line into words as Redis does, undoing quotes and escapes in place. */
final class InlineCommand {
  private static final Pattern HTTP_VERSION = Pattern.compile("http/\\d(\\.\\d)?");

  private final byte[] line;
  private final int end;
  private int read;
  private int written;

  private InlineCommand(byte[] line, int start, int end) {
    this.line = line;
    this.end = end;
    read = start;
    written = start;
  }

  /** Adds the words of a line, whose last byte is its line feed, to the request. */
  static void split(byte[] line, int start, int end, Request request) throws ProtocolException {
    InlineCommand words = new InlineCommand(line, start, end);
    while (words.skipSpace()) {
      int from = words.written;
      words.copyWord();
      request.add(from - start, words.written - from);
    }
    if (isHttp(request)) {
      throw new ProtocolException("this port speaks the Redis protocol, not HTTP");
    }
  }

  /** A web page can make a browser send a request, with commands in its body, to this port. */
  private static boolean isHttp(Request request) {
    int count = request.count();
    return count > 0
        && (request.is(0, "post")
            || request.word(0).startsWith("host:")
            || (count >= 3 && HTTP_VERSION.matcher(request.word(count - 1)).matches()));
  }

  private boolean skipSpace() {
    while (read < end && isSpace(line[read])) {
      read++;
    }
    return read < end;
  }

  private void copyWord() throws ProtocolException {
    while (!isSpace(line[read])) {
      byte next = line[read++];
      if (next == '"' || next == '\'') {
        copyQuoted(next);
      } else {
        line[written++] = next;
      }
    }
  }

  private void copyQuoted(byte quote) throws ProtocolException {
    while (read < end && line[read] != quote) {
      byte next = line[read++];
      boolean escapes = next == '\\' && (quote == '"' || line[read] == quote);
      line[written++] = escapes ? unescape() : next;
    }
    if (read == end || !isSpace(line[++read])) {
      throw new ProtocolException("unbalanced quotes in request");
    }
  }

  private byte unescape() {
    byte next = line[read++];
    if (next == 'x' && HexFormat.isHexDigit(line[read]) && HexFormat.isHexDigit(line[read + 1])) {
      int high = HexFormat.fromHexDigit(line[read++]);
      return (byte) (high << 4 | HexFormat.fromHexDigit(line[read++]));
    }
    int known = "nrtba".indexOf(next);
    return known < 0 ? next : (byte) "\n\r\t\b\007".charAt(known);
  }

  private static boolean isSpace(byte value) {
    return value == ' ' || (value >= '\t' && value <= '\r');
  }
}
