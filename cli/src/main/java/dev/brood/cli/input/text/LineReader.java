package dev.brood.cli.input.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Cuts a file into runs of whole lines of text, without byte-order marks. It only looks for the
 * last line end of each read, so that finding the lines is left to many threads.
 */
public final class LineReader {
  /** The longest line or row, without its line end. */
  public static final int MAX_RECORD_BYTES = 64 << 20;

  public static final String LIMIT = "the limit of " + (MAX_RECORD_BYTES >> 20) + " MiB";

  private static final int MARK_START = 0xEF;

  private final InputStream in;
  private final Encoding encoding;
  private final boolean crEndsLine;
  private final boolean passesNul;
  private byte[] unfinishedLine = new byte[0];
  private boolean mayHoldMark;
  private boolean started;
  private boolean ended;
  private boolean addedLineEnd;
  private boolean sawNul;

  /** With {@code passesNul}, a NUL is marked in the buffer rather than refused. */
  public LineReader(InputStream content, Encoding given, boolean crEndsLine, boolean passesNul)
      throws IOException {
    Lookahead marked = new Lookahead(content, 16);
    encoding = given.of(marked);
    in = encoding.toUtf8(marked);
    this.crEndsLine = crEndsLine;
    this.passesNul = passesNul;
  }

  /** A reader like this one for another part of the same file. */
  public LineReader on(InputStream content) throws IOException {
    return new LineReader(content, encoding, crEndsLine, passesNul);
  }

  /** The bytes that some of the text has in the file. */
  public byte[] asInFile(byte[] text) {
    return encoding.charset().equals(UTF_8)
        ? text
        : new String(text, UTF_8).getBytes(encoding.charset());
  }

  /** Whether the last line has been given, and had no line end of its own. */
  public boolean addedLineEnd() {
    return addedLineEnd;
  }

  /**
   * Adds to the buffer's text, or returns false at the end. It never waits for more input while it
   * has a whole line to give, and it gives a last line an LF if it has none.
   */
  public boolean appendTo(TextBuffer buffer) throws IOException {
    int start = buffer.length;
    buffer.append(unfinishedLine);
    buffer.isAscii |= start == 0;
    mayHoldMark = false;
    requireText(buffer, start);
    int end = start;
    while (end == start && !ended) {
      int from = buffer.length;
      int room =
          Math.min(TextBuffer.TARGET_BYTES, start + MAX_RECORD_BYTES + "\r\n".length() - from);
      if (room == 0) {
        throw new BadLineException(lineAt(buffer, start), "longer than " + LIMIT);
      }
      buffer.reserve(TextBuffer.TARGET_BYTES / 2);
      int read = in.read(buffer.bytes, from, Math.min(room, buffer.bytes.length - from));
      ended = read < 0;
      buffer.length += Math.max(0, read);
      requireText(buffer, from);
      end = ended ? endLastLine(buffer, start) : afterLastLine(buffer, start, from);
    }
    unfinishedLine = Arrays.copyOfRange(buffer.bytes, end, buffer.length);
    buffer.length = end;
    started = true;
    buffer.hasBadNul = sawNul;
    if (mayHoldMark) {
      dropMarks(buffer, start);
    }
    return end > start;
  }

  /** A CR that was read last ends no line yet, since an LF, or a CR and an LF, may follow. */
  private int afterLastLine(TextBuffer buffer, int start, int from) {
    for (int at = buffer.length - 1; at >= Math.max(start, from - 2); at--) {
      byte last = buffer.bytes[at];
      if (last == '\n'
          || (last == '\r'
              && crEndsLine
              && at < buffer.length - 1
              && buffer.bytes[at + 1] != '\r')) {
        return at + 1;
      }
    }
    return start;
  }

  private int endLastLine(TextBuffer buffer, int start) throws IOException {
    int last = buffer.length - 1;
    if (last >= start) {
      boolean hasCr = ByteSearch.indexOf(buffer.bytes, start, last, '\r') < last;
      if (hasCr && !started && !crEndsLine && !encoding.anyBytes()) {
        throw BadLineException.loneCr(1);
      }
      addedLineEnd = buffer.bytes[last] != '\r';
      buffer.append(new byte[] {'\n'});
    }
    return buffer.length;
  }

  private void requireText(TextBuffer buffer, int from) throws BadLineException {
    int to = buffer.length;
    int at = ByteSearch.afterAsciiText(buffer.bytes, from, to);
    buffer.isAscii &= at == to;
    // Most text holds neither, and then one pass is enough.
    at = ByteSearch.indexOfEither(buffer.bytes, at, to, 0, MARK_START);
    mayHoldMark |= at < to;
    int nul = ByteSearch.indexOf(buffer.bytes, at, to, 0);
    if (nul < to && !encoding.anyBytes() && passesNul) {
      sawNul = true;
    } else if (nul < to && !encoding.anyBytes()) {
      throw new BadLineException(lineAt(buffer, nul), encoding.notText());
    }
  }

  /** A byte-order mark begins a file or, in files joined with cat, a line. */
  private void dropMarks(TextBuffer buffer, int start) {
    byte[] text = buffer.bytes;
    int end = buffer.length;
    int unmoved = start;
    int dropped = 0;
    for (int at = start; (at = ByteSearch.indexOf(text, at, end, MARK_START)) < end; at++) {
      // The line's end stops this test in time.
      if ((at == unmoved || text[at - 1] == '\n' || (crEndsLine && text[at - 1] == '\r'))
          && text[at + 1] == (byte) 0xBB
          && text[at + 2] == (byte) 0xBF) {
        System.arraycopy(text, unmoved, text, unmoved - dropped, at - unmoved);
        unmoved = at + 3;
        dropped += 3;
      }
    }
    System.arraycopy(text, unmoved, text, unmoved - dropped, end - unmoved);
    buffer.length -= dropped;
  }

  private static int lineAt(TextBuffer buffer, int offset) {
    return 1 + ByteSearch.countLines(buffer.bytes, 0, offset);
  }
}
