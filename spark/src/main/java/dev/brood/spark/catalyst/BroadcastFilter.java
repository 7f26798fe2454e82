package dev.brood.spark.catalyst;

import dev.brood.Filter;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Objects;
import org.apache.hadoop.io.Writable;
import org.apache.spark.SerializableWritable;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A small handle to a filter that each executor fetches and decodes once. The filter travels in a
 * {@link SerializableWritable}, as Spark streams that class under any serializer, even Kryo with
 * registration required.
 */
final class BroadcastFilter implements Serializable {
  private static final long serialVersionUID = 1;

  private final Broadcast<SerializableWritable<FilterWritable>> broadcast;
  private final long size;
  private byte @Nullable [] digest;

  /** Asking the broadcast takes a lock, which is too slow for every row. */
  private transient @Nullable Filter fetched;

  BroadcastFilter(SparkSession session, Filter filter) {
    FilterWritable writable = new FilterWritable();
    writable.filter = filter;
    size = filter.size();
    broadcast =
        JavaSparkContext.fromSparkContext(session.sparkContext())
            .broadcast(new SerializableWritable<>(writable));
  }

  Filter get() {
    if (fetched == null) {
      fetched = Objects.requireNonNull(broadcast.value().value().filter);
    }
    return fetched;
  }

  /**
   * Handles are equal if their filters' bytes are. Spark must see that two calls are the same, as
   * when one is selected and the other is grouped by.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof BroadcastFilter that
            && size == that.size
            && Arrays.equals(digest(), that.digest()));
  }

  @Override
  public int hashCode() {
    return Long.hashCode(size);
  }

  private synchronized byte[] digest() {
    if (digest == null) {
      try {
        MessageDigest sha = MessageDigest.getInstance("SHA-256");
        get().writeTo(new DigestOutputStream(OutputStream.nullOutputStream(), sha));
        digest = sha.digest();
      } catch (IOException | NoSuchAlgorithmException e) {
        throw new AssertionError(e);
      }
    }
    return digest;
  }

  /** Its wrapper always hands it an object stream. */
  private static final class FilterWritable implements Writable {
    private @Nullable Filter filter;

    @Override
    public void write(DataOutput out) throws IOException {
      Objects.requireNonNull(filter).writeTo((OutputStream) out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      filter = Filter.readFrom((InputStream) in);
    }
  }
}
