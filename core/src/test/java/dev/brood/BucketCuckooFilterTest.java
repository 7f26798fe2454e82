package dev.brood;

import static dev.brood.testing.Filters.assertEmpty;
import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.drain;
import static dev.brood.testing.Filters.fill;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.brood.testing.Rates;
import dev.brood.testing.Threads;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BucketCuckooFilterTest {
  private static BucketCuckooFilter.Builder seeded() {
    return BucketCuckooFilter.builder().seed(1);
  }

  @Test
  void worksAsTheManualShows() {
    // snippet-start: use
    BucketCuckooFilter chosen =
        BucketCuckooFilter.builder().buckets(1 << 16).bucketSize(4).fingerprintBits(12).build();
    BucketCuckooFilter sized =
        BucketCuckooFilter.builder().expectedKeys(100_000).semiSorted().build();

    boolean stored = chosen.tryAdd("alice"); // false if there is no room
    sized.add("alice"); // throws FilterFullException instead
    // snippet-end: use
    assertThat(stored && chosen.mightContain("alice") && sized.mightContain("alice")).isTrue();
    assertThat(sized.fingerprintBits()).isEqualTo(13);
  }

  @Test
  void noKeyIsLostAfterARefusedInsert() {
    BucketCuckooFilter filter = seeded().expectedKeys(10_000).build();
    long full = 0;
    while (filter.tryAdd(full)) {
      full++;
    }
    long accepted = 0;
    for (long key = full + 1; key <= full + 1000; key++) {
      accepted += filter.tryAdd(key) ? 1 : 0;
    }
    assertFinds(filter, 0, full);
    assertThat(filter.size()).isEqualTo(full + accepted).isGreaterThan(10_000);
    assertThat(filter.stats().refusedAdds()).isEqualTo(1001 - accepted);
    assertThatThrownBy(() -> fill(filter, 20_000, 21_000))
        .isInstanceOf(FilterFullException.class)
        .hasMessageContaining("no room within 2000 kicks");
    drain(filter, 0, 2000);
    assertFinds(fill(filter, 30_000, 31_000), 30_000, 31_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 8})
  void theExpectedKeysFitForEverySmallCount(int bucketSize) {
    for (int keys = 1; keys <= 1200; keys++) {
      BucketCuckooFilter.Builder builder =
          seeded().seed(keys).expectedKeys(keys).bucketSize(bucketSize);
      builder.falsePositiveRate(keys % 2 == 0 ? 0.5 : 0.001);
      BucketCuckooFilter filter = fill(builder.build(), 0, keys);
      assertFinds(filter, 0, keys);
      drain(filter, 0, keys);
      assertThat(filter.size()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 8})
  void theExpectedKeysFitAtTheRateWhateverTheKickLimit(int bucketSize) {
    for (int kicks : new int[] {150, 500, 2000}) {
      BucketCuckooFilter.Builder builder =
          seeded().expectedKeys(200_000).bucketSize(bucketSize).maxKicks(kicks);
      BucketCuckooFilter filter = fill(builder.falsePositiveRate(0.01).build(), 0, 200_000);
      assertThat(filter.sizeInBytes()).isEqualTo(builder.sizeInBytes());
      assertThat(filter.falsePositiveRate()).isLessThanOrEqualTo(0.01);
      assertThat(filter.stats().longestKicks()).isLessThanOrEqualTo(kicks);
      Rates.assertNear(
          Rates.falsePositives(filter::mightContain, 300_000),
          300_000,
          filter.expectedFalsePositiveRate());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5, 7, 9})
  void theExpectedKeysFitAGivenShortFingerprint(int bits) {
    for (int bucketSize : new int[] {4, 8}) {
      BucketCuckooFilter.Builder builder =
          seeded().expectedKeys(10_000).bucketSize(bucketSize).fingerprintBits(bits);
      assertFinds(fill(builder.build(), 0, 10_000), 0, 10_000);
      assertFinds(fill(builder.powerOfTwo().build(), 0, 10_000), 0, 10_000);
    }
  }

  @Test
  void aPromisedKeyThatNoWalkCanPlaceIsStillStored() throws IOException {
    BucketCuckooFilter filter = seeded().expectedKeys(40).bucketSize(1).fingerprintBits(32).build();
    // Small hashes all start in bucket 0. Those that a bare table refuses share the other one too.
    long[] crowd = new long[20];
    for (int found = 0, hash = 1; found < crowd.length; hash++) {
      BucketCuckooFilter bare =
          seeded().buckets(filter.buckets()).bucketSize(1).fingerprintBits(32).build();
      bare.addHash(7_000_000);
      bare.addHash(7_000_000);
      if (!bare.tryAddHash(hash)) {
        crowd[found++] = hash;
      }
    }
    for (long hash : crowd) {
      filter.addHash(hash);
    }
    Filter loaded = Filter.readFrom(new ByteArrayInputStream(bytesOf(filter.copy())));
    assertThat(loaded.size()).isEqualTo(crowd.length);
    for (long hash : crowd) {
      assertThat(loaded.addIfAbsentHash(hash)).isFalse();
      assertThat(loaded.countHash(hash)).isOne();
      assertThat(loaded.removeHash(hash)).isTrue();
      assertThat(loaded.mightContainHash(hash)).isFalse();
    }
    filter.clear();
    assertThat(bytesOf(filter)).isEqualTo(bytesOf(loaded));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 8})
  void aKeyHasAsManyCopiesAsItsBucketsHaveSlots(int bucketSize) {
    for (BucketCuckooFilter.Builder builder :
        new BucketCuckooFilter.Builder[] {
          seeded().buckets(64), seeded().buckets(6), seeded().expectedKeys(1000)
        }) {
      BucketCuckooFilter filter = builder.bucketSize(bucketSize).build();
      for (int copy = 0; copy < 2 * bucketSize; copy++) {
        filter.add("again");
      }
      assertThatThrownBy(() -> filter.add("again"))
          .isInstanceOf(FilterFullException.class)
          .hasMessageContaining("another copy");
      assertThat(filter.count("again")).isEqualTo(2L * bucketSize).isEqualTo(filter.size());
    }
  }

  @Test
  void theSameSeedGivesTheSameBytes() throws IOException {
    BucketCuckooFilter.Builder builder = seeded().buckets(1000);
    byte[] first = bytesOf(fill(builder.build(), 0, 3800));
    assertThat(bytesOf(fill(builder.build(), 0, 3800))).isEqualTo(first);
    assertThat(bytesOf(fill(builder.seed(2).build(), 0, 3800))).isNotEqualTo(first);
  }

  @Test
  void slotsArePackedAndSemiSortingSavesABitOfEach() {
    long plain = seeded().buckets(1 << 20).fingerprintBits(13).sizeInBytes();
    assertThat(plain - (4 << 20) * 13 / 8).isBetween(0L, 2500L);
    assertThat(seeded().buckets(1 << 20).fingerprintBits(13).semiSorted().sizeInBytes())
        .isEqualTo(plain - (4 << 20) / 8);
  }

  @Test
  void aTenthMoreKeysTakeATenthMoreMemory() {
    double bytes = (double) seeded().expectedKeys(1_000_000).sizeInBytes();
    assertThat(seeded().expectedKeys(1_100_000).sizeInBytes() / bytes).isCloseTo(1.1, within(0.01));
  }

  @Test
  void aTablePastTwoToThe31BitsFindsEveryKey() {
    BucketCuckooFilter filter = seeded().buckets(50_000_001).fingerprintBits(12).build();
    assertThat(filter.sizeInBytes() * 8).isGreaterThan(1L << 31);
    assertFinds(fill(filter, 0, 200_000), 0, 200_000);
    drain(filter, 0, 200_000);
    assertEmpty(filter);
  }

  @Test
  void statisticsDescribeTheFill() {
    BucketCuckooFilter filter = fill(seeded().expectedKeys(100_000).build(), 0, 100_000);
    assertThat(filter.remove("never added")).isFalse();
    FilterStats stats = filter.stats();
    assertThat(stats.occupancy()).isCloseTo(0.95, within(0.001));
    assertThat(stats.estimateUsed()).isOne();
    assertThat(stats.missedRemoves()).isOne();
    assertThat(stats.meanKicks()).isBetween(0.5, 1.5);
    assertThat(stats.p99Kicks()).isBetween(10, 40).isLessThan(stats.longestKicks());
  }

  @Test
  void refusesWhatItCannotHonourAndSaysWhy() {
    assertRefused(BucketCuckooFilterTest::seeded, "either buckets or expectedKeys");
    assertRefused(() -> seeded().buckets(8).expectedKeys(8), "not both");
    assertRefused(() -> seeded().buckets(8).powerOfTwo(), "needs expectedKeys");
    assertRefused(() -> seeded().bucketSize(3), "1, 2, 4 or 8");
    assertRefused(() -> seeded().fingerprintBits(33), "from 2 to 32");
    assertRefused(() -> seeded().maxKicks(-1), "from 0 to 100000");
    assertRefused(() -> seeded().buckets(8).bucketSize(2).semiSorted(), "buckets of 4");
    assertRefused(() -> seeded().buckets(8).fingerprintBits(3).semiSorted(), "at least 4 bits");
    assertRefused(() -> seeded().buckets(8).fingerprintBits(8).falsePositiveRate(1e-3), "0.031");
    assertRefused(() -> seeded().expectedKeys(100_000).falsePositiveRate(1e-10), "below 1.9e-09");
    assertRefused(() -> seeded().expectedKeys(1000).maxKicks(1), "too low");
    assertRefused(() -> seeded().expectedKeys(1 << 20).bucketSize(1).fingerprintBits(8), "short");
    assertRefused(() -> seeded().expectedKeys(Long.MAX_VALUE), "at most 2,147,483,648 buckets");
    assertRefused(() -> seeded().buckets(1L << 31).fingerprintBits(32), "34,359,738,368 bytes");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void neitherLookupsNorSavesMissAKeyThatIsBeingMoved(boolean semiSorted) {
    BucketCuckooFilter.Builder builder = seeded().buckets(70).fingerprintBits(19).maxKicks(30);
    BucketCuckooFilter filter = fill((semiSorted ? builder.semiSorted() : builder).build(), 0, 240);
    Threads.run(
        2,
        writer -> {
          boolean[] stored = new boolean[30];
          for (int step = 0; step < 150_000; step++) {
            long key = 1000 + 2L * step + writer;
            if (stored[step % 30]) {
              assertThat(filter.remove(key - 60)).isTrue();
            }
            stored[step % 30] = filter.tryAdd(key);
          }
        },
        () -> assertFinds(filter, 0, 240),
        () -> assertFinds(Filter.readFrom(new ByteArrayInputStream(bytesOf(filter))), 0, 240));
    assertThat(filter.stats().refusedAdds()).as("walks that were undone").isPositive();
  }

  @Test
  void threadsRacingToAddAKeyStoreItOnce() {
    BucketCuckooFilter filter = seeded().expectedKeys(50_000).fingerprintBits(32).build();
    LongAdder stored = new LongAdder();
    Threads.run(
        8,
        thread -> {
          for (long key = 0; key < 50_000; key++) {
            stored.add(filter.addIfAbsent(key) ? 1 : 0);
          }
        });
    assertThat(stored.sum()).isEqualTo(50_000).isEqualTo(filter.size());
  }

  private static void assertRefused(Supplier<BucketCuckooFilter.Builder> builder, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.get().build())
        .withMessageContaining(cause);
  }
}
