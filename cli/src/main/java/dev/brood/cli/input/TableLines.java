package dev.brood.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a CSV parser one line at a time, so that what it has taken when it returns a row is exactly
 * that row's text. A char stands for a byte (Latin-1), so any encoding comes through unchanged.
 */
final class TableLines extends Reader {
  private static final String UTF8_MARK = "\u00EF\u00BB\u00BF";

  private final InputStream in;
  private final byte[] buffer = new byte[1 << 16];
  private int position;
  private int limit;
  private final List<String> ahead = new ArrayList<>();
  private final StringBuilder taken = new StringBuilder();
  private String feeding = "";
  private int fed;
  private long linesTaken;
  private long firstLineTaken = 1;

  TableLines(InputStream in) {
    this.in = in;
  }

  /** A line that is yet to be taken, with its line end, or null past the last one. */
  @Nullable String peek(int index) throws IOException {
    while (ahead.size() <= index) {
      String line = readLine();
      if (line == null) {
        return null;
      }
      ahead.add(line);
    }
    return ahead.get(index);
  }

  void skipLines(int count) {
    ahead.subList(0, count).clear();
    linesTaken += count;
    firstLineTaken += count;
  }

  /** The number of the line on which the row now being read starts. */
  long rowLine() {
    return firstLineTaken;
  }

  /** The bytes of the row just parsed. */
  byte[] finishRow() {
    byte[] row = taken.toString().getBytes(ISO_8859_1);
    taken.setLength(0);
    firstLineTaken = linesTaken + 1;
    return row;
  }

  /** Whether another line can be had without waiting for input. */
  boolean hasLineReady() {
    return !ahead.isEmpty() || lineEnd() < limit;
  }

  @Override
  public int read(char[] chars, int offset, int length) throws IOException {
    if (fed == feeding.length()) {
      String line = ahead.isEmpty() ? readLine() : ahead.remove(0);
      if (line == null) {
        return -1;
      }
      linesTaken++;
      requireWithinLimit(taken.append(line), firstLineTaken);
      // After a lone CR the parser would take another line to look for LF.
      feeding = line.endsWith("\n") ? line : line + "\n";
      fed = 0;
    }
    int count = Math.min(length, feeding.length() - fed);
    feeding.getChars(fed, fed + count, chars, offset);
    fed += count;
    return count;
  }

  /** Files joined with cat have a byte-order mark where each begins. */
  private @Nullable String readLine() throws IOException {
    String line = readRawLine();
    return line != null && line.startsWith(UTF8_MARK) ? line.substring(UTF8_MARK.length()) : line;
  }

  private @Nullable String readRawLine() throws IOException {
    StringBuilder line = new StringBuilder();
    while (fill()) {
      int end = lineEnd();
      line.append(new String(buffer, position, end - position, ISO_8859_1));
      requireWithinLimit(line, linesTaken + ahead.size() + 1);
      position = end;
      if (end < limit) {
        byte first = buffer[position++];
        line.append((char) first);
        if (first == '\r' && fill() && buffer[position] == '\n') {
          line.append((char) buffer[position++]);
        }
        return line.toString();
      }
    }
    return line.length() == 0 ? null : line.append('\n').toString();
  }

  private int lineEnd() {
    int end = position;
    while (end < limit && buffer[end] != '\n' && buffer[end] != '\r') {
      end++;
    }
    return end;
  }

  private boolean fill() throws IOException {
    if (position == limit) {
      position = 0;
      limit = Math.max(0, in.read(buffer));
    }
    return position < limit;
  }

  private static void requireWithinLimit(CharSequence text, long line) throws BadLineException {
    if (text.length() > RecordSource.MAX_RECORD_BYTES + "\r\n".length()) {
      throw BadLineException.tooLong(line);
    }
  }

  @Override
  public void close() {}
}
