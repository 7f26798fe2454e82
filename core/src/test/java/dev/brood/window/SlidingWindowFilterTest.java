package dev.brood.window;

import static dev.brood.friend.CoreAccess.CORE;
import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.window.Windows.EXACT;
import static dev.brood.window.Windows.assertForgot;
import static dev.brood.window.Windows.offer;
import static dev.brood.window.Windows.seeded;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.FilterFullException;
import dev.brood.FilterStats;
import dev.brood.KeyRules;
import dev.brood.SlidingWindowFilter;
import dev.brood.testing.Rates;
import dev.brood.window.Windows.SetClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlidingWindowFilterTest {
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final SetClock clock = new SetClock();

  @Test
  void usesTheSystemClockByDefault() {
    // snippet-start: windows
    SlidingWindowFilter lastMillion = SlidingWindowFilter.ofLast(1_000_000, 0.001);
    SlidingWindowFilter lastHour = SlidingWindowFilter.ofLast(Duration.ofHours(1), 1e-6);

    boolean first = lastHour.addIfAbsent("order-17"); // true: new, and now stored
    boolean again = lastHour.addIfAbsent("order-17"); // false for the next hour
    // snippet-end: windows
    assertThat(first).isTrue();
    assertThat(again).isFalse();
    assertThat(lastMillion.windowKeys()).hasValue(1_000_000);
    assertThat(lastMillion.windowDuration()).isEmpty();
    assertThat(lastHour.windowKeys()).isEmpty();
    assertThat(lastHour).asString().contains("PT1H", "keys=1");
  }

  @Test
  void strayFutureTimestampExpiresNothing() {
    Instant noon = Instant.parse("2030-01-01T12:00:00Z");
    // snippet-start: event-time
    SlidingWindowFilter seen =
        SlidingWindowFilter.builder()
            .window(Duration.ofMinutes(10))
            .falsePositiveRate(1e-9)
            .eventTime()
            .build();
    seen.addIfAbsent("a", noon);
    seen.addIfAbsent("stray", Instant.MAX); // moves nothing
    seen.advanceTo(noon.plusSeconds(600)); // "a" is still there
    // snippet-end: event-time
    assertThat(seen.mightContain("a")).isTrue();
    seen.advanceTo(noon.plusSeconds(720));
    assertThat(seen.mightContain("a")).isFalse();
    assertThat(seen.mightContain("stray")).isTrue();
  }

  @Test
  void everyFormOfAKeyIsOneKey() {
    SlidingWindowFilter filter =
        seeded(EXACT).window(10).keyRules(new KeyRules(true, false)).build();
    assertThat(filter.addIfAbsent("Ünï")).isTrue();
    assertThat(filter.addIfAbsent("ünï".getBytes(UTF_8))).isFalse();
    assertThat(filter.addIfAbsent("-ünï-".getBytes(UTF_8), 1, 5)).isFalse();
    assertThat(filter.addIfAbsent("ÜNÏ", text -> text.getBytes(UTF_8))).isFalse();
    assertThat(filter.addIfAbsentHash(filter.hasher().hash("ünï"))).isFalse();
    assertThat(filter.addIfAbsent("")).isTrue();
    assertThat(filter.size()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {10_000, 77_777, 500_000})
  void countWindowTakesAtMost22BitsAKey(int length) {
    SlidingWindowFilter filter = seeded(0.001).window(length).build();
    offer(filter, 0, 3L * length);
    assertThat(8.0 * filter.sizeInBytes() / length).isLessThanOrEqualTo(22);
  }

  @ParameterizedTest
  @CsvSource({"1, 0.5", "7, 0.01", "1000, 0.1", "1000, 0.001", "50000, 0.01", "50000, 0.001"})
  void countWindowHoldsItsRateAtEveryMoment(int length, double rate) {
    SlidingWindowFilter filter = seeded(rate).window(length).build();
    double highest = 0;
    for (long key = 0; key < 4L * length; key++) {
      filter.addIfAbsent(key);
      highest = Math.max(highest, filter.expectedFalsePositiveRate());
    }
    assertThat(highest).isPositive().isLessThanOrEqualTo(rate);
    int probes = 500_000;
    Rates.assertNear(
        Rates.falsePositives(filter::mightContain, probes),
        probes,
        filter.expectedFalsePositiveRate());
  }

  @ParameterizedTest
  @CsvSource({"0, 1500000", "100, 1500000", "20000, 300000"})
  void burstKeepsTheRateAndThenGivesItsMemoryBack(int estimate, int burst) {
    SlidingWindowFilter.Builder builder = seeded(0.01).window(SECOND).clock(clock);
    SlidingWindowFilter filter = (estimate > 0 ? builder.expectedKeys(estimate) : builder).build();
    long idleBytes = filter.sizeInBytes();
    long[] stored = offer(filter, 0, burst);

    assertThat(Arrays.stream(stored).allMatch(filter::mightContain)).isTrue();
    FilterStats stats = filter.stats();
    assertThat(stats.keys()).isEqualTo(stored.length);
    assertThat(stats.tiers()).isGreaterThan(1);
    assertThat(stats.growthSteps()).isPositive();
    assertThat(stats.expectedFalsePositiveRate()).isLessThanOrEqualTo(0.01);
    assertThat(stats.bytes()).isLessThan(4L * burst);
    Rates.assertHolds(filter::mightContain, 500_000, 0.01);

    for (int trickle = 1; trickle <= 24; trickle++) {
      clock.millis += 100;
      filter.addIfAbsent(-trickle);
    }
    assertThat(filter.stats().tiers()).isOne();
    assertThat(filter.sizeInBytes()).isLessThan(idleBytes + 500);
  }

  @Test
  void steadyTrafficLevelsOff() {
    SlidingWindowFilter filter = seeded(0.001).window(SECOND).clock(clock).build();
    long settled = 0;
    for (; clock.millis < 20_000; clock.millis++) {
      offer(filter, 20 * clock.millis, 20 * clock.millis + 20);
      settled = clock.millis == 4_000 ? filter.sizeInBytes() : settled;
    }
    assertThat(filter.sizeInBytes()).isLessThan(settled * 5 / 4).isLessThan(20_000 * 5);
  }

  @Test
  void aStoppedWindowGivesMemoryBackOnlyATableAtATime() {
    assertThatIllegalStateException()
        .isThrownBy(() -> CORE.stopClock(seeded(0.01).window(5).build()));
    SlidingWindowFilter stopped = seeded(0.01).window(SECOND).expectedKeys(100).build();
    CORE.stopClock(stopped);
    long idleBytes = stopped.sizeInBytes();
    assertThatIllegalStateException().isThrownBy(() -> stopped.add(1));
    CORE.tellTime(stopped, 0);
    offer(stopped, 0, 200_000);
    long bytes = stopped.sizeInBytes();

    CORE.tellTime(stopped, 2_000);
    assertThat(stopped.size()).isZero();
    assertThat(stopped.sizeInBytes()).isEqualTo(bytes);
    assertThat(CORE.cleanUp(stopped)).isTrue();
    assertThat(stopped.sizeInBytes()).isBetween(bytes / 2, bytes - 1);

    assertThat(IntStream.iterate(0, step -> CORE.cleanUp(stopped), step -> step + 1).count())
        .isBetween(2L, 100L);
    assertThat(stopped.sizeInBytes()).isLessThan(idleBytes + 500);
  }

  @Test
  void noIdleGapBringsAKeyBack() {
    for (long gap = 1_200; gap < 1L << 50; gap = gap < 8_000 ? gap + 100 : 2 * gap) {
      SlidingWindowFilter filter = seeded(EXACT).window(SECOND).clock(clock).build();
      offer(filter, 0, 100);
      clock.millis += gap;
      assertForgot(filter, 0, 100);
      assertThat(offer(filter, 0, 100)).hasSize(100);
    }
  }

  @Test
  void clockThatStepsBackLosesNothingAndRevivesNothing() {
    SlidingWindowFilter filter = seeded(EXACT).window(SECOND).clock(clock).build();
    offer(filter, 0, 100);
    clock.millis = 5_000;
    offer(filter, 100, 200);
    clock.millis = 0;
    offer(filter, 200, 300);
    assertForgot(filter, 0, 100);
    clock.millis = 6_000;
    assertFinds(filter, 100, 300);
    clock.millis = 6_200;
    assertForgot(filter, 0, 300);
  }

  @Test
  void keysFarAheadOfTheTimeBecomeSmallOnceItCatchesUp() {
    SlidingWindowFilter filter = seeded(1e-6).window(SECOND).eventTime().build();
    LongStream.range(0, 200_000).forEach(key -> filter.addIfAbsent(key, Instant.EPOCH));
    assertThat(filter.sizeInBytes()).isLessThan(200_000 * 44);
    filter.advanceTo(Instant.EPOCH);
    assertFinds(filter, 0, 200_000);
    assertThat(filter.sizeInBytes()).isLessThan(200_000 * 6);
  }

  @Test
  void windowThatTheHashCannotServeRefusesUntilKeysExpire() {
    SlidingWindowFilter filter = seeded(1e-15).window(SECOND).clock(clock).build();
    assertThatThrownBy(() -> offer(filter, 0, 100_000))
        .isInstanceOf(FilterFullException.class)
        .hasMessageContainingAll("until keys expire", "keys at its rate");
    assertFinds(filter, 0, filter.size());
    assertThat(filter.expectedFalsePositiveRate()).isLessThanOrEqualTo(1e-15);
    assertThat(filter.stats().refusedAdds()).isOne();
    clock.millis = 1_200;
    assertThat(offer(filter, 0, 1_000)).hasSize(1_000);
  }

  @Test
  void statsDescribeAFullCountWindow() {
    SlidingWindowFilter filter = seeded(EXACT).window(10_000).build();
    offer(filter, 0, 30_000);
    FilterStats stats = filter.stats();
    assertThat(stats.keys()).isEqualTo(11_000);
    assertThat(stats.expectedKeys()).isEqualTo(10_000);
    assertThat(stats.estimateUsed()).isOne();
    assertThat(stats.fixedSize()).isFalse();
    assertThat(stats.occupancy()).isBetween(0.8, 0.95);
    assertThat(stats.falsePositiveRate()).isEqualTo(EXACT);
    assertThat(stats.meanKicks()).isPositive();
    assertThat(stats.p99Kicks()).isBetween(1, stats.longestKicks());
  }

  @Test
  void statsAddUpOverTheStripesOfALargeWindow() {
    SlidingWindowFilter filter = seeded(0.001).window(1_000_000).build();
    long stored = offer(filter, 0, 1_000_000).length;
    FilterStats stats = filter.stats();
    assertThat(stats.keys()).isEqualTo(stored);
    assertThat(stats.bytes()).isBetween(2_000_000L, 2_750_000L);
    assertThat(stats.occupancy()).isBetween(0.7, 0.95);
    assertThat(stats.tiers()).isOne();
    int probes = 1_000_000;
    long found = LongStream.range(-probes, 0).filter(filter::mightContain).count();
    Rates.assertNear(found, probes, stats.expectedFalsePositiveRate());
  }

  @Test
  void refusesWhatItCannotHonour() {
    assertRefused(seeded(0.01), "one window");
    assertRefused(seeded(0.01).window(5).window(SECOND), "one window");
    assertRefused(seeded(0.01).window(5).eventTime(), "for a time window");
    assertRefused(seeded(0.01).window(SECOND).eventTime().clock(clock), "not both");
    assertRefused(seeded(1e-12).window(1L << 40), "64-bit hash");
    assertRefused(seeded(0.01).window(1L << 40), "heap");
    for (Duration bad : new Duration[] {Duration.ZERO, Duration.ofSeconds(Long.MAX_VALUE)}) {
      assertThatIllegalArgumentException().isThrownBy(() -> seeded(0.01).window(bad));
    }
    for (long bad : new long[] {0, -1, Long.MAX_VALUE}) {
      assertThatIllegalArgumentException().isThrownBy(() -> seeded(0.01).window(bad));
    }
  }

  @Test
  void refusesTheWrongKindOfTime() {
    assertThatIllegalStateException()
        .isThrownBy(() -> seeded(0.01).window(SECOND).build().advanceTo(Instant.EPOCH))
        .withMessageContaining("eventTime()");
    assertThatIllegalStateException()
        .isThrownBy(() -> seeded(0.01).window(SECOND).eventTime().build().addIfAbsent(1))
        .withMessageContaining("no time yet");
  }

  private static void assertRefused(SlidingWindowFilter.Builder builder, String cause) {
    assertThatIllegalArgumentException().isThrownBy(builder::build).withMessageContaining(cause);
  }
}
