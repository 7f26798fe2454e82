package dev.brood;

import static dev.brood.friend.CoreAccess.CORE;
import static dev.brood.testing.Filters.assertEmpty;
import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.drain;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.read;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.brood.testing.Rates;
import java.io.IOException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GrowthTest {
  @ParameterizedTest
  @CsvSource({"1000, 0.001, 1000000", "12, 0.01, 1300000", "5000, 0.01, 100000", "1, 0.5, 200000"})
  void theRateHoldsAtEverySizePastTheEstimate(int estimate, double rate, int keys) {
    CuckooFilter filter = seeded(rate).expectedKeys(estimate).build();
    for (long size = estimate; filter.size() < keys; size = Math.min(keys, size * 10)) {
      filter.addAll(LongStream.range(filter.size(), size).toArray());

      assertThat(filter.expectedFalsePositiveRate()).isLessThanOrEqualTo(rate);
      Rates.assertHolds(filter::mightContain, 200_000, rate);
    }

    assertFinds(filter, 0, keys);
    Rates.assertNear(
        Rates.falsePositives(filter::mightContain, 1_000_000),
        1_000_000,
        filter.expectedFalsePositiveRate());
  }

  @Test
  void atTheDefaultRateAnyFilterCanReachTenBillionKeys() {
    assertThat(seeded(0.001).build().maximumKeys()).isGreaterThan(10_000_000_000L);
    for (long estimate = 1; estimate < 3_000_000; estimate += 1 + estimate / 5) {
      assertThat(seeded(0.001).expectedKeys(estimate).build().maximumKeys())
          .as("from %d", estimate)
          .isGreaterThan(Math.max(10_000_000_000L, 100_000 * estimate));
    }
  }

  /** The figures are the manual's. */
  @ParameterizedTest
  @CsvSource({"0.001, 2.2e12", "1e-6, 3.5e11", "1e-9, 8.5e8", "1e-12, 2.4e6"})
  void withNoEstimateTheHashServesSoManyKeys(double rate, double keys) {
    assertThat((double) seeded(rate).build().maximumKeys()).isCloseTo(keys, withinPercentage(5));
  }

  @Test
  void aFilterThatHasSpentItsHashIsFullLikeAFixedOne() {
    CuckooFilter filter = seeded(1e-15).build();
    long most = filter.maximumKeys();
    fill(filter, 0, most);

    assertThatExceptionOfType(FilterFullException.class)
        .isThrownBy(() -> filter.add(most))
        .withMessageContaining("64-bit hash lets it grow to only " + most);
    assertThat(filter.expectedFalsePositiveRate()).isLessThanOrEqualTo(1e-15);
    assertFinds(filter, 0, most);
  }

  @ParameterizedTest
  @ValueSource(ints = {3_200, 5_000, 20_000, 100_000})
  void maximumBytesCapsGrowth(int limit) {
    CuckooFilter filter = seeded(0.001).expectedKeys(500).maximumBytes(limit).build();
    long stored = LongStream.iterate(0, key -> key + 1).takeWhile(filter::tryAdd).count();

    assertThatExceptionOfType(FilterFullException.class)
        .isThrownBy(() -> filter.add(stored))
        .withMessageContaining(limit + " bytes");
    assertThat(filter.sizeInBytes()).isBetween(limit * 6L / 10, (long) limit);
    assertThat(filter.size()).isEqualTo(stored);
    assertFinds(filter, 0, stored);
  }

  @Test
  void aFilterPastItsNewLimitKeepsItsKeysAndStopsGrowing() throws IOException {
    CuckooFilter filter = seeded(0.001).maximumBytes(5_000).build();
    CORE.setMaximumBytes(filter, Long.MAX_VALUE);
    CORE.setMaximumBytes(fill(filter, 0, 10_000), 5_000);
    long bytes = filter.sizeInBytes();

    assertThat(LongStream.range(10_000, 30_000).allMatch(filter::tryAdd)).isFalse();
    assertThat(filter.sizeInBytes()).isEqualTo(bytes);
    CuckooFilter loaded = CuckooFilter.fromByteArray(filter.toByteArray());
    assertThat(loaded.maximumBytes()).isEqualTo(5_000);
    assertFinds(loaded, 0, 10_000);
  }

  @Test
  void removingInOrderAcrossTiersHidesNoSurvivor() {
    CuckooFilter filter = fill(seeded(0.03).expectedKeys(1_000).build(), 0, 10_000);
    for (int key = 0; key < 10_000; key += 500) {
      assertFinds(filter, key, 10_000);
      drain(filter, key, key + 500);
      filter.trimToSize();
    }

    assertEmpty(filter);
  }

  @Test
  void allFourTiersWork() throws IOException {
    CuckooFilter filter = seeded(0.5).expectedKeys(1_000).parts(1 << 16).build();
    long keys = 0;
    while (filter.stats().tiers() < 4) {
      filter.addAll(LongStream.range(keys, keys += 2_000).toArray());
    }

    CuckooFilter loaded = read(bytesOf(filter));
    assertFinds(loaded, 0, keys);
    drain(loaded, 0, keys);
    assertEmpty(loaded);
  }

  @Test
  void steadyChurnLevelsOffInMemoryAndRate() {
    CuckooFilter filter = fill(seeded(0.001).expectedKeys(10_000).build(), 0, 30_000);
    long before = filter.sizeInBytes();
    for (long key = 0; key < 600_000; key += 3_000) {
      drain(filter, key, key + 3_000);
      fill(filter, key + 30_000, key + 33_000);
    }

    assertThat(filter.sizeInBytes()).isLessThan(before * 5 / 4);
    assertFinds(filter, 600_000, 630_000);
    Rates.assertHolds(filter::mightContain, 500_000, 0.001);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1_000, 200_000})
  void trimmingGivesBackFourFifthsOnceNineTenthsAreRemoved(int estimate) {
    CuckooFilter filter = fill(seeded(0.001).expectedKeys(estimate).build(), 0, 200_000);
    long before = filter.sizeInBytes();
    drain(filter, 20_000, 200_000);

    filter.trimToSize();

    assertThat(filter.sizeInBytes()).isLessThanOrEqualTo(before / 5);
    assertFinds(filter, 0, 20_000);
    assertFinds(fill(filter, 20_000, 200_000), 0, 200_000);
  }

  @Test
  void clearingGivesBackAFilterAsNew() throws IOException {
    CuckooFilter filter = seeded(0.01).expectedKeys(1_000).build();
    byte[] asNew = bytesOf(filter);
    long bytes = filter.sizeInBytes();

    fill(fill(filter, 0, 20_000), 0, 100).clear();

    assertThat(bytesOf(filter)).isEqualTo(asNew);
    assertThat(filter.sizeInBytes()).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource({"0, 50000", "1000, 50000", "50000, 20000"})
  void afterEnsuringCapacityAddsGrowNothing(int estimate, int keys) {
    CuckooFilter filter = fill(seeded(1e-6).expectedKeys(estimate).build(), 0, 100);

    filter.ensureCapacity(keys);
    long steps = filter.stats().growthSteps();

    assertFinds(fill(filter, 100, keys), 0, keys);
    assertThat(filter.stats().growthSteps()).isEqualTo(steps);
    assertThat(filter.sizeInBytes()).isLessThan(5L * Math.max(keys, estimate));
  }

  @Test
  void ensuringCapacityStopsAtMaximumBytes() {
    CuckooFilter filter = seeded(0.001).maximumBytes(10_000).build();

    filter.ensureCapacity(Long.MAX_VALUE);

    assertThat(filter.sizeInBytes()).isLessThanOrEqualTo(10_000);
    assertFinds(fill(filter, 0, 100), 0, 100);
  }

  @Test
  void aCopyIsIndependent() {
    CuckooFilter original = fill(fill(seeded(1e-6).expectedKeys(100).build(), 0, 1_000), 0, 1_000);
    CuckooFilter copy = original.copy();
    drain(original, 0, 1_000);
    drain(original, 0, 1_000);
    fill(copy, 1_000, 2_000);

    assertEmpty(original);
    assertThat(copy.count(5)).isEqualTo(2);
    assertFinds(copy, 0, 2_000);
  }
}
