package dev.brood;

import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.brood.testing.Rates;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FixedSizeTest {
  @Test
  void aRefusedAddChangesNothingAndLosesNoKey() throws IOException {
    CuckooFilter filter = fixed(10_000, 1e-9).build();
    fill(filter, 0, 10_000);
    byte[] full = bytesOf(filter);

    assertThat(LongStream.range(10_000, 11_000).filter(filter::tryAdd)).isEmpty();
    assertThatExceptionOfType(FilterFullException.class)
        .isThrownBy(() -> filter.add(-1))
        .withMessageContaining("fixed at 10000");
    assertThatExceptionOfType(FilterFullException.class).isThrownBy(() -> filter.addIfAbsent(-1));

    assertThat(bytesOf(filter)).isEqualTo(full);
    assertThat(filter.size()).isEqualTo(filter.maximumKeys()).isEqualTo(10_000);
    assertFinds(filter, 0, 10_000);
  }

  @Test
  void aFullFilterTakesRepeatsAndHasRoomAfterARemove() {
    CuckooFilter filter = fill(fixed(4, 1e-9).build(), 0, 4);

    assertThat(filter.tryAdd(3)).isTrue();
    assertThat(filter.addIfAbsent(3)).isFalse();
    assertThat(filter.remove(0)).isTrue();
    assertThat(filter.tryAdd(4)).isTrue();
    assertThat(filter.tryAdd(5)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.5, 0.001, 1e-12})
  void everySmallCapacityIsHonoured(double rate) {
    for (int capacity = 1; capacity <= 400; capacity++) {
      assertFinds(fill(fixed(capacity, rate).seed(capacity).build(), 0, capacity), 0, capacity);
    }
  }

  @Test
  void aCapacityOfAMillionIsHonouredForSharedPrefixes() {
    CuckooFilter filter = fixed(1 << 20, 0.01).build();

    assertThat(
            IntStream.range(0, 1 << 20)
                .allMatch(i -> filter.tryAdd("https://example.org/users/" + i)))
        .isTrue();
  }

  @Test
  void aCapacityOfAMillionIsHonouredForRandomAndSequentialNumbers() {
    for (LongStream keys : List.of(new SplittableRandom(1).longs(), LongStream.range(0, 1 << 20))) {
      assertThat(keys.limit(1 << 20).allMatch(fixed(1 << 20, 0.01).build()::tryAdd)).isTrue();
    }
  }

  @Test
  void theCapacityIsHonouredEvenIfEveryKeyFallsInOneShard() {
    CuckooFilter filter = fixed(600_000, 0.001).build();
    long[] hashes = new SplittableRandom(1).longs(600_000).map(hash -> hash << 8).toArray();

    assertThat(LongStream.of(hashes).allMatch(filter::tryAddHash)).isTrue();
    assertThat(LongStream.of(hashes).allMatch(filter::mightContainHash)).isTrue();
  }

  @Test
  void anOverfilledFilterReportsFullAndKeepsItsRate() {
    CuckooFilter filter = fixed(5_000, 0.01).build();

    assertThat(LongStream.range(0, 100_000).filter(filter::tryAdd).count())
        .isBetween(5_000L, 7_000L);
    Rates.assertHolds(filter::mightContain, 200_000, 0.01);
  }

  @Test
  void churnWhenFullIsNeverRefusedAndLevelsOff() {
    CuckooFilter filter = fill(fixed(20_000, 0.001).build(), 0, 20_000);
    long bytes = filter.sizeInBytes();
    for (long key = 0; key < 100_000; key++) {
      filter.remove(key);
      filter.add(key + 20_000);
    }

    assertFinds(filter, 100_000, 120_000);
    assertThat(filter.sizeInBytes()).isLessThan(bytes * 11 / 10);
  }

  private static CuckooFilter.Builder fixed(int capacity, double rate) {
    return seeded(rate).expectedKeys(capacity).fixedSize();
  }
}
