package dev.brood.flink;

import java.util.Map;
import java.util.NavigableMap;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.streaming.api.operators.sorted.state.BatchExecutionKeyedStateBackend;

/**
 * Exact mode's keyed state: for each bucket and generation, a map from id to its stamp, the time
 * that its age runs from. A generation is half a window of stamps, and is the map's namespace.
 *
 * <p>Flink's time to live knows only processing time, and a timer for each id would cost more than
 * the read that the filter saves. Instead a generation's maps are cleared whole once its last stamp
 * has expired; until then the stamps decide.
 */
final class ExactIds {
  private final MapStateDescriptor<String, Long> descriptor =
      new MapStateDescriptor<>("brood-ids-v1", StringSerializer.INSTANCE, LongSerializer.INSTANCE);
  private final KeyedStateBackend<Integer> backend;
  private final long window;
  private final long generationLength;

  ExactIds(KeyedStateBackend<Integer> backend, long window) {
    this.backend = backend;
    this.window = window;
    generationLength = (window + 1) / 2;
  }

  /** Whether the current bucket has the id, unexpired. It is most likely just before this stamp. */
  boolean contains(Shard shard, String id, long stamp) throws Exception {
    long horizon = horizon(shard);
    long own = generationOf(stamp);
    NavigableMap<Long, Buckets> live = shard.generations.tailMap(generationOf(horizon), true);
    return isIn(live.headMap(own, true).descendingMap(), id, horizon)
        || isIn(live.tailMap(own, false), id, horizon);
  }

  /** Stores the id in the current bucket. */
  void add(Shard shard, String id, long stamp) throws Exception {
    long generation = generationOf(stamp);
    mapOf(generation).put(id, stamp);
    shard.generations.computeIfAbsent(generation, g -> new Buckets()).add(backend.getCurrentKey());
  }

  /** Clears one expired map, changing the current key; false if the shard has none. */
  boolean clearOneExpired(Shard shard) throws Exception {
    Map.Entry<Long, Buckets> oldest = shard.generations.firstEntry();
    if (oldest == null || oldest.getKey() >= generationOf(horizon(shard))) {
      return false;
    }
    // In ascending order, so that RocksDB's scan never runs on over the last one's tombstones.
    int bucket = oldest.getValue().removeFirst();
    if (oldest.getValue().size() == 0) {
      shard.generations.pollFirstEntry();
    }
    // Batch execution holds one key's state at a time, and would drop it on a change of key.
    if (!(backend instanceof BatchExecutionKeyedStateBackend)) {
      backend.setCurrentKey(bucket);
      mapOf(oldest.getKey()).clear();
    }
    return true;
  }

  private boolean isIn(Map<Long, Buckets> generations, String id, long horizon) throws Exception {
    for (Map.Entry<Long, Buckets> generation : generations.entrySet()) {
      if (generation.getValue().contains(backend.getCurrentKey())) {
        Long stamp = mapOf(generation.getKey()).get(id);
        if (stamp != null && stamp >= horizon) {
          return true;
        }
      }
    }
    return false;
  }

  /** The oldest stamp that has not expired. */
  private long horizon(Shard shard) {
    return Math.max(shard.time(), Long.MIN_VALUE + window) - window;
  }

  private long generationOf(long stamp) {
    return Math.floorDiv(stamp, generationLength);
  }

  private MapState<String, Long> mapOf(long generation) throws Exception {
    return backend.getPartitionedState(generation, LongSerializer.INSTANCE, descriptor);
  }
}
