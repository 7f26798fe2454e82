package dev.brood.flink;

import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyGroupStatePartitionStreamProvider;
import org.apache.flink.runtime.state.KeyedStateCheckpointOutputStream;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Holds one live {@link Shard} for each of its key groups, and writes them to raw keyed state at a
 * checkpoint. That works alike on every state back end, and Flink hands each key group's bytes to
 * whichever subtask owns the group after a restore.
 *
 * <p>A shard learns the time when it gets an event, and all do on a periodic tick, so memory is
 * freed while no events come. The tick runs on the task's own thread, between events.
 */
final class DedupOperator<T> extends AbstractStreamOperator<T>
    implements OneInputStreamOperator<T, T> {
  private static final long serialVersionUID = 1;

  /** Below the last watermark even after an operator upstream has held that back by its delay. */
  private static final long END_OF_TIME = Long.MAX_VALUE / 2;

  private static final long IDLE_TICK_MILLIS = 200;

  /** While expired ids wait, deleting gets two thirds of the thread, so it outpaces storing. */
  private static final long BUSY_TICK_MILLIS = 10;

  private static final long CLEARING_NANOS = TimeUnit.MILLISECONDS.toNanos(2 * BUSY_TICK_MILLIS);

  private final EventIds<T> ids;
  private final Settings settings;
  private final OutputTag<T> repeats;

  private transient int allKeyGroups;
  private transient int firstKeyGroup;
  private transient Shard[] shards;
  private transient @Nullable ExactIds exactIds;
  private transient DedupMetrics counts;
  private transient long watermark;

  DedupOperator(EventIds<T> ids, Settings settings, OutputTag<T> repeats) {
    this.ids = ids;
    this.settings = settings;
    this.repeats = repeats;
  }

  @Override
  protected boolean isUsingCustomRawKeyedState() {
    return true;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws IOException {
    // No keyed timers are used. Left in place, heap timers on RocksDB would claim the raw keyed
    // state for themselves and fail every checkpoint.
    timeServiceManager = null;
    TaskInfo task = getRuntimeContext().getTaskInfo();
    allKeyGroups = task.getMaxNumberOfParallelSubtasks();
    KeyGroupRange own =
        KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
            allKeyGroups, task.getNumberOfParallelSubtasks(), task.getIndexOfThisSubtask());
    firstKeyGroup = own.getStartKeyGroup();
    shards = new Shard[own.getNumberOfKeyGroups()];
    ShardSerializer serializer = new ShardSerializer(settings);
    for (KeyGroupStatePartitionStreamProvider saved : context.getRawKeyedStateInputs()) {
      shards[saved.getKeyGroupId() - firstKeyGroup] = serializer.read(saved.getStream());
    }
    Arrays.setAll(
        shards,
        i -> shards[i] != null ? shards[i] : new Shard(settings.newFilter(), Long.MIN_VALUE));
    exactIds =
        settings.isExact() ? new ExactIds(getKeyedStateBackend(), settings.windowMillis()) : null;
    counts = new DedupMetrics(getMetricGroup(), Arrays.stream(shards).map(s -> s.filter).toList());
    watermark = Long.MIN_VALUE;
  }

  @Override
  public void open() throws Exception {
    super.open();
    tickAfter(IDLE_TICK_MILLIS);
  }

  @Override
  public void processElement(StreamRecord<T> event) throws Exception {
    int keyGroup = KeyGroupRangeAssignment.assignToKeyGroup(getCurrentKey(), allKeyGroups);
    Shard shard = shards[keyGroup - firstKeyGroup];
    shard.advanceTo(now());
    if (isNew(shard, ids.idOf(event.getValue()), stampOf(event, shard))) {
      counts.emitted.inc();
      output.collect(event);
    } else {
      counts.repeats.inc();
      output.collect(repeats, event);
    }
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    // The last watermark means that the input ended or was drained. Obeying it would leave a
    // savepoint that has forgotten every id, and in which no later one could ever expire.
    if (mark.getTimestamp() < END_OF_TIME) {
      watermark = mark.getTimestamp();
    }
    super.processWatermark(mark);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    KeyedStateCheckpointOutputStream out = context.getRawKeyedOperatorStateOutput();
    ShardSerializer serializer = new ShardSerializer(settings);
    for (int i = 0; i < shards.length; i++) {
      shards[i].advanceTo(now());
      out.startNewKeyGroup(firstKeyGroup + i);
      serializer.write(shards[i], out);
    }
  }

  private boolean isNew(Shard shard, String id, long stamp) throws Exception {
    boolean certainlyNew = shard.filter.addIfAbsent(id, Instant.ofEpochMilli(stamp));
    if (exactIds == null) {
      return certainlyNew;
    }
    if (!certainlyNew) {
      counts.stateLookups.inc();
      if (exactIds.contains(shard, id, stamp)) {
        return false;
      }
      counts.falsePositives.inc();
    }
    exactIds.add(shard, id, stamp);
    return true;
  }

  /** The time that the event's id would age from. */
  private long stampOf(StreamRecord<T> event, Shard shard) {
    if (!settings.eventTime()) {
      return shard.time();
    }
    // Flink gives this value both for no timestamp and for a source's unset one.
    if (event.getTimestamp() == Long.MIN_VALUE) {
      throw new IllegalStateException(
          "an event has no timestamp: give the stream a WatermarkStrategy with a timestamp"
              + " assigner, or use DedupWindow.ofProcessingTime");
    }
    if (event.getTimestamp() <= shard.time()) {
      counts.lateEvents.inc();
    }
    return Math.max(event.getTimestamp(), shard.time());
  }

  private long now() {
    return settings.eventTime() ? watermark : processingTimeService.getCurrentProcessingTime();
  }

  private void tickAfter(long millis) {
    var unused =
        processingTimeService.registerTimer(
            processingTimeService.getCurrentProcessingTime() + millis,
            time -> tickAfter(expireSome() ? BUSY_TICK_MILLIS : IDLE_TICK_MILLIS));
  }

  /** Returns whether it ran out of time. */
  private boolean expireSome() throws Exception {
    long start = System.nanoTime();
    for (Shard shard : shards) {
      shard.advanceTo(now());
      do {
        if (System.nanoTime() - start > CLEARING_NANOS) {
          return true;
        }
      } while (exactIds != null && exactIds.clearOneExpired(shard));
    }
    return false;
  }
}
