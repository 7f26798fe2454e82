package dev.brood.window;

import static dev.brood.friend.CoreAccess.CORE;
import static dev.brood.internal.tier.Soundness.assertSound;
import static dev.brood.window.Windows.EXACT;
import static dev.brood.window.Windows.reloaded;
import static dev.brood.window.Windows.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.SlidingWindowFilter;
import dev.brood.window.Windows.SetClock;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random calls, saves and loads beside a map of when each key was stored. */
class WindowModelTest {
  private final Map<Long, Long> storedAt = new HashMap<>();
  private final SetClock clock = new SetClock();
  private SplittableRandom random = new SplittableRandom(0);
  private long now;

  static IntStream seeds() {
    return IntStream.range(0, 48);
  }

  static IntStream lengths() {
    return IntStream.concat(IntStream.rangeClosed(1, 42), IntStream.of(99, 100, 101, 999, 3001));
  }

  @ParameterizedTest
  @MethodSource("lengths")
  void countWindowKeepsItsLastStoresAndLittleMore(int length) throws IOException {
    for (boolean renews : new boolean[] {false, true}) {
      storedAt.clear();
      SlidingWindowFilter filter = renewing(seeded(EXACT).window(length), renews).build();
      for (int step = 0; step < 2_000 + 20 * length; step++) {
        long key = random.nextLong(3L * length);
        boolean found = check(filter, key, length - 1, length + length / 5);
        assertThat(filter.addIfAbsent(key)).isEqualTo(!found);
        if (!found || renews) {
          storedAt.put(key, ++now);
        }
        filter = step % 701 == 0 ? reloaded(filter, clock) : filter;
        filter = step % 503 == 0 ? filter.copy() : filter;
      }
      assertSizeAndStructure(filter);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void clockWindowFollowsTheLatestTimeSeen(int seed) throws IOException {
    random = new SplittableRandom(seed);
    long length = 100 + random.nextLong(5_000);
    boolean renews = seed % 2 == 0;
    now = random.nextLong(-20_000, 20_000);
    clock.millis = now;
    SlidingWindowFilter filter = timed(seed, length).clock(clock).build();
    for (int step = 0; step < 12_000; step++) {
      clock.millis += timeStep(length);
      now = Math.max(now, clock.millis);
      long key = random.nextLong(1_500);
      boolean found = check(filter, key, length, length + length / 5);
      assertThat(filter.addIfAbsent(key)).isEqualTo(!found);
      if (!found || renews) {
        storedAt.put(key, now);
      }
      filter = step % 1_009 == 0 ? reloaded(filter, clock) : filter;
      filter = step % 503 == 0 ? filter.copy() : filter;
    }
    assertSizeAndStructure(filter);
  }

  /** With few cleanups or none, so that adds meet expired values and tags run out. */
  @ParameterizedTest
  @MethodSource("seeds")
  void stoppedWindowFollowsTheTimesThatItIsTold(int seed) throws IOException {
    random = new SplittableRandom(seed);
    long length = 100 + random.nextLong(5_000);
    SlidingWindowFilter filter = timed(seed, length).build();
    CORE.stopClock(filter);
    for (int step = 0; step < 12_000; step++) {
      clock.millis += timeStep(length);
      now = Math.max(now, clock.millis);
      CORE.tellTime(filter, clock.millis);
      long key = random.nextLong(1_500);
      boolean found = check(filter, key, length, length + length / 5);
      assertThat(filter.mightContainEach(new long[] {key}, new boolean[1]) == 1).isEqualTo(found);
      boolean plain = random.nextBoolean();
      assertThat(plain ? filter.add(key) : filter.addIfAbsent(key)).isEqualTo(!found);
      if (!found || plain || filter.renewsOnSighting()) {
        storedAt.put(key, now);
      }
      if (seed % 3 > 0 && step % 400 == 0) {
        CORE.cleanUp(filter);
      }
      filter = step % 503 == 0 ? filter.copy() : filter;
      if (step % 4_001 == 0) {
        filter = SlidingWindowFilter.readFrom(new ByteArrayInputStream(Windows.bytesOf(filter)));
        CORE.stopClock(filter);
      }
    }
    assertSizeAndStructure(filter);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eventWindowAgesKeysFromTheirTimestamps(int seed) throws IOException {
    random = new SplittableRandom(seed);
    long length = 100 + random.nextLong(5_000);
    boolean renews = seed % 2 == 0;
    now = Long.MIN_VALUE / 2;
    long watermark = 0;
    SlidingWindowFilter filter = timed(seed, length).eventTime().build();
    for (int step = 0; step < 12_000; step++) {
      if (step > 500) {
        watermark += timeStep(length);
        now = Math.max(now, watermark);
        filter.advanceTo(Instant.ofEpochMilli(watermark));
      }
      long key = random.nextLong(1_500);
      long spread = length << random.nextInt(5) >> 2;
      long timestamp = watermark + random.nextLong(-spread, spread);
      boolean found = check(filter, key, length, length + length / 5);
      assertThat(filter.addIfAbsent(key, Instant.ofEpochMilli(timestamp))).isEqualTo(!found);
      if (!found || renews) {
        storedAt.merge(key, Math.max(now, timestamp), Math::max);
      }
      filter = step % 1_009 == 0 ? reloaded(filter, clock) : filter;
      filter = step % 503 == 0 ? filter.copy() : filter;
    }
    filter.advanceTo(Instant.ofEpochMilli(now + 6 * length));
    assertThat(filter.size()).isZero();
    assertSound(filter);
  }

  /** Half of the filters have an estimate so small that they open a second tier. */
  private static SlidingWindowFilter.Builder timed(int seed, long length) {
    SlidingWindowFilter.Builder builder = seeded(EXACT).window(Duration.ofMillis(length));
    return renewing(seed % 4 < 2 ? builder.expectedKeys(40) : builder, seed % 2 == 0);
  }

  private static SlidingWindowFilter.Builder renewing(
      SlidingWindowFilter.Builder builder, boolean renews) {
    return renews ? builder.renewOnSighting() : builder;
  }

  /** Mostly small steps, with a rare gap or step back. */
  private long timeStep(long length) {
    return switch (random.nextInt(1_500)) {
      case 0 -> random.nextLong(4 * length);
      case 1 -> -random.nextLong(length);
      default -> random.nextInt(8) == 0 ? random.nextLong(length / 50 + 1) : 0;
    };
  }

  private boolean check(SlidingWindowFilter filter, long key, long keptUpTo, long forgottenFrom) {
    boolean found = filter.mightContain(key);
    long age = storedAt.containsKey(key) ? now - storedAt.get(key) : Long.MAX_VALUE;
    if (found ? age >= forgottenFrom : age <= keptUpTo) {
      throw new AssertionError("key " + key + " of age " + age + " in " + filter + ": " + found);
    }
    return found;
  }

  private void assertSizeAndStructure(SlidingWindowFilter filter) {
    assertThat(filter.size())
        .isEqualTo(storedAt.keySet().stream().filter(filter::mightContain).count());
    assertSound(filter);
  }
}
