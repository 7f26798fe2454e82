package dev.brood;

import static dev.brood.testing.Filters.assertEmpty;
import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.read;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.testing.Rates;
import java.io.IOException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RepeatsTest {
  @ParameterizedTest
  @ValueSource(doubles = {0.01, 1e-12})
  void aMillionAddsOfOneKeyCostUnderAKilobyteAndHarmNoOther(double rate) {
    CuckooFilter filter = fill(seeded(rate).expectedKeys(10_000).fixedSize().build(), 1, 5_000);
    long before = filter.sizeInBytes();
    for (int i = 0; i < 1_000_000; i++) {
      filter.add(0);
    }

    assertThat(filter.sizeInBytes() - before).isLessThan(1_000);
    assertThat(filter.count(0)).isEqualTo(1_000_000);
    assertFinds(fill(filter, 5_000, 10_000), 0, 10_000);
  }

  @Test
  void countsAreExactOnTheWayUpAndDown() throws IOException {
    CuckooFilter filter = seeded(1e-9).build();
    for (int copies = 1; copies <= 5_000; copies++) {
      filter.add(7);
      assertThat(filter.count(7)).isEqualTo(copies);
    }
    filter = read(bytesOf(filter));
    for (int copies = 4_999; copies >= 0; copies--) {
      assertThat(filter.remove(7)).isTrue();
      assertThat(filter.count(7)).isEqualTo(copies);
    }

    assertEmpty(filter);
  }

  @ParameterizedTest
  @CsvSource({"2, 0.01", "3, 0.001", "10, 0.001", "2, 0.5", "10, 1e-9"})
  void repeatingEveryKeyAtMostTriplesTheMemory(int times, double rate) {
    CuckooFilter filter = fill(seeded(rate).expectedKeys(30_000).build(), 0, 30_000);
    long distinctBytes = filter.sizeInBytes();
    for (int round = 1; round < times; round++) {
      fill(filter, 0, 30_000);
    }

    assertThat(filter.size()).isEqualTo(30_000L * times);
    assertThat(filter.sizeInBytes()).isLessThanOrEqualTo(3 * distinctBytes);
    Rates.assertHolds(filter::mightContain, 200_000, rate);
  }

  @Test
  void oneHotKeyDoesNotBlowUpGrowth() {
    CuckooFilter plain = fill(seeded(0.01).expectedKeys(16_384).build(), 0, 90_000);
    CuckooFilter hot = plain.emptyCopy();
    for (long key = 0; key < 90_000; key += 90) {
      fill(hot, key, key + 90).add(-1);
    }

    assertThat(hot.count(-1)).isGreaterThanOrEqualTo(1_000);
    assertThat(hot.sizeInBytes()).isLessThan(plain.sizeInBytes() * 12 / 10);
  }

  @Test
  void keysThatShareAnEntrySurviveEachOthersRemoval() {
    CuckooFilter filter = fill(seeded(0.01).expectedKeys(100_000).build(), 0, 100_000);

    assertThat(LongStream.range(0, 50_000).allMatch(half -> filter.remove(2 * half))).isTrue();
    assertThat(LongStream.range(0, 50_000).allMatch(half -> filter.mightContain(2 * half + 1)))
        .isTrue();
  }
}
