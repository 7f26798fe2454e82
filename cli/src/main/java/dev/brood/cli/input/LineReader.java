package dev.brood.cli.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Cuts a file into runs of whole lines of text, without byte-order marks. It only looks for the
 * last line end of each read, so that finding the lines is left to many threads.
 */
final class LineReader {
  /** The longest line or row, without its line end. */
  static final int MAX_RECORD_BYTES = 64 << 20;

  static final String LIMIT = "the limit of " + (MAX_RECORD_BYTES >> 20) + " MiB";

  private static final int MARK_START = 0xEF;

  private final InputStream in;
  private final Encoding encoding;
  private final boolean crEndsLine;
  private byte[] unfinishedLine = new byte[0];
  private boolean mayHoldMark;
  private boolean started;
  private boolean ended;

  LineReader(InputStream content, Encoding given, boolean crEndsLine) throws IOException {
    Lookahead marked = new Lookahead(content);
    encoding = given.of(marked);
    in = encoding.toUtf8(marked);
    this.crEndsLine = crEndsLine;
  }

  /**
   * Adds to the batch's text, or returns false at the end. It never waits for more input while it
   * has a whole line to give, and it gives a last line an LF if it has none.
   */
  boolean appendTo(Batch batch) throws IOException {
    int start = batch.textLength;
    batch.append(unfinishedLine);
    batch.isAscii |= start == 0;
    mayHoldMark = false;
    requireText(batch, start);
    int end = start;
    while (end == start && !ended) {
      int from = batch.textLength;
      int room = Math.min(Batch.TARGET_BYTES, start + MAX_RECORD_BYTES + "\r\n".length() - from);
      if (room == 0) {
        throw new BadLineException(lineAt(batch, start), "longer than " + LIMIT);
      }
      batch.reserve(Batch.TARGET_BYTES / 2);
      int read = in.read(batch.text, from, Math.min(room, batch.text.length - from));
      ended = read < 0;
      batch.textLength += Math.max(0, read);
      requireText(batch, from);
      end = ended ? endLastLine(batch, start) : afterLastLine(batch, start, from);
    }
    unfinishedLine = Arrays.copyOfRange(batch.text, end, batch.textLength);
    batch.textLength = end;
    started = true;
    if (mayHoldMark) {
      dropMarks(batch, start);
    }
    return end > start;
  }

  /** A CR that was read last ends no line yet, since an LF may follow. */
  private int afterLastLine(Batch batch, int start, int from) {
    for (int at = batch.textLength - 1; at >= Math.max(start, from - 1); at--) {
      byte last = batch.text[at];
      if (last == '\n' || (last == '\r' && crEndsLine && at < batch.textLength - 1)) {
        return at + 1;
      }
    }
    return start;
  }

  private int endLastLine(Batch batch, int start) throws IOException {
    int last = batch.textLength - 1;
    if (last >= start) {
      boolean hasCr = Bytes.indexOf(batch.text, start, last, '\r') < last;
      if (hasCr && !started && !crEndsLine && !encoding.anyBytes()) {
        throw BadLineException.loneCr(1);
      }
      batch.append(new byte[] {'\n'});
    }
    return batch.textLength;
  }

  private void requireText(Batch batch, int from) throws BadLineException {
    int to = batch.textLength;
    int at = Bytes.afterAsciiText(batch.text, from, to);
    batch.isAscii &= at == to;
    // Most text holds neither, and then one pass is enough.
    at = Bytes.indexOfEither(batch.text, at, to, 0, MARK_START);
    mayHoldMark |= at < to;
    int nul = Bytes.indexOf(batch.text, at, to, 0);
    if (nul < to && !encoding.anyBytes()) {
      throw new BadLineException(lineAt(batch, nul), encoding.notText());
    }
  }

  /** A byte-order mark begins a file or, in files joined with cat, a line. */
  private void dropMarks(Batch batch, int start) {
    byte[] text = batch.text;
    int end = batch.textLength;
    int unmoved = start;
    int dropped = 0;
    for (int at = start; (at = Bytes.indexOf(text, at, end, MARK_START)) < end; at++) {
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
    batch.textLength -= dropped;
  }

  private static int lineAt(Batch batch, int offset) {
    int line = 1;
    for (int at = 0; at < offset; at++) {
      line += batch.text[at] == '\n' ? 1 : 0;
    }
    return line;
  }
}
