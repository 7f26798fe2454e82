package dev.brood.flink;

import dev.brood.SlidingWindowFilter;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What one key group keeps on the heap. It moves between subtasks whole. */
final class KeyGroupState {
  final SlidingWindowFilter filter;

  /** For each generation, the buckets that have maps in keyed state; see {@link StoredIds}. */
  final NavigableMap<Long, BucketSet> generations = new TreeMap<>();

  /** Kept here because Flink restarts every watermark from nothing after a restore. */
  private long time;

  KeyGroupState(SlidingWindowFilter filter, long time) {
    this.filter = filter;
    this.time = time;
  }

  static KeyGroupState empty(DedupSettings settings) {
    return new KeyGroupState(settings.newFilter(), Long.MIN_VALUE);
  }

  /** The latest watermark or reading of the clock; {@link Long#MIN_VALUE} before the first. */
  long time() {
    return time;
  }

  void advanceTo(long now) {
    if (now > time) {
      time = now;
      filter.advanceTo(Instant.ofEpochMilli(now));
    }
  }
}
