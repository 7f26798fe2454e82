package dev.brood.bench.measure;

import java.util.function.LongSupplier;

/**
 * One thread's work on one chunk of keys, to be repeated.
 *
 * @param before makes the keys, untimed
 * @param timed returns something that depends on every answer
 * @param after puts the filter back to full, untimed
 */
record Task(Runnable before, LongSupplier timed, Runnable after) {
  /** Enough keys to hide the cost of reading the clock, and few enough to stay in cache. */
  static final int CHUNK = 2500;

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

  long runOnce() {
    before.run();
    long result = timed.getAsLong();
    after.run();
    return result;
  }
}
