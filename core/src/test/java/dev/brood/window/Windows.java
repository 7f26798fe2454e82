package dev.brood.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.SlidingWindowFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.stream.LongStream;

/** Steps that the tests of sliding windows share. Ranges include their start and not their end. */
final class Windows {
  /** So low that no test meets a false positive, and answers can be compared exactly. */
  static final double EXACT = 1e-11;

  private Windows() {}

  /** A clock that the test sets. */
  static final class SetClock implements InstantSource {
    long millis;

    @Override
    public Instant instant() {
      return Instant.ofEpochMilli(millis);
    }
  }

  static SlidingWindowFilter.Builder seeded(double rate) {
    return SlidingWindowFilter.builder().seed(1).falsePositiveRate(rate);
  }

  /** Offers a range of numbers, and returns those that were stored. */
  static long[] offer(SlidingWindowFilter filter, long from, long to) {
    return LongStream.range(from, to).filter(filter::addIfAbsent).toArray();
  }

  static void assertForgot(SlidingWindowFilter filter, long from, long to) {
    assertThat(LongStream.range(from, to).filter(filter::mightContain).findFirst())
        .as("an expired key that was found")
        .isEmpty();
  }

  static byte[] bytesOf(SlidingWindowFilter filter) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    filter.writeTo(out);
    return out.toByteArray();
  }

  static SlidingWindowFilter reloaded(SlidingWindowFilter filter, InstantSource clock)
      throws IOException {
    return SlidingWindowFilter.readFrom(new ByteArrayInputStream(bytesOf(filter)), clock);
  }
}
