package dev.brood.internal.bucket;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.brood.internal.file.ContainerReader;
import dev.brood.internal.file.ContainerWriter;
import dev.brood.internal.file.Fields;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/** A bucket table in a container: a section for its shape and stash, then its words in sections. */
public final class BucketCodec {
  private static final int SHAPE_BYTES = 32;
  private static final int SECTION_WORDS = 1 << 15;

  /** The table is allocated once this fraction of it has arrived, not on the shape's word. */
  private static final int PROOF_DIVISOR = 8;

  private BucketCodec() {}

  /** Writers wait meanwhile: a walk could carry an entry into a part that is already written. */
  public static void write(ContainerWriter out, BucketTable table) throws IOException {
    Shape shape = table.shape();
    ByteBuffer head = Fields.allocate(SHAPE_BYTES + Stash.CAPACITY * Long.BYTES);
    head.putLong(shape.buckets()).putInt(shape.bucketSize()).putInt(shape.fingerprintBits());
    head.putInt(shape.semiSorted() ? 1 : 0).putInt(shape.maxKicks()).putLong(shape.expectedKeys());
    ByteBuffer section = Fields.allocate(Math.min(SECTION_WORDS, shape.words()) * Long.BYTES);
    table.lock();
    try {
      for (long entry : table.stash.entries) {
        head.putLong(entry);
      }
      out.section(head);
      for (int from = 0; from < shape.words(); from += SECTION_WORDS) {
        int words = Math.min(SECTION_WORDS, shape.words() - from);
        section.clear().asLongBuffer().put(table.buckets.words, from, words);
        out.section(section.position(words * Long.BYTES));
      }
    } finally {
      table.unlock();
    }
  }

  public static BucketTable read(ContainerReader in) throws IOException {
    Fields head = in.fields();
    Shape shape = readShape(head);
    Stash stash = new Stash();
    for (int i = 0; i < Stash.CAPACITY; i++) {
      stash.entries[i] = head.readLong("a stash entry", 0, (shape.buckets() << 32) - 1);
    }
    head.end();
    Buckets buckets = Buckets.of(shape, readWords(in, shape));
    return new BucketTable(shape, buckets, stash, countEntries(shape, buckets));
  }

  private static Shape readShape(Fields in) throws IOException {
    long buckets = in.readLong("bucket count", 1, Shape.MAX_BUCKETS);
    int bucketSize = in.readInt("bucket size", 1, 8);
    int bits = in.readInt("fingerprint width", Shape.MIN_BITS, Shape.MAX_BITS);
    boolean semiSorted = in.readInt("semi-sorting", 0, 1) == 1;
    int maxKicks = in.readInt("kick limit", 0, Shape.MAX_KICKS);
    long expectedKeys = in.readLong("expected keys", 0, buckets * bucketSize);
    try {
      return new Shape(buckets, bucketSize, bits, semiSorted, maxKicks, expectedKeys);
    } catch (IllegalArgumentException e) {
      throw Fields.damaged(String.valueOf(e.getMessage()));
    }
  }

  private static long[] readWords(ContainerReader in, Shape shape) throws IOException {
    Deque<byte[]> early = new ArrayDeque<>();
    for (int from = 0; from <= shape.words() / PROOF_DIVISOR; from += SECTION_WORDS) {
      early.add(readSection(in, shape, from));
    }
    long[] words;
    try {
      words = BucketTable.allocate(shape);
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
    for (int from = 0; from < shape.words(); from += SECTION_WORDS) {
      byte[] bytes = early.isEmpty() ? readSection(in, shape, from) : early.remove();
      ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).asLongBuffer().get(words, from, bytes.length / 8);
    }
    return words;
  }

  private static byte[] readSection(ContainerReader in, Shape shape, int from) throws IOException {
    byte[] bytes = in.bytes();
    int expected = Math.min(SECTION_WORDS, shape.words() - from) * Long.BYTES;
    if (bytes.length != expected) {
      throw Fields.damaged("a section has " + bytes.length + " bytes of buckets, not " + expected);
    }
    return bytes;
  }

  private static long countEntries(Shape shape, Buckets buckets) throws IOException {
    long entries = 0;
    for (long bucket = 0; bucket < shape.buckets(); bucket++) {
      if (!buckets.isValid(bucket)) {
        throw Fields.damaged("bucket " + bucket + " holds impossible entries");
      }
      for (int slot = 0; slot < shape.bucketSize(); slot++) {
        entries += Long.signum(buckets.get(bucket, slot));
      }
    }
    return entries;
  }
}
