package dev.brood.flink;

import dev.brood.SlidingWindowFilter;
import java.io.Serializable;
import java.time.Duration;

/**
 * The choices that an operator's state depends on.
 *
 * @param rate the chance of dropping a distinct event, which is 0 in exact mode
 */
record DedupSettings(long windowMillis, boolean eventTime, double rate) implements Serializable {
  /** The share of new ids for which exact mode reads keyed state in vain. */
  private static final double NEEDLESS_READS = 0.001;

  private static final double LEAST_RATE = 1e-15;

  static DedupSettings exact(DedupWindow window) {
    return of(window, 0);
  }

  static DedupSettings approximate(DedupWindow window, double rate) {
    // Refused here, while the job is being built, rather than on a task manager.
    SlidingWindowFilter.builder().falsePositiveRate(rate);
    return of(window, rate);
  }

  boolean isExact() {
    return rate == 0;
  }

  /**
   * The operator tells the filter the time, of either kind.
   *
   * @param spentRate the rate of other filters that are asked about the same events
   */
  SlidingWindowFilter newFilter(double spentRate) {
    SlidingWindowFilter.Builder builder =
        SlidingWindowFilter.builder().window(Duration.ofMillis(windowMillis)).eventTime();
    // A new id that matches another's entry must keep that entry alive for its own whole window.
    return isExact()
        ? builder.falsePositiveRate(NEEDLESS_READS).renewOnSighting().build()
        : builder.falsePositiveRate(Math.max(rate - spentRate, LEAST_RATE)).build();
  }

  @Override
  public String toString() {
    return (isExact() ? "exact" : "approximate at " + rate)
        + " over "
        + DedupWindow.describe(Duration.ofMillis(windowMillis), eventTime);
  }

  private static DedupSettings of(DedupWindow window, double rate) {
    return new DedupSettings(window.length().toMillis(), window.eventTime(), rate);
  }
}
