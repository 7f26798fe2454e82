package dev.brood.cli.input;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Plain lines and JSON Lines. {@link #read} only cuts the input at a line end, so that finding the
 * lines is left to {@link #parse}; every batch's text ends with LF.
 */
final class LineSource implements RecordSource {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final byte[] LINE_END = {'\n'};

  private final InputStream in;
  private final Blanks blanks;
  private final @Nullable JsonField field;
  private byte[] unfinishedLine = new byte[0];
  private boolean started;
  private boolean isOneLineWithCr;
  private boolean ended;

  LineSource(InputStream in, Blanks blanks, @Nullable JsonField field) {
    this.in = in;
    this.blanks = blanks;
    this.field = field;
  }

  @Override
  public boolean read(Batch batch) throws IOException {
    if (ended) {
      return false;
    }
    batch.appendText(unfinishedLine, unfinishedLine.length);
    while (batch.textLength <= MAX_RECORD_BYTES + 1) {
      int from = batch.textLength;
      batch.reserveText(Batch.TARGET_BYTES / 2);
      int read = in.read(batch.text, from, Math.min(Batch.TARGET_BYTES, batch.text.length - from));
      if (read < 0) {
        break;
      }
      batch.textLength += read;
      for (int end = batch.textLength; end > from; end--) {
        if (batch.text[end - 1] == '\n') {
          unfinishedLine = Arrays.copyOfRange(batch.text, end, batch.textLength);
          batch.textLength = end;
          watchForCr(batch);
          return true;
        }
      }
    }
    ended = true;
    if (batch.textLength > 0) {
      batch.appendText(LINE_END, 1);
      watchForCr(batch);
    }
    if (isOneLineWithCr) {
      throw new IOException("its lines end with CR alone; convert them with tr '\\r' '\\n'");
    }
    return batch.textLength > 0;
  }

  /**
   * Lines that end in CR would silently be one key, also once an editor has added a last LF. To
   * {@code dedup} any bytes are a line.
   */
  private void watchForCr(Batch batch) {
    isOneLineWithCr = false;
    int last = batch.textLength - 1;
    if (!started && blanks == Blanks.SKIP && nextLineFeed(batch.text, 0, last + 1) == last) {
      for (int i = 0; i < last - 1; i++) {
        isOneLineWithCr |= batch.text[i] == '\r' && batch.text[i + 1] != '\r';
      }
    }
    started = true;
  }

  @Override
  public void parse(Batch batch) throws IOException {
    byte[] text = batch.text;
    int length = batch.textLength;
    for (int start = 0; start < length; ) {
      if (blanks == Blanks.SKIP && isUtf8Mark(text, start)) {
        start += 3;
      }
      int lineFeed = nextLineFeed(text, start, length);
      int keyEnd = lineFeed > start && text[lineFeed - 1] == '\r' ? lineFeed - 1 : lineFeed;
      batch.lines++;
      if (keyEnd - start > MAX_RECORD_BYTES) {
        throw BadLineException.tooLong(batch.lines);
      }
      if (field != null) {
        addJson(field, batch, start, keyEnd, lineFeed + 1);
      } else if (blanks == Blanks.KEEP || !Blanks.isBlank(text, start, keyEnd)) {
        batch.addLine(start, lineFeed + 1, keyEnd - start);
      }
      start = lineFeed + 1;
    }
  }

  private void addJson(JsonField field, Batch batch, int start, int jsonEnd, int end)
      throws IOException {
    if (!Blanks.isBlank(batch.text, start, jsonEnd)) {
      byte[] key = field.read(batch.text, start, jsonEnd, batch.lines);
      if (Blanks.isBlank(key, 0, key.length)) {
        batch.addKeyless(end, blanks);
      } else {
        batch.addRecord(start, end, key);
      }
    } else if (blanks == Blanks.KEEP) {
      batch.addRecord(start, end, new byte[0]);
    }
  }

  /** Files joined with cat have one where each begins. The line's LF ends the test in time. */
  private static boolean isUtf8Mark(byte[] text, int at) {
    return text[at] == (byte) 0xEF && text[at + 1] == (byte) 0xBB && text[at + 2] == (byte) 0xBF;
  }

  /** Tests eight bytes at once: the lowest marked byte of {@code found} is the first LF. */
  private static int nextLineFeed(byte[] text, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(text, at) ^ (ONES * '\n');
      long found = (word - ONES) & ~word & (ONES << 7);
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (text[at] != '\n') {
      at++;
    }
    return at;
  }
}
