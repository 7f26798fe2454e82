package dev.brood.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.CuckooFilter;
import dev.brood.Filter;
import dev.brood.ReadableFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.stream.LongStream;

/** Steps that many tests of filters share. Ranges of keys include their start and not their end. */
public final class Filters {
  private Filters() {}

  /** A builder with a fixed seed, so that a test does the same on every run. */
  public static CuckooFilter.Builder seeded(double rate) {
    return CuckooFilter.builder().seed(1).falsePositiveRate(rate);
  }

  /** Adds a range of numbers one by one. */
  public static <F extends Filter> F fill(F filter, long from, long to) {
    for (long key = from; key < to; key++) {
      filter.add(key);
    }
    return filter;
  }

  /** Removes a range of numbers, each of which must be there. */
  public static void drain(Filter filter, long from, long to) {
    assertThat(LongStream.range(from, to).filter(key -> !filter.remove(key)).findFirst())
        .as("a stored key that could not be removed")
        .isEmpty();
  }

  public static void assertFinds(ReadableFilter filter, long from, long to) {
    assertThat(LongStream.range(from, to).filter(key -> !filter.mightContain(key)).findFirst())
        .as("a stored key that was missed")
        .isEmpty();
  }

  public static void assertEmpty(ReadableFilter filter) {
    assertThat(filter.size()).isZero();
    assertThat(filter.expectedFalsePositiveRate()).isZero();
    assertThat(LongStream.range(0, 10_000).filter(filter::mightContain)).isEmpty();
  }

  public static byte[] bytesOf(Filter filter) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    filter.writeTo(out);
    return out.toByteArray();
  }

  public static CuckooFilter read(byte[] bytes) throws IOException {
    return CuckooFilter.readFrom(new ByteArrayInputStream(bytes));
  }

  public static byte[] serialize(Object object) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    }
    return bytes.toByteArray();
  }

  public static Object deserialize(byte[] bytes) throws IOException, ClassNotFoundException {
    return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
  }
}
