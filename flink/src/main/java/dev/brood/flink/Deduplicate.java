package dev.brood.flink;

import java.util.Objects;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/**
 * Passes on the first event with each id, and holds back its repeats for a window.
 *
 * <pre>{@code
 * DataStream<Click> unique =
 *     Deduplicate.exact(clicks, Click::id, DedupWindow.ofEventTime(Duration.ofHours(24)))
 *         .uid("dedup");
 * }</pre>
 *
 * <p>An id is a {@code CharSequence}, {@code Long}, {@code Integer}, {@code UUID} or {@code
 * byte[]}, or a Flink {@code Tuple} or {@code Row} of these. Any other, or null, fails the job.
 * State is checkpointed with the sources' positions, and restores at any parallelism; give the
 * operator a {@code uid} so that savepoints find it.
 *
 * <p>In BATCH execution the events are sorted on disk instead, and both methods are exact.
 */
public final class Deduplicate {
  private Deduplicate() {}

  /**
   * Never takes one id for another. Ids are kept in keyed state, behind a filter that spares nearly
   * every new id the read.
   */
  public static <T> SingleOutputStreamOperator<T> exact(
      DataStream<T> events, KeySelector<T, ?> id, DedupWindow window) {
    return apply(events, id, DedupSettings.exact(window));
  }

  /**
   * Keeps a filter of a few bytes an id. No repeat gets through, and a distinct event is taken for
   * one with a chance of at most {@code falsePositiveRate}. The window may be up to a fifth longer
   * than asked.
   *
   * @throws IllegalArgumentException unless the rate is at least 1e-15 and below 1
   */
  public static <T> SingleOutputStreamOperator<T> approximate(
      DataStream<T> events, KeySelector<T, ?> id, DedupWindow window, double falsePositiveRate) {
    return apply(events, id, DedupSettings.approximate(window, falsePositiveRate));
  }

  /** The events that were held back, given what {@link #exact} or {@link #approximate} returned. */
  public static <T> DataStream<T> repeatsOf(SingleOutputStreamOperator<T> deduplicated) {
    return deduplicated.getSideOutput(DedupOperator.repeatsTag(deduplicated.getType()));
  }

  private static <T> SingleOutputStreamOperator<T> apply(
      DataStream<T> events, KeySelector<T, ?> id, DedupSettings settings) {
    EventIds<T> ids =
        new EventIds<>(events.getExecutionEnvironment().clean(Objects.requireNonNull(id)));
    return events
        .keyBy(ids, Types.INT)
        .transform(
            "Deduplicate",
            events.getType(),
            new DedupOperatorFactory<>(ids, settings, events.getType()))
        .setDescription("Deduplicate: " + settings);
  }
}
