package dev.brood.flink;

import com.esotericsoftware.kryo.DefaultSerializer;
import dev.brood.SlidingWindowFilter;
import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.api.java.typeutils.runtime.kryo.JavaSerializer;

/**
 * How close to an event that was passed on another with its id must be to count as a repeat.
 * Repeats do not prolong the window.
 *
 * @param length at least a millisecond
 * @param eventTime whether the events' timestamps count, rather than the task manager's clock
 */
@DefaultSerializer(JavaSerializer.class) // The Kryo of Flink 1.20 cannot write a record.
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
   * Holds back an event whose timestamp is less than this far from that of one passed on. The
   * latter is remembered until the watermark is this far past its timestamp or, if it was late,
   * past the watermark at which it arrived.
   */
  public static DedupWindow ofEventTime(Duration length) {
    return new DedupWindow(length, true);
  }

  /**
   * Remembers an id for this long from when it was processed. Time while the job is down counts. In
   * BATCH execution no time passes, so each id is passed on once.
   */
  public static DedupWindow ofProcessingTime(Duration length) {
    return new DedupWindow(length, false);
  }

  @Override
  public String toString() {
    return describe(length, eventTime);
  }

  /** Takes any length, as that of a damaged state. */
  static String describe(Duration length, boolean eventTime) {
    return length + (eventTime ? " of event time" : " of processing time");
  }
}
