package dev.brood.flink;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** What both execution modes share: reading an event's timestamp, and the two outputs. */
@SuppressWarnings("serial") // Made on the task manager by its factory, and never serialized.
abstract class DedupOperator<T> extends AbstractStreamOperator<T>
    implements OneInputStreamOperator<T, T> {
  final EventIds<T> ids;
  final DedupSettings settings;

  private final OutputTag<T> repeatsTag;
  private Counter emitted;
  private Counter repeats;

  DedupOperator(EventIds<T> ids, DedupSettings settings, TypeInformation<T> eventType) {
    this.ids = ids;
    this.settings = settings;
    repeatsTag = repeatsTag(eventType);
  }

  static <T> OutputTag<T> repeatsTag(TypeInformation<T> eventType) {
    return new OutputTag<>("brood-repeats", eventType);
  }

  @Override
  public void open() throws Exception {
    super.open();
    emitted = ownMetrics().counter("emitted");
    repeats = ownMetrics().counter("repeats");
  }

  final MetricGroup ownMetrics() {
    return getMetricGroup().addGroup("brood");
  }

  /** The event's timestamp. Only a window of processing time accepts a missing one. */
  final long timestampOf(StreamRecord<T> event) {
    // Flink gives this value both for no timestamp and for a source's unset one.
    if (settings.eventTime() && event.getTimestamp() == Long.MIN_VALUE) {
      throw new IllegalStateException(
          "an event has no timestamp: give the stream a WatermarkStrategy with a timestamp"
              + " assigner, or use DedupWindow.ofProcessingTime");
    }
    return event.getTimestamp();
  }

  final void emit(StreamRecord<T> event, boolean isNew) {
    if (isNew) {
      emitted.inc();
      output.collect(event);
    } else {
      repeats.inc();
      output.collect(repeatsTag, event);
    }
  }
}
