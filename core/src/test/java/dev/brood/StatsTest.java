package dev.brood;

import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.internal.table.KickCounts;
import org.junit.jupiter.api.Test;

class StatsTest {
  @Test
  void aNewFilterHasNothingToReport() {
    CuckooFilter filter = seeded(0.01).build();

    assertThat(filter.stats())
        .isEqualTo(
            new FilterStats(0, filter.sizeInBytes(), 0, 0, 0, false, 1, 0.01, 0, 0, 0, 0, 0, 0, 0));
    assertThat(filter)
        .hasToString("CuckooFilter[keys=0, bytes=" + filter.sizeInBytes() + ", rate=0.01]");
  }

  @Test
  void countsKeysRefusalsAndMissedRemoves() {
    CuckooFilter filter = fill(seeded(1e-9).expectedKeys(10_000).fixedSize().build(), 0, 5_000);
    FilterStats half = filter.stats();
    fill(filter, 4_000, 10_000);
    filter.tryAdd(-1);
    assertThatThrownBy(() -> filter.add(-1)).isInstanceOf(FilterFullException.class);
    filter.remove(-1);
    filter.remove(-2);
    filter.remove(-3);
    filter.remove(4_000);

    FilterStats full = filter.stats();
    assertThat(half.estimateUsed()).isEqualTo(0.5);
    assertThat(full.keys()).isEqualTo(10_999);
    assertThat(full.expectedKeys()).isEqualTo(10_000);
    assertThat(full.estimateUsed()).as("repeats use none").isEqualTo(1);
    assertThat(full.occupancy()).isBetween(0.9, 0.97);
    assertThat(full.fixedSize()).isTrue();
    assertThat(full.expectedFalsePositiveRate()).isEqualTo(2 * half.expectedFalsePositiveRate());
    assertThat(full.refusedAdds()).isEqualTo(2);
    assertThat(full.missedRemoves()).isEqualTo(3);
    assertThat(full.growthSteps()).isZero();
  }

  @Test
  void aBucketFilterWithNoEstimateSaysHowFullItIs() {
    BucketCuckooFilter filter = BucketCuckooFilter.builder().buckets(1_000).seed(1).build();
    for (long key = 0; key < 1_900; key++) {
      filter.add(key);
    }

    assertThat(filter.stats().estimateUsed()).isEqualTo(0.5);
  }

  @Test
  void noAddRebuildsMoreThanOneShard() {
    CuckooFilter filter = seeded(0.001).expectedKeys(100).build();
    long steps = 0;
    for (long key = 0; key < 50_000; key++) {
      filter.add(key);
      long before = steps;
      steps = filter.stats().growthSteps();
      assertThat(steps - before).isLessThanOrEqualTo(1);
    }

    assertThat(steps).isGreaterThan(20);
  }

  @Test
  void kickChainsLengthenAsTheTableFills() {
    CuckooFilter filter = fill(seeded(0.001).expectedKeys(50_000).build(), 0, 5_000);
    assertThat(filter.stats().p99Kicks()).isZero();

    FilterStats full = fill(filter, 5_000, 50_000).stats();
    assertThat(full.meanKicks()).isBetween(0.05, 1.0);
    assertThat(full.p99Kicks()).isBetween(1, full.longestKicks() - 1);
  }

  @Test
  void aHistogramOfKicksGivesItsMeanP99AndLongest() {
    assertThat(KickCounts.of(new long[] {900, 80, 15, 0, 5, 0, 0}))
        .isEqualTo(new KickCounts(0.13, 2, 4));
  }

  @Test
  void growthStepsAreNeverTakenBack() {
    CuckooFilter filter = fill(seeded(1e-6).expectedKeys(100).build(), 0, 101);
    assertThat(filter.stats().growthSteps()).isOne();
    FilterStats grown = fill(filter, 101, 10_000).stats();
    assertThat(grown.tiers()).isEqualTo(2);
    assertThat(grown.estimateUsed()).isEqualTo(100);
    assertThat(grown.growthSteps()).isGreaterThan(10);

    filter.merge(filter.emptyCopy());
    assertThat(filter.stats().longestKicks()).isEqualTo(grown.longestKicks());
    filter.clear();

    assertThat(filter.stats().tiers()).isOne();
    assertThat(filter.stats().growthSteps()).isEqualTo(grown.growthSteps());
  }
}
