package dev.brood.flink;

import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

enum Mode {
  EXACT,
  /** At a rate so low that no run meets a false positive. */
  APPROXIMATE;

  SingleOutputStreamOperator<Event> apply(DataStream<Event> events, DedupWindow window) {
    return this == EXACT
        ? Deduplicate.exact(events, Event::id, window).uid("dedup")
        : Deduplicate.approximate(events, Event::id, window, 1e-12).uid("dedup");
  }
}
