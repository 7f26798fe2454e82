package dev.brood;

import static dev.brood.testing.Filters.assertEmpty;
import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.drain;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.read;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.testing.Rates;
import java.io.IOException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RateTest {
  @ParameterizedTest
  @ValueSource(doubles = {0.99, 0.5, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0001})
  void theRateHoldsWhenFullAndIsAsExpected(double rate) {
    CuckooFilter filter = fill(seeded(rate).expectedKeys(50_000).build(), 0, 50_000);

    assertThat(filter.expectedFalsePositiveRate()).isLessThanOrEqualTo(rate);
    Rates.assertNear(
        Rates.falsePositives(filter::mightContain, 1_000_000),
        1_000_000,
        filter.expectedFalsePositiveRate());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 10, 100})
  void theRateHoldsForTinyFilters(int keys) {
    long hits = 0;
    for (int seed = 0; seed < 200; seed++) {
      CuckooFilter filter = fill(seeded(0.01).seed(seed).expectedKeys(keys).build(), 0, keys);
      hits += Rates.falsePositives(filter::mightContain, 1_000);
    }

    Rates.assertAtMost(hits, 200_000, 0.01);
  }

  @Test
  void anEmptyFilterAtOneHalfSaysNo() {
    assertEmpty(CuckooFilter.create(1_000, 0.5));
  }

  /** Each halving of the rate widens a slot by a bit, so this meets every way of packing them. */
  @Test
  void noKeyIsLostAtAnySlotWidth() throws IOException {
    for (double rate = 0.5; rate > 5e-15; rate /= 2) {
      CuckooFilter filter =
          read(bytesOf(fill(seeded(rate).expectedKeys(10_000).build(), 0, 10_000)));

      assertFinds(filter, 0, 10_000);
      assertThat(filter.expectedFalsePositiveRate()).isLessThanOrEqualTo(rate);
      Rates.assertHolds(filter::mightContain, 20_000, rate);
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.5, 1e-10, 1e-12})
  void theNarrowestAndWidestFingerprintsAreStoredAndRemoved(double rate) {
    CuckooFilter filter = fill(seeded(rate).expectedKeys(100_000).build(), 0, 100_000);

    assertFinds(filter, 0, 100_000);
    drain(filter, 0, 100_000);
    assertEmpty(filter);
  }

  @Test
  void addIfAbsentDropsHardlyAnyNewKeyAtOneInAMillion() {
    CuckooFilter filter = seeded(1e-6).expectedKeys(1_000_000).build();

    long stored = LongStream.range(0, 1_000_000).filter(filter::addIfAbsent).count();

    Rates.assertAtMost(1_000_000 - stored, 1_000_000, 1e-6);
    assertThat(filter.falsePositiveRate()).isEqualTo(1e-6);
    assertThat(filter.size()).isEqualTo(stored);
  }
}
