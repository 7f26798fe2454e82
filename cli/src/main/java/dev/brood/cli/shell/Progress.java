package dev.brood.cli.shell;

import java.io.PrintStream;
import java.time.Duration;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarConsumer;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar that appears only on a terminal, after a second of work. Thread-safe. */
public final class Progress implements AutoCloseable {
  /** The total of work whose end is not known. */
  public static final long UNKNOWN = -1;

  private static final long DELAY_NANOS = 1_000_000_000;
  private static final int COLUMNS = 79;

  private final String task;
  private final long total;
  private final boolean countsBytes;
  private final PrintStream err;
  private final long start = System.nanoTime();
  private boolean pending;
  private long done;
  private @Nullable ProgressBar bar;

  Progress(String task, long total, boolean countsBytes, boolean wanted, PrintStream err) {
    this.task = task;
    this.total = total;
    this.countsBytes = countsBytes;
    this.pending = wanted;
    this.err = err;
  }

  /** A bar that never appears. */
  public static Progress hidden() {
    return new Progress("", UNKNOWN, false, false, System.err);
  }

  /** Records that so many more steps are done. */
  public synchronized void advance(long steps) {
    done += steps;
    if (bar != null) {
      bar.stepTo(done);
    } else if (pending && System.nanoTime() - start > DELAY_NANOS) {
      pending = false;
      bar = Streams.isTerminal("stderr") ? show() : null;
    }
  }

  private ProgressBar show() {
    ProgressBarBuilder builder =
        new ProgressBarBuilder()
            .setTaskName(task)
            .setInitialMax(total)
            .startsFrom(done, Duration.ofNanos(System.nanoTime() - start))
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis(200)
            .setConsumer(new UnwrappedLine(err))
            .clearDisplayOnFinish();
    return (countsBytes ? builder.setUnit(" MB", 1_000_000) : builder).build();
  }

  @Override
  public synchronized void close() {
    pending = false;
    if (bar != null) {
      bar.close();
      bar = null;
    }
  }

  /** Draws with wrapping off, or a narrow terminal would get a new line at every update. */
  private record UnwrappedLine(PrintStream err) implements ProgressBarConsumer {
    @Override
    public int getMaxRenderedLength() {
      return COLUMNS;
    }

    @Override
    public void accept(String line) {
      err.print("\r\033[?7l" + line + "\033[?7h");
    }

    @Override
    public void clear() {
      err.print("\r\033[K");
    }

    @Override
    public void close() {}
  }
}
