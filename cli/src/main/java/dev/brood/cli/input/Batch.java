package dev.brood.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.brood.KeyHasher;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive records of one input, with their keys. A thread reuses one batch for a whole run.
 *
 * <p>Each record is a range of {@code text} that includes its line end. Its key is a range of
 * {@link #keyBytes}, which for plain lines is the same array, so nothing is copied.
 */
public final class Batch {
  /** Small enough to stay in a core's cache from the read to the write. */
  static final int TARGET_BYTES = 256 << 10;

  byte[] text = new byte[TARGET_BYTES];
  int textLength;
  int[] starts = new int[0];
  int[] ends = new int[0];
  byte @Nullable [] header;
  int lines;
  int emptyKeys;

  /** If not 0, the text up to here that is in no record is keyless records, to be printed. */
  int keylessEnd;

  private int size;
  private int[] keyStarts = new int[0];
  private int[] keyLengths = new int[0];
  private byte[] fields = new byte[0];
  private int fieldsLength;
  private boolean keysInText = true;
  private long[] hashes = new long[0];
  private boolean[] selected = new boolean[0];

  Batch() {}

  /** The number of records. */
  public int size() {
    return size;
  }

  public byte[] keyBytes() {
    return keysInText ? text : fields;
  }

  public int keyStart(int record) {
    return keyStarts[record];
  }

  public int keyLength(int record) {
    return keyLengths[record];
  }

  /** A key for a message. */
  public String keyText(int record) {
    int shown = Math.min(keyLengths[record], 200);
    return new String(keyBytes(), keyStarts[record], shown, UTF_8)
        + (shown < keyLengths[record] ? "..." : "");
  }

  /** Room for two hashes a record, which one step fills for the next. */
  public long[] hashes() {
    return hashes;
  }

  /** Puts the hash of record {@code i}'s key in {@code hashes()[i]}. */
  public void hashKeys(KeyHasher hasher) {
    byte[] keys = keyBytes();
    for (int i = 0; i < size; i++) {
      hashes[i] = hasher.hash(keys, keyStarts[i], keyLengths[i]);
    }
  }

  /** A flag for each record, which a step fills for {@link RecordPrinter}. */
  public boolean[] selected() {
    return selected;
  }

  void clear() {
    textLength = 0;
    fieldsLength = 0;
    size = 0;
    lines = 0;
    emptyKeys = 0;
    keylessEnd = 0;
    header = null;
    keysInText = true;
  }

  void reserveText(int bytes) {
    text = withRoom(text, textLength + bytes);
  }

  void appendText(byte[] bytes, int length) {
    reserveText(length);
    System.arraycopy(bytes, 0, text, textLength, length);
    textLength += length;
  }

  /** Adds a record whose key is its own first bytes. */
  void addLine(int start, int end, int keyLength) {
    add(start, end, start, keyLength);
  }

  /** Adds a record whose key was decoded from it. */
  void addRecord(int start, int end, byte[] key) {
    keysInText = false;
    fields = withRoom(fields, fieldsLength + key.length);
    System.arraycopy(key, 0, fields, fieldsLength, key.length);
    add(start, end, fieldsLength, key.length);
    fieldsLength += key.length;
  }

  /** Counts a record whose key field is empty, which no step but the printer sees. */
  void addKeyless(int end, Blanks blanks) {
    emptyKeys++;
    if (blanks == Blanks.KEEP) {
      keylessEnd = end;
    }
  }

  private void add(int start, int end, int keyStart, int keyLength) {
    if (size == starts.length) {
      grow(Math.max(1024, 2 * size));
    }
    starts[size] = start;
    ends[size] = end;
    keyStarts[size] = keyStart;
    keyLengths[size++] = keyLength;
  }

  private void grow(int records) {
    starts = Arrays.copyOf(starts, records);
    ends = Arrays.copyOf(ends, records);
    keyStarts = Arrays.copyOf(keyStarts, records);
    keyLengths = Arrays.copyOf(keyLengths, records);
    hashes = new long[2 * records];
    selected = new boolean[records];
  }

  private static byte[] withRoom(byte[] bytes, int length) {
    return length <= bytes.length ? bytes : Arrays.copyOf(bytes, length + length / 2);
  }
}
