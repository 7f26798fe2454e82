package dev.brood.window;

import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.window.Windows.EXACT;
import static dev.brood.window.Windows.assertForgot;
import static dev.brood.window.Windows.offer;
import static dev.brood.window.Windows.reloaded;
import static dev.brood.window.Windows.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.SlidingWindowFilter;
import dev.brood.window.Windows.SetClock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The adds that are not plain {@code addIfAbsent}. */
class WindowAddTest {
  private static final Duration SECOND = Duration.ofSeconds(1);

  /** At this rate hundreds of the later keys match an earlier key's entry. */
  @ParameterizedTest
  @ValueSource(ints = {1_000, 100_000})
  void anAddedKeyIsFoundForAWholeWindowWhateverItMatched(int estimate) {
    SetClock clock = new SetClock();
    SlidingWindowFilter filter =
        seeded(0.05).window(SECOND).expectedKeys(estimate).clock(clock).build();
    offer(filter, 0, 50_000);
    clock.millis = 900;

    assertThat(LongStream.range(50_000, 100_000).filter(filter::add).count()).isLessThan(49_900);

    clock.millis = 1_900;
    assertFinds(filter, 50_000, 100_000);
    clock.millis = 2_100;
    assertThat(filter.size()).isZero();
  }

  /** This one is large enough for its shards to report their stores in lots. */
  @Test
  void aLargeCountWindowKeepsItsLastAddsAtEveryMoment() throws IOException {
    int length = 300_000;
    SlidingWindowFilter filter = seeded(EXACT).window(length).build();
    for (long key = 0; key < 2L * length; key++) {
      filter.add(key);
      if (key >= length && !filter.mightContain(key - length + 1)) {
        throw new AssertionError("forgot a key early at " + key);
      }
      filter = key == length + 12_345 ? reloaded(filter, InstantSource.system()) : filter;
    }

    assertForgot(filter, 0, length - length / 8);
    assertThat(filter.expectedFalsePositiveRate()).isLessThanOrEqualTo(EXACT);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void anEventRepeatsOnlyOneWithinAWindowOfItsOwnTime(int seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    SlidingWindowFilter filter = seeded(EXACT).window(SECOND).eventTime().build();
    Map<Long, NavigableSet<Long>> passed = new HashMap<>();
    long watermark = 0;
    for (int step = 0; step < 20_000; step++) {
      if (seed > 1 && random.nextInt(100) == 0) {
        watermark += random.nextInt(500);
        filter.advanceTo(Instant.ofEpochMilli(watermark));
      }
      long key = random.nextLong(300);
      long time = watermark + random.nextLong(500L << random.nextInt(8));
      NavigableSet<Long> times = passed.computeIfAbsent(key, unused -> new TreeSet<>());

      if (filter.addIfAbsentHashAsOf(filter.hasher().hash(key), Instant.ofEpochMilli(time))) {
        assertThat(times.subSet(time - 1_000, true, time + 1_000, true)).isEmpty();
        times.add(time);
      } else {
        assertThat(times.subSet(time - 1_200, false, time + 1_200, false)).isNotEmpty();
      }
      filter = step % 4_999 == 0 ? reloaded(filter, InstantSource.system()) : filter;
    }
    filter.advanceTo(Instant.ofEpochMilli(watermark + 70_000));
    assertThat(filter.size()).isZero();
  }
}
