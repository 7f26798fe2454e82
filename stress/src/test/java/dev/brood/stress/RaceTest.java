package dev.brood.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.CuckooFilter;
import dev.brood.FilterStats;
import dev.brood.ReadableFilter;
import java.util.Arrays;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each race's write does what its name says, or jcstress would pass with nothing to find. */
class RaceTest {
  @Test
  void addsMoveEntries() {
    // The write removes what it adds, so only a move changes the bytes.
    assertHappens(
        Race::relocation,
        filter -> ((CuckooFilter) filter).toByteArray(),
        (before, after) -> !Arrays.equals(before, after));
    assertHappens(Race::bucketWalk, (before, after) -> after.meanKicks() > before.meanKicks());
  }

  @Test
  void tablesAndTiersGrow() {
    assertHappens(Race::resize, (before, after) -> after.growthSteps() > before.growthSteps());
    assertHappens(Race::tierOpening, (before, after) -> after.growthSteps() > before.growthSteps());
  }

  @Test
  void keysLeaveTheNewerTier() {
    assertHappens(Race::moveToOlderTier, (before, after) -> after.tiers() < before.tiers());
  }

  @Test
  void newKeysTakeThePlaceOfExpiredOnes() {
    assertHappens(Race::windowSweep, (before, after) -> after.keys() == before.keys());
  }

  private static void assertHappens(
      Supplier<Race> races, BiPredicate<FilterStats, FilterStats> change) {
    assertHappens(races, ReadableFilter::stats, change);
  }

  /** Seeds are random, so it need happen only in some of the races. */
  private static <T> void assertHappens(
      Supplier<Race> races, Function<ReadableFilter, T> view, BiPredicate<T, T> change) {
    long happened =
        Stream.generate(races)
            .limit(200)
            .filter(
                race -> {
                  T before = view.apply(race.filter());
                  race.write().run();
                  assertThat(race.missedOneByOne() + race.missedInBatches()).isZero();
                  return change.test(before, view.apply(race.filter()));
                })
            .count();
    assertThat(happened).isGreaterThan(50);
  }
}
