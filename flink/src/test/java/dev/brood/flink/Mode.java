package dev.brood.flink;

import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

enum Mode {
  EXACT,
  /** At a rate so low that no run meets a false positive. */
  APPROXIMATE;

  SingleOutputStreamOperator<Event> apply(DataStream<Event> events, DedupWindow window) {
    return apply(events, Event::id, window);
  }

  <T> SingleOutputStreamOperator<T> apply(
      DataStream<T> events, KeySelector<T, ?> id, DedupWindow window) {
    return this == EXACT
        ? Deduplicate.exact(events, id, window).uid("dedup")
        : Deduplicate.approximate(events, id, window, 1e-12).uid("dedup");
  }
}
