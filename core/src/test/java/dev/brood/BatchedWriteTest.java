package dev.brood;

import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.seeded;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A batched write must do just what single calls in order would. */
class BatchedWriteTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @CsvSource({"0, 0.001", "100, 0.1", "8000, 0.01", "8000, 1e-12"})
  void addsAndRemovesGiveTheAnswersAndBytesOfSingleCalls(int estimate, double rate)
      throws IOException {
    CuckooFilter batched = seeded(rate).expectedKeys(estimate).build();
    CuckooFilter single = batched.emptyCopy();
    for (int round = 0; round < 40; round++) {
      long[] keys = random.longs(random.nextInt(1 << random.nextInt(13)), 0, 8_000).toArray();
      boolean[] answers = new boolean[keys.length];
      if (round % 3 == 2) {
        assertSame(batched.removeEach(keys, answers), answers, keys, single::remove);
      } else {
        assertSame(batched.addIfAbsentEach(keys, answers), answers, keys, single::addIfAbsent);
      }
    }

    assertThat(bytesOf(batched)).isEqualTo(bytesOf(single));
  }

  /** The shorter windows forget keys in the middle of a block. */
  @ParameterizedTest
  @ValueSource(ints = {1, 30, 3_000, 0})
  void aWindowGivesTheAnswersOfSingleCalls(int length) {
    for (boolean renews : new boolean[] {false, true}) {
      SlidingWindowFilter.Builder builder =
          SlidingWindowFilter.builder().seed(1).falsePositiveRate(0.01);
      builder = length > 0 ? builder.window(length) : builder.window(Duration.ofDays(1));
      builder = renews ? builder.renewOnSighting() : builder;
      SlidingWindowFilter batched = builder.build();
      SlidingWindowFilter single = builder.build();
      for (int round = 0; round < 20; round++) {
        long[] keys = random.longs(random.nextInt(2_000), 0, 3L * length + 50).toArray();
        boolean[] answers = new boolean[keys.length];

        assertSame(batched.addIfAbsentEach(keys, answers), answers, keys, single::addIfAbsent);
        assertSame(batched.mightContainEach(keys, answers), answers, keys, single::mightContain);
      }
    }
  }

  @Test
  void textsAndTheirBytesAreTheSameKeys() {
    CuckooFilter filter = seeded(1e-9).build();
    String[] texts = {"a", "é", "a"};
    byte[][] bytes = Arrays.stream(texts).map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    boolean[] answers = new boolean[3];

    assertThat(filter.addIfAbsentEach(texts, answers)).isEqualTo(2);
    assertThat(filter.addIfAbsentEach(bytes, answers)).isZero();
    assertThat(filter.removeEach(bytes, answers)).isEqualTo(2);
    assertThat(answers).containsExactly(true, true, false);
    assertThat(filter.removeEach(texts, answers)).isZero();
  }

  @Test
  void afterARefusalTheAnswersSayWhichKeysWereStored() {
    CuckooFilter filter = seeded(1e-9).expectedKeys(700).fixedSize().build();
    filter.add(800);
    boolean[] stored = new boolean[3_000];
    Arrays.fill(stored, true);

    assertThatExceptionOfType(FilterFullException.class)
        .isThrownBy(() -> filter.addIfAbsentEach(LongStream.range(0, 3_000).toArray(), stored));

    assertThat(IntStream.range(0, 3_000).filter(i -> stored[i] != (i < 699))).isEmpty();
    assertFinds(filter, 0, 699);
  }

  private static void assertSame(int count, boolean[] answers, long[] keys, LongPredicate single) {
    assertThat(IntStream.range(0, keys.length).filter(i -> single.test(keys[i]) != answers[i]))
        .isEmpty();
    assertThat(IntStream.range(0, keys.length).filter(i -> answers[i]).count()).isEqualTo(count);
  }
}
