package dev.brood.bench.measure;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Times a {@link Task} with JMH, in this JVM. A fork for each benchmark would have to fill its
 * filter again, which takes a hundred times as long as the measurement, and contenders could not
 * take turns.
 */
@State(Scope.Thread)
public class Jmh {
  /** JMH makes this class's instances itself, so they find their work here. */
  private static volatile @Nullable Supplier<Task> current;

  private final Task task = Objects.requireNonNull(current).get();

  @Setup(Level.Invocation)
  public void before() {
    task.before().run();
  }

  @Benchmark
  public long timed() {
    return task.timed().getAsLong();
  }

  @TearDown(Level.Invocation)
  public void after() {
    task.after().run();
  }

  /** Repeats the task for a time, and returns the nanoseconds that a thread takes for one. */
  static double repeatFor(int millis, int threads, Supplier<Task> tasks) {
    ChainedOptionsBuilder options = new OptionsBuilder().include(Jmh.class.getName()).forks(0);
    options.mode(Mode.AverageTime).threads(threads).timeUnit(TimeUnit.NANOSECONDS);
    // Brings a small filter back into cache, from which the other contenders have pushed it.
    options.warmupIterations(1).warmupTime(TimeValue.milliseconds(millis / 4));
    options.measurementIterations(1).measurementTime(TimeValue.milliseconds(millis));
    options.shouldFailOnError(true).verbosity(VerboseMode.SILENT);
    current = tasks;
    try {
      return new Runner(options.build()).runSingle().getPrimaryResult().getScore();
    } catch (RunnerException e) {
      throw new IllegalStateException("a benchmark failed", e);
    } finally {
      current = null;
    }
  }
}
