package dev.brood.flink;

import dev.brood.SlidingWindowFilter;
import java.io.Serializable;
import java.time.Duration;

/**
 * How long an id is remembered, counted from the event that was passed on. Repeats do not prolong
 * it.
 *
 * @param length at least a millisecond
 * @param eventTime whether watermarks move the window, rather than the task manager's clock
 */
public record DedupWindow(Duration length, boolean eventTime) implements Serializable {
  /**
   * Checks the length.
   *
   * @throws IllegalArgumentException if no filter could have such a window
   */
  public DedupWindow {
    SlidingWindowFilter.builder().window(length);
  }

  /**
   * Remembers an id until the watermark passes its event's timestamp by this much. A late event is
   * remembered for this long from the watermark at which it arrived.
   */
  public static DedupWindow ofEventTime(Duration length) {
    return new DedupWindow(length, true);
  }

  /**
   * Remembers an id for this long from when it was processed. Time while the job is down counts.
   */
  public static DedupWindow ofProcessingTime(Duration length) {
    return new DedupWindow(length, false);
  }

  @Override
  public String toString() {
    return length + (eventTime ? " of event time" : " of processing time");
  }
}
