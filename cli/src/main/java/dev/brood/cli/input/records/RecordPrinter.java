package dev.brood.cli.input.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.io.OutputStream;

/**
 * An ordered step that prints each batch's {@linkplain Batch#selected selected} records and its
 * extras at once, under their table's header. It overwrites the batch's text, so it comes last.
 */
public final class RecordPrinter implements BatchStep {
  private final OutputStream out;
  private long lastHeader;
  private long printed;

  public RecordPrinter(OutputStream out) {
    this(out, 0);
  }

  /** Goes on below what another printer wrote, given its {@link #lastHeader}. */
  public RecordPrinter(OutputStream out, long lastHeader) {
    this.out = out;
    this.lastHeader = lastHeader;
  }

  /** The number of selected records that were printed. */
  public long printed() {
    return printed;
  }

  /** A hash of the header that the next record would stand under, or 0 if there is none. */
  public long lastHeader() {
    return lastHeader;
  }

  @Override
  public void accept(Batch batch) throws IOException {
    if (batch.header != null) {
      printIfNew(batch.header);
    }
    byte[] text = batch.text.bytes;
    boolean[] selected = batch.selected();
    int length = 0;
    int count = 0;
    int[] extras = batch.extraBounds;
    int next = 0;
    int end = 2 * batch.extras;
    for (int i = 0; i < batch.size(); i++) {
      for (; next < end && extras[next] < batch.starts[i]; next += 2) {
        length = move(text, extras[next], extras[next + 1], length);
      }
      if (selected[i]) {
        length = move(text, batch.starts[i], batch.ends[i], length);
        count++;
      }
    }
    for (; next < end; next += 2) {
      length = move(text, extras[next], extras[next + 1], length);
    }
    out.write(text, 0, length);
    printed += count;
  }

  private static int move(byte[] text, int from, int to, int destination) {
    System.arraycopy(text, from, text, destination, to - from);
    return destination + to - from;
  }

  private void printIfNew(byte[] header) throws IOException {
    int length = new String(header, ISO_8859_1).stripTrailing().length();
    long hash = Hashing.xxh3_64().hashBytesToLong(header, 0, length);
    if (hash != lastHeader) {
      out.write(header);
      lastHeader = hash;
    }
  }
}
