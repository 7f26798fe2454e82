package dev.brood.internal.window;

import java.time.InstantSource;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The time of a window that runs on a clock. It never goes back.
 *
 * <p>With no clock given, it runs on {@link System#nanoTime}, which no setting of the wall clock
 * moves. A given clock may step back. After a step of up to two windows, the time waits for the
 * clock. A longer step is skipped: the time goes on from where it was. Such a step may be corrected
 * later, and the correction must not count as time that passed, so it is remembered as a
 * <i>debt</i>. A step forward of at least half a debt pays that off before any of it counts. A
 * shorter one is taken for an idle spell.
 */
final class WindowClock {
  private static final int MAX_DEBTS = 8;
  private static final long UNREAD = Long.MIN_VALUE;

  private final @Nullable InstantSource source;
  private final long longestWait;
  private final long startNanos = System.nanoTime();

  /** In rising order, with zeros for those that are unused. */
  private final long[] debts = new long[MAX_DEBTS];

  /** How far the clock has to go before the time moves again. */
  private long wait;

  private volatile long reading = UNREAD;
  private volatile long millis;

  /** The window's time and the clock's at one moment, as a file keeps them. */
  record Moment(long millis, long reading) {}

  /** Takes null for the system's time. */
  WindowClock(long windowMillis, @Nullable InstantSource source, @Nullable Moment saved) {
    longestWait = 2 * windowMillis;
    this.source = source;
    if (saved != null) {
      millis = saved.millis;
      reading = saved.reading;
      stepBack(Math.max(0, saved.millis - saved.reading));
    }
    if (source == null) {
      observe(System.currentTimeMillis());
    }
  }

  long millis() {
    if (source == null) {
      return millis + (System.nanoTime() - startNanos) / 1_000_000;
    }
    return Span.clamp(source.millis()) == reading ? millis : readAgain(source);
  }

  synchronized Moment now() {
    long now = millis();
    return new Moment(now, source == null ? System.currentTimeMillis() : reading);
  }

  /** Under the lock, so that two threads' readings cannot cross and look like a step. */
  private synchronized long readAgain(InstantSource clock) {
    observe(Span.clamp(clock.millis()));
    return millis;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // One thread at a time is here.
  private void observe(long next) {
    if (reading == UNREAD) {
      millis = next;
    } else if (next < reading) {
      stepBack(reading - next);
    } else {
      millis = Span.clamp(millis + repay(next - reading));
    }
    reading = next;
  }

  private void stepBack(long step) {
    if (step <= longestWait) {
      wait = Math.min(wait + step, 2 * Span.MAX_TICKS);
    } else {
      // With no place left, the two smallest debts become one.
      debts[1] = Math.min(debts[0] + debts[1], 2 * Span.MAX_TICKS);
      debts[0] = step;
      Arrays.sort(debts);
    }
  }

  /** Returns what is left of a step forward. */
  private long repay(long step) {
    long left = step;
    for (int i = MAX_DEBTS - 1; i >= 0 && debts[i] > 0; i--) {
      long paid = 2 * left >= debts[i] ? Math.min(left, debts[i]) : 0;
      debts[i] -= paid;
      left -= paid;
    }
    Arrays.sort(debts);
    long waited = Math.min(left, wait);
    wait -= waited;
    return left - waited;
  }
}
