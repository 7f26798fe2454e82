package dev.brood;

import static dev.brood.testing.Filters.assertEmpty;
import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.seeded;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchTest {
  @ParameterizedTest
  @CsvSource({
    "0, 10, 0.01",
    "1, 10, 0.01",
    "511, 600, 0.01",
    "513, 600, 1e-12",
    "20000, 100, 0.01",
    "20000, 20000, 0.5",
    "20000, 20000, 1e-7",
    "600000, 600000, 0.003"
  })
  void batchesAnswerAsSingleCallsDo(int count, int estimate, double rate) {
    CuckooFilter filter = seeded(rate).expectedKeys(estimate).build();
    filter.addAll(LongStream.range(0, count).toArray());
    assertFinds(filter, 0, count);
    assertThat(filter.size()).isEqualTo(count);

    long[] keys = new SplittableRandom(1).longs(count, 0, 2L * count + 1).toArray();
    boolean[] answers = new boolean[count];
    int found = filter.mightContainEach(keys, answers);

    assertThat(IntStream.range(0, count).filter(i -> answers[i] != filter.mightContain(keys[i])))
        .isEmpty();
    assertThat(found).isEqualTo(LongStream.of(keys).filter(filter::mightContain).count());
  }

  /** A batch with fewer keys than there are shards opens only the shards of its keys. */
  @ParameterizedTest
  @ValueSource(doubles = {0.001, 0.003, 1e-9})
  void aShortBatchFindsItsKeysInAMappedFilterThatIsPartlyOpened(double rate) throws IOException {
    byte[] file = bytesOf(fill(seeded(rate).expectedKeys(4_000_000).build(), 0, 160));
    for (int from = 0; from < 160; from += 8) {
      MappedCuckooFilter mapped = CuckooFilter.wrap(ByteBuffer.wrap(file));
      long[] keys = LongStream.range(from, from + 8).toArray();

      assertThat(mapped.mightContainEach(keys, new boolean[8])).isEqualTo(8);
      assertThat(mapped.mightContainEach(keys, new boolean[8])).isEqualTo(8);
    }
  }

  /** Few keys, many keys and a grown filter each take a path of their own. */
  @ParameterizedTest
  @CsvSource({"1000, 5", "1000, 2000", "10, 2000", "600000, 9"})
  void aReusedArrayKeepsNoOldAnswer(int estimate, int count) {
    CuckooFilter filter = fill(seeded(1e-6).expectedKeys(estimate).build(), 0, 1_000);
    boolean[] answers = new boolean[count];
    Arrays.fill(answers, true);

    assertThat(filter.mightContainEach(LongStream.range(-3, count - 3).toArray(), answers))
        .isEqualTo(Math.min(1_000, count - 3));
    assertThat(answers).startsWith(false, false, false, true);
  }

  @Test
  void aBatchOfRepeatsJoinsTheFirstCopiesInAnOlderTier() {
    CuckooFilter filter = fill(seeded(1e-6).expectedKeys(20_000).build(), 0, 21_000);
    double rate = filter.expectedFalsePositiveRate();

    filter.addAll(LongStream.range(0, 21_000).toArray());

    assertThat(filter.size()).isEqualTo(42_000);
    assertThat(filter.expectedFalsePositiveRate()).isEqualTo(rate);
  }

  @Test
  void aBucketFilterChecksTheRangeBeforeItAnswers() {
    Filter filter = BucketCuckooFilter.builder().buckets(8).build();
    boolean[] answers = {true, true, true};

    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> filter.mightContainEachHash(new long[2], 0, 3, answers, 0));
    assertThat(answers).containsOnly(true);
  }

  @Test
  void textAndByteBatchesAreTheSameKeys() {
    String[] texts = IntStream.range(0, 1_500).mapToObj(i -> "clé " + i).toArray(String[]::new);
    byte[][] bytes = Stream.of(texts).map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    CuckooFilter filter = seeded(1e-9).build();
    filter.addAll(Arrays.copyOfRange(texts, 0, 600));
    filter.addAll(Arrays.copyOfRange(bytes, 600, 1_200));

    boolean[] expected = new boolean[1_500];
    Arrays.fill(expected, 0, 1_200, true);
    boolean[] forTexts = new boolean[1_500];
    boolean[] forBytes = new boolean[1_500];
    assertThat(filter.mightContainEach(texts, forTexts)).isEqualTo(1_200);
    assertThat(filter.mightContainEach(bytes, forBytes)).isEqualTo(1_200);
    assertThat(forTexts).isEqualTo(expected).isEqualTo(forBytes);
  }

  @Test
  void aRangeOfHashesTouchesOnlyItsAnswersAndLeavesTheHashes() {
    CuckooFilter filter = seeded(1e-6).expectedKeys(1_000).build();
    long[] hashes = new SplittableRandom(1).longs(1_000).toArray();
    long[] original = hashes.clone();
    filter.addAllHashes(hashes, 100, 700);
    boolean[] answers = new boolean[1_000];
    Arrays.fill(answers, 905, 1_000, true);
    boolean[] expected = answers.clone();
    Arrays.fill(expected, 55, 755, true);

    assertThat(filter.mightContainEachHash(hashes, 50, 900, answers, 5)).isEqualTo(700);
    assertThat(answers).isEqualTo(expected);
    assertThat(hashes).isEqualTo(original);
  }

  @ParameterizedTest
  @ValueSource(ints = {600_000, 450_000, 1_000})
  void aSeedFixesTheBytesOfAParallelBuild(int estimate) throws IOException {
    long[] keys = LongStream.range(0, 600_000).toArray();
    CuckooFilter first = seeded(0.001).expectedKeys(estimate).build();
    CuckooFilter second = first.emptyCopy();
    first.addAll(keys);
    second.addAll(keys);

    assertThat(bytesOf(first)).isEqualTo(bytesOf(second));
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 600_000})
  void aBatchThatDoesNotFitStoresNothing(int capacity) {
    CuckooFilter filter = fill(seeded(1e-6).expectedKeys(capacity).fixedSize().build(), 0, 5);

    assertThatExceptionOfType(FilterFullException.class)
        .isThrownBy(() -> filter.addAll(LongStream.range(0, capacity + 100).toArray()));

    assertThat(filter.size()).isEqualTo(5);
    assertFinds(filter, 0, 5);
    filter.addAll(LongStream.range(5, capacity).toArray());
    assertFinds(filter, 0, capacity);
  }

  @ParameterizedTest
  @CsvSource({"0, 30000", "1000, 500", "1000, 5000", "30000, 10"})
  void aRefusedBatchGivesBackTheMemoryThatItGrew(int estimate, int keys) {
    CuckooFilter filter =
        fill(seeded(0.001).expectedKeys(estimate).maximumBytes(200_000).build(), 0, keys);
    long before = filter.sizeInBytes();

    assertThatExceptionOfType(FilterFullException.class)
        .isThrownBy(() -> filter.addAll(LongStream.range(0, 200_000).toArray()));

    assertThat(filter.sizeInBytes()).isBetween(before * 3 / 4, before);
    assertThat(filter.size()).isEqualTo(keys);
    assertFinds(filter, 0, keys);
  }

  /** The first shards have the shorter fingerprints, so they must get no more than their share. */
  @Test
  void aBatchThatOverflowsATierFillsItsShardsEvenly() {
    CuckooFilter part = seeded(0.0012).expectedKeys(1_500_000).parts(100).build();

    part.addAll(LongStream.range(0, 100_000).toArray());

    assertThat(part.expectedFalsePositiveRate()).isLessThanOrEqualTo(part.falsePositiveRate());
  }

  @Test
  void badArgumentsAreRefusedBeforeAnythingHappens() {
    CuckooFilter filter = seeded(0.01).build();
    long[] three = new long[3];

    assertThatNullPointerException().isThrownBy(() -> filter.addAll(new String[] {"a", null}));
    assertThatNullPointerException().isThrownBy(() -> filter.addAll(new byte[][] {{1}, null}));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> filter.addAllHashes(three, 1, 3));
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> filter.mightContainEachHash(three, 0, -1, new boolean[3], 0));
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> filter.mightContainEachHash(three, 0, 0, new boolean[3], 4));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> filter.mightContainEach(three, new boolean[2]))
        .withMessageContaining("only 2 answers");
    assertEmpty(filter);
  }
}
