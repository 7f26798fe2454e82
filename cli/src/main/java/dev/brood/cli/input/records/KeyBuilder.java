package dev.brood.cli.input.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.brood.KeyEncoder;
import dev.brood.cli.input.text.BadLineException;
import dev.brood.cli.input.text.ByteSearch;
import dev.brood.cli.input.text.Encoding;
import dev.brood.cli.input.text.TextBuffer;
import java.util.Arrays;

/** Adds one batch's records, making each key from parts that are ranges of the batch's text. */
public final class KeyBuilder {
  private static final int MISSING = -1;

  private final Batch batch;
  private final TextBuffer text;
  private final KeyFormat format;
  private final byte[][] nulls;
  private int[] starts;
  private int[] lengths;

  public KeyBuilder(Batch batch, KeyFormat format) {
    this.batch = batch;
    this.format = format;
    text = batch.text;
    nulls = format.nulls().toArray(new byte[0][]);
    starts = new int[format.parts().size()];
    lengths = new int[starts.length];
    clear();
  }

  /** Begins a record. */
  public void clear() {
    Arrays.fill(starts, MISSING);
  }

  /** In a whole row each cell is a part, so there may be any number. */
  public void set(int part, int start, int length) {
    if (part == starts.length) {
      starts = Arrays.copyOf(starts, 2 * part + 1);
      lengths = Arrays.copyOf(lengths, starts.length);
      Arrays.fill(starts, part, starts.length, MISSING);
    }
    starts[part] = start;
    lengths[part] = length;
  }

  public String text(int part) {
    return starts[part] == MISSING
        ? ""
        : new String(text.bytes, starts[part], lengths[part], UTF_8);
  }

  /** Adds a record, and tells whether it has a key, which it does if any part has a value. */
  public boolean addRecord(int start, int end) {
    boolean hasValue = false;
    for (int part = 0; part < starts.length; part++) {
      batch.partsFound |= starts[part] == MISSING ? 0 : 1L << part;
      if (starts[part] == MISSING || isNull(starts[part], starts[part] + lengths[part])) {
        set(part, 0, 0);
      } else {
        hasValue = true;
      }
    }
    if (hasValue) {
      addParts(start, end, starts.length);
    } else {
      batch.keyless++;
      batch.addExtra(start, end);
    }
    return hasValue;
  }

  /** Adds a record whose key is what {@link KeyEncoder#fields} makes of its first parts. */
  public void addParts(int start, int end, int count) {
    if (count == 1) {
      batch.add(start, end, starts[0], lengths[0]);
      return;
    }
    byte[][] parts = new byte[count][];
    for (int part = 0; part < count; part++) {
      parts[part] =
          format.rules().isExact()
              ? Arrays.copyOfRange(text.bytes, starts[part], starts[part] + lengths[part])
              : format.rules().apply(text.bytes, starts[part], lengths[part]);
    }
    byte[] key = KeyEncoder.join(parts);
    batch.add(start, end, text.length, key.length);
    text.append(key);
  }

  public void addBlank(int start, int end, int keyLength) {
    if (format.blanks() == Blanks.KEEP) {
      batch.blanks++;
      batch.add(start, end, start, keyLength);
    }
  }

  /** Stops at a record that cannot be parsed, unless {@code --bad-lines} passes it. */
  public void reject(int start, int end, BadLineException why) throws BadLineException {
    if (format.badLines() == BadLines.STOP) {
      throw why;
    }
    batch.bad++;
    if (format.badLines() == BadLines.KEEP) {
      batch.addExtra(start, end);
    }
  }

  public void requireTextParts(int line) throws BadLineException {
    for (int part = 0; !text.isAscii && part < starts.length; part++) {
      if (starts[part] != MISSING) {
        requireText(starts[part], starts[part] + lengths[part], line);
      }
    }
  }

  public void requireText(int from, int to, int line) throws BadLineException {
    if (text.isAscii || (!format.mustBeText() && !text.hasBadNul)) {
      return;
    }
    int first = ByteSearch.afterAsciiText(text.bytes, from, to);
    if ((text.hasBadNul && ByteSearch.indexOf(text.bytes, first, to, 0) < to)
        || (format.mustBeText() && !Utf8.isWellFormed(text.bytes, first, to - first))) {
      throw new BadLineException(line, "not valid UTF-8; " + Encoding.ADVICE);
    }
  }

  private boolean isNull(int from, int to) {
    int start = ByteSearch.afterBlanks(text.bytes, from, to);
    for (byte[] spelling : nulls) {
      if (to - start == spelling.length
          && Arrays.equals(text.bytes, start, to, spelling, 0, spelling.length)) {
        return true;
      }
    }
    return ByteSearch.isWhiteSpace(text.bytes, start, to);
  }
}
