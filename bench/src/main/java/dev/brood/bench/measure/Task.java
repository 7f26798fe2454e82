package dev.brood.bench.measure;

import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * One thread's work, to be repeated. Most tasks handle one chunk of keys.
 *
 * @param before makes the keys, untimed
 * @param timed returns something that depends on every answer
 * @param after puts back what was removed, untimed
 */
record Task(Runnable before, LongSupplier timed, Runnable after) {
  /** Enough keys to hide the cost of reading the clock, and few enough to stay in cache. */
  static final int CHUNK = 1000;

  static Task reading(Runnable before, LongSupplier timed) {
    return new Task(before, timed, () -> {});
  }

  static Task writing(Runnable before, Runnable timed) {
    return writing(before, timed, () -> {});
  }

  static Task writing(Runnable before, Runnable timed, Runnable after) {
    LongSupplier unanswered =
        () -> {
          timed.run();
          return 0;
        };
    return new Task(before, unanswered, after);
  }

  /** Times work on random keys, of which that share are among the first {@code stored}. */
  static Task onDrawnKeys(int stored, double storedShare, ToLongFunction<long[]> timed) {
    SplittableRandom random = new SplittableRandom();
    long[] keys = new long[CHUNK];
    return reading(
        () -> Keys.draw(keys, random, storedShare, 0, stored), () -> timed.applyAsLong(keys));
  }

  /** Times a change to an object that is made afresh for each run. */
  static <T> Task changing(Supplier<T> fresh, Consumer<T> change) {
    AtomicReference<T> target = new AtomicReference<>();
    return writing(() -> target.set(fresh.get()), () -> change.accept(target.get()));
  }

  /** Times the making of an object. */
  static Task making(Callable<?> maker) {
    return reading(
        () -> {},
        () -> {
          try {
            return System.identityHashCode(maker.call());
          } catch (Exception e) {
            throw new IllegalStateException("a benchmark failed", e);
          }
        });
  }

  /** Work that may throw. */
  interface ThrowingWork {
    void run() throws Exception;
  }

  static Task running(ThrowingWork action) {
    return making(
        () -> {
          action.run();
          return action;
        });
  }

  /** Runs once, and returns the nanoseconds of the timed part. */
  long timeOnce() {
    before.run();
    long start = System.nanoTime();
    long unused = timed.getAsLong();
    long nanos = System.nanoTime() - start;
    after.run();
    return nanos;
  }

  long runOnce() {
    before.run();
    long result = timed.getAsLong();
    after.run();
    return result;
  }
}
