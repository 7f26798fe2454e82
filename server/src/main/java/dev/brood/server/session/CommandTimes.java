package dev.brood.server.session;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * How often each command was called and how long it took. Only the event loop uses this.
 *
 * <p>Reading the clock would cost a pipelined lookup a tenth of its time, and batched calls have no
 * time of their own. So a run of calls to one command is timed as a whole, and each call is counted
 * at the run's mean.
 */
public final class CommandTimes {
  /** The upper bounds of the histogram's buckets: 1, 4, 16 microseconds and so on, to 17 s. */
  private static final long[] BOUND_NANOS =
      LongStream.iterate(1000, n -> 4 * n).limit(13).toArray();

  private final Map<String, CommandTally> tallies = new HashMap<>();
  private @Nullable Command running;
  private long calls;
  private long startNanos;

  /** The totals of one command. */
  public static final class CommandTally {
    public final String command;

    /** The calls in each bucket. The last has no upper bound. */
    public final long[] buckets = new long[BOUND_NANOS.length + 1];

    public long calls;
    public long nanos;

    private CommandTally(String command) {
      this.command = command;
    }

    private void add(long moreCalls, long moreNanos) {
      int bucket = 0;
      while (bucket < BOUND_NANOS.length && moreNanos > BOUND_NANOS[bucket] * moreCalls) {
        bucket++;
      }
      buckets[bucket] += moreCalls;
      calls += moreCalls;
      nanos += moreNanos;
    }
  }

  /** The upper bound of each of {@link CommandTally#buckets}, in seconds. */
  public static double[] bucketBounds() {
    return DoubleStream.concat(
            LongStream.of(BOUND_NANOS).mapToDouble(nanos -> nanos / 1e9),
            DoubleStream.of(Double.POSITIVE_INFINITY))
        .toArray();
  }

  /** The commands that have been called, by name. */
  public Collection<CommandTally> tallies() {
    return tallies.values().stream().sorted(Comparator.comparing(tally -> tally.command)).toList();
  }

  /** Ends the run, because the event loop turns to other work. */
  public void pause() {
    if (running != null) {
      startRun(null);
    }
  }

  /** Counts calls that are about to begin. */
  @SuppressWarnings("ReferenceEquality") // There is one of each command.
  void count(Command command, int more) {
    if (command != running) {
      startRun(command);
    }
    calls += more;
  }

  /** Takes back calls that will be made again. */
  void uncount(int fewer) {
    calls -= fewer;
  }

  /** Takes the latest call out of its run, and times it until the returned action is run. */
  Runnable detach() {
    Command command = running;
    if (command == null) {
      return () -> {};
    }
    long start = --calls == 0 ? startNanos : System.nanoTime();
    pause();
    return () -> tally(command).add(1, System.nanoTime() - start);
  }

  private void startRun(@Nullable Command next) {
    long now = System.nanoTime();
    if (running != null && calls > 0) {
      tally(running).add(calls, now - startNanos);
    }
    running = next;
    calls = 0;
    startNanos = now;
  }

  private CommandTally tally(Command command) {
    return tallies.computeIfAbsent(command.name(), CommandTally::new);
  }
}
