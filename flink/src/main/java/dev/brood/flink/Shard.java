package dev.brood.flink;

import dev.brood.SlidingWindowFilter;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The live state of one key group. It moves between subtasks whole. */
final class Shard {
  final SlidingWindowFilter filter;

  /** For each generation, the buckets that have a map in keyed state; see {@link ExactIds}. */
  final NavigableMap<Long, Buckets> generations = new TreeMap<>();

  /** Kept here because Flink restarts every watermark from nothing after a restore. */
  private long time;

  Shard(SlidingWindowFilter filter, long time) {
    this.filter = filter;
    this.time = time;
  }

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
