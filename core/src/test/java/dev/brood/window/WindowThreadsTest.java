package dev.brood.window;

import static dev.brood.friend.CoreAccess.CORE;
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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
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

  /** Each store is followed by lookups at both edges. The larger window has several shards. */
  @ParameterizedTest
  @ValueSource(ints = {2_000, 300_000})
  void countWindowHoldsJustItsLastStoresWhileManyWrite(int length) {
    int threads = 4;
    int keys = 300_000 + 3 * length;
    SlidingWindowFilter filter = seeded(EXACT).window(length).build();
    AtomicInteger begun = new AtomicInteger();
    AtomicIntegerArray begunWhenStored = new AtomicIntegerArray(keys);
    Threads.run(
        threads,
        thread -> {
          for (int key = begun.getAndIncrement(); key < keys; key = begun.getAndIncrement()) {
            assertThat(filter.addIfAbsent(key)).isTrue();
            begunWhenStored.set(key, begun.get());
            // Each other thread may have begun a store before a key's and made it after.
            int kept = key - length + 3 * threads;
            if (kept >= 0
                && begunWhenStored.get(kept) > 0
                && !filter.mightContain(kept)
                && begun.get() - kept + threads <= length) {
              throw new AssertionError("missed " + kept + " at " + key);
            }
            int gone = key - length * 5 / 4;
            int since = gone < 0 ? 0 : begunWhenStored.get(gone);
            if (since > 0 && key - since - threads > length * 6 / 5 && filter.mightContain(gone)) {
              throw new AssertionError("still found " + gone + " at " + key);
            }
          }
        });
    assertThat(filter.size()).isBetween((long) length, length * 6L / 5);
  }

  /** Writers move the time on, and ask for all their keys of the last window, in copies too. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void timeWindowHoldsEveryKeyWithinItWhileManyWrite(boolean stopped) {
    int threads = 3;
    long lot = 500;
    SlidingWindowFilter.Builder builder = seeded(EXACT).window(Duration.ofMillis(200));
    SlidingWindowFilter filter = (stopped ? builder : builder.eventTime()).build();
    if (stopped) {
      CORE.stopClock(filter);
    }
    AtomicLong now = new AtomicLong();
    LongConsumer tell =
        stopped
            ? millis -> CORE.tellTime(filter, millis)
            : millis -> filter.advanceTo(Instant.ofEpochMilli(millis));
    tell.accept(0);
    Threads.run(
        threads,
        thread -> {
          long[] notBefore = new long[300];
          for (int round = 0; round < notBefore.length; round++) {
            synchronized (now) {
              tell.accept(now.incrementAndGet());
              notBefore[round] = now.get();
            }
            long first = (long) thread << 32;
            assertThat(offer(filter, first + round * lot, first + round * lot + lot))
                .hasSize((int) lot);
            SlidingWindowFilter asked = round % 10 == 0 ? filter.copy() : filter;
            for (int old = round; old >= 0 && now.get() - notBefore[old] <= 200; old--) {
              long start = first + old * lot;
              long[] keys = LongStream.range(0, 20).map(i -> start + i * 25).toArray();
              int found = asked.mightContainEach(keys, new boolean[keys.length]);
              assertThat(found == keys.length || now.get() - notBefore[old] > 200).isTrue();
            }
          }
        },
        () -> {
          if (!CORE.cleanUp(filter)) {
            Thread.sleep(1);
          }
        });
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
  void aSaveOrACopyHoldsEveryEarlierKeyWhileTheFilterGrows() {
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
          assertFinds(filter.copy(), 0, stored);
        });
  }
}
