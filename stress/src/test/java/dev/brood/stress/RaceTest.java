package dev.brood.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.FilterStats;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each race's write does what its name says, or jcstress would pass with nothing to find. */
class RaceTest {
  @Test
  void addsMoveEntries() {
    BiPredicate<FilterStats, FilterStats> moved =
        (before, after) -> after.meanKicks() > before.meanKicks();
    assertHappens(Race::relocation, moved);
    assertHappens(Race::bucketWalk, moved);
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

  /** Seeds are random, so it need happen only in some of the races. */
  private static void assertHappens(
      Supplier<Race> races, BiPredicate<FilterStats, FilterStats> change) {
    long happened =
        Stream.generate(races)
            .limit(200)
            .filter(
                race -> {
                  FilterStats before = race.filter().stats();
                  race.write().run();
                  assertThat(race.missedOneByOne() + race.missedInBatches()).isZero();
                  return change.test(before, race.filter().stats());
                })
            .count();
    assertThat(happened).isGreaterThan(50);
  }
}
