package dev.brood.window;

import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.window.Windows.EXACT;
import static dev.brood.window.Windows.offer;
import static dev.brood.window.Windows.reloaded;
import static dev.brood.window.Windows.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.SlidingWindowFilter;
import dev.brood.testing.Threads;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowThreadsTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void racingThreadsAreToldOnceThatAKeyIsNew(boolean growing) {
    int keys = 50_000;
    SlidingWindowFilter filter =
        growing
            ? seeded(EXACT).window(Duration.ofDays(1)).expectedKeys(100).build()
            : seeded(EXACT).window(keys).build();
    AtomicIntegerArray told = new AtomicIntegerArray(keys);
    Threads.run(
        8,
        thread -> LongStream.of(offer(filter, 0, keys)).forEach(k -> told.addAndGet((int) k, 1)));
    assertThat(IntStream.range(0, keys).filter(key -> told.get(key) != 1)).isEmpty();
    assertThat(filter.size()).isEqualTo(keys);
  }

  @Test
  void countWindowNeverMissesAKeyWithinItWhileOthersWrite() {
    int length = 2_000;
    SlidingWindowFilter filter = seeded(EXACT).window(length).build();
    AtomicLong begun = new AtomicLong();
    int threads = 4;
    Threads.run(
        threads,
        thread -> {
          for (int i = 0; i < 150_000; i++) {
            long key = begun.getAndIncrement();
            assertThat(filter.addIfAbsent(key)).isTrue();
            // Each other thread may have begun one store before this one and made it after.
            assertThat(filter.mightContain(key) || begun.get() - key + threads > length).isTrue();
          }
        });
    assertThat(filter.size()).isBetween((long) length, length * 6L / 5);
  }

  /** Tags wrap, tables grow and shrink, tiers open and close, and early keys move, all at once. */
  @Test
  void renewedKeysAreNeverMissed() {
    SlidingWindowFilter filter =
        seeded(EXACT)
            .window(Duration.ofMillis(100))
            .eventTime()
            .renewOnSighting()
            .expectedKeys(300)
            .build();
    filter.advanceTo(Instant.EPOCH);
    offer(filter, 0, 200);
    Threads.run(
        1,
        thread -> {
          for (long step = 1; step <= 3_000; step++) {
            Instant time = Instant.ofEpochMilli(10 * step);
            filter.advanceTo(time);
            for (long key = step % 10; key < 200; key += 10) {
              assertThat(filter.addIfAbsent(key, time.plusMillis(key % 3 * 70))).isFalse();
            }
            offer(filter, 1_000 * step, 1_000 * step + (step % 50 < 5 ? 1_000 : 5));
          }
        },
        () -> assertFinds(filter, 0, 200));
  }

  @Test
  void saveHoldsEveryEarlierKeyWhileTheFilterGrows() {
    SlidingWindowFilter filter =
        seeded(EXACT).window(Duration.ofHours(1)).eventTime().expectedKeys(50).build();
    AtomicLong done = new AtomicLong();
    Threads.run(
        1,
        thread -> {
          for (long key = 0; key < 100_000; key++) {
            // Each key starts too far ahead for a tag; time then moves it to a table.
            filter.addIfAbsent(key, Instant.ofEpochSecond(key / 10 + 7_200));
            filter.advanceTo(Instant.ofEpochSecond(key / 10));
            done.set(key + 1);
          }
        },
        () -> {
          long stored = done.get();
          assertFinds(reloaded(filter, InstantSource.system()), 0, stored);
        });
  }
}
