package dev.brood.bench.measure;

import java.util.List;
import java.util.function.Supplier;

/**
 * A benchmark that is timed in rounds. Benchmarks take short turns, so a machine whose speed drifts
 * changes their times and not their ratios.
 *
 * @param keys how many keys one run of the task handles
 * @param tasks makes the task of each thread
 */
record Turn(String name, int threads, int keys, Supplier<Task> tasks) {
  /** Runs a round to warm up and then the measured ones. */
  static void takeAll(List<Turn> turns, int rounds, int roundMillis, Figures figures) {
    for (int round = -1; round < rounds; round++) {
      for (Turn turn : turns) {
        double nanos = Jmh.repeatFor(roundMillis, turn.threads, turn.tasks);
        if (round >= 0) {
          figures.addNanos(turn.name, nanos / turn.keys / turn.threads);
        }
      }
    }
  }
}
