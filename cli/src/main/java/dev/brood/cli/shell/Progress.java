package dev.brood.cli.shell;

import java.io.PrintStream;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;

/** A line of progress that appears only after a second of work. Thread-safe. */
public final class Progress implements AutoCloseable {
  /** The total of work whose end is not known. */
  public static final long UNKNOWN = -1;

  private static final long DELAY_NANOS = 1_000_000_000;
  private static final long REDRAW_NANOS = 200_000_000;
  private static final int BAR_COLUMNS = 30;

  private final String task;
  private final long total;
  private final LongFunction<String> amount;
  private final BooleanSupplier wanted;
  private final PrintStream err;
  private final long start = System.nanoTime();
  private long nextDrawNanos = DELAY_NANOS;
  private long done;
  private boolean shown;

  /** {@code wanted} is asked once, when the line is due, so it may take a few milliseconds. */
  Progress(
      String task,
      long total,
      LongFunction<String> amount,
      BooleanSupplier wanted,
      PrintStream err) {
    this.task = task;
    this.total = total;
    this.amount = amount;
    this.wanted = wanted;
    this.err = err;
  }

  /** Progress that never appears. */
  public static Progress hidden() {
    return new Progress("", UNKNOWN, Long::toString, () -> false, System.err);
  }

  /** Records that so many more steps are done. */
  public synchronized void advance(long steps) {
    done += steps;
    long nanos = System.nanoTime() - start;
    if (nanos < nextDrawNanos) {
      return;
    }
    shown = shown || wanted.getAsBoolean();
    nextDrawNanos = shown ? nanos + REDRAW_NANOS : Long.MAX_VALUE;
    if (shown) {
      // With wrapping on, a narrow terminal would get a new line at every update.
      err.print("\r\033[?7l" + line(TimeUnit.NANOSECONDS.toSeconds(nanos)) + "\033[K\033[?7h");
    }
  }

  private String line(long seconds) {
    if (total <= 0) {
      return task + ": " + amount.apply(done) + " in " + clock(seconds);
    }
    double share = Math.min(1, (double) done / total);
    String bar = "=".repeat((int) (share * BAR_COLUMNS));
    String left = share == 0 ? "" : "  " + clock((long) (seconds / share) - seconds) + " left";
    return String.format(
        "%s: %3d%% [%s] %s%s",
        task,
        (int) (100 * share),
        bar + " ".repeat(BAR_COLUMNS - bar.length()),
        amount.apply(done),
        left);
  }

  private static String clock(long seconds) {
    return String.format("%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
  }

  @Override
  public synchronized void close() {
    nextDrawNanos = Long.MAX_VALUE;
    if (shown) {
      err.print("\r\033[K");
      shown = false;
    }
  }
}
