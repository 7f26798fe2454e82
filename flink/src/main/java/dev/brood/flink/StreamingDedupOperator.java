package dev.brood.flink;

import dev.brood.SlidingWindowFilter;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyGroupStatePartitionStreamProvider;
import org.apache.flink.runtime.state.KeyedStateCheckpointOutputStream;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * De-duplicates in STREAMING execution. Timestamps decide what is a repeat; the present time, which
 * is the {@link EventClock}'s or the wall clock's, decides only when an id may be forgotten.
 *
 * <p>It holds one {@link KeyGroupState} for each of its key groups, and writes them to raw keyed
 * state at a checkpoint. That works alike on every state back end, and Flink hands each key group's
 * bytes to whichever subtask owns the group after a restore.
 *
 * <p>A key group learns the time when it gets an event, and all do on a periodic tick, so memory is
 * freed while no events come. The tick runs on the task's own thread, between events.
 */
@SuppressWarnings("serial") // Never serialized.
final class StreamingDedupOperator<T> extends DedupOperator<T> {
  private static final long IDLE_TICK_MILLIS = 200;

  /** While expired ids wait, deleting gets two thirds of the thread, so it outpaces storing. */
  private static final long BUSY_TICK_MILLIS = 10;

  private static final long CLEARING_NANOS = TimeUnit.MILLISECONDS.toNanos(2 * BUSY_TICK_MILLIS);

  /**
   * How late an event may be for a filter alone to remember it. A filter counts a late id's age
   * from the watermark, and keeps it for up to 1.1 windows and 10 ms; approximate mode promises 1.2
   * windows from the timestamp.
   */
  private final long tolerableLateness;

  private int allKeyGroups;
  private int firstKeyGroup;
  private KeyGroupState[] groups;
  private StoredIds storedIds;
  private StreamingMetrics counts;
  private EventClock eventClock;

  StreamingDedupOperator(EventIds<T> ids, DedupSettings settings, TypeInformation<T> eventType) {
    super(ids, settings, eventType);
    tolerableLateness = Math.max(0, settings.windowMillis() / 10 - 10);
  }

  @Override
  protected boolean isUsingCustomRawKeyedState() {
    return true;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws IOException {
    // With heap timers on RocksDB, Flink claims raw keyed state for an operator's timers, even if
    // it has none, and fails every checkpoint. It has no switch for that, but it skips an operator
    // that has no timer service.
    timeServiceManager = null;
    TaskInfo task = getRuntimeContext().getTaskInfo();
    allKeyGroups = task.getMaxNumberOfParallelSubtasks();
    KeyGroupRange own =
        KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
            allKeyGroups, task.getNumberOfParallelSubtasks(), task.getIndexOfThisSubtask());
    firstKeyGroup = own.getStartKeyGroup();
    groups = new KeyGroupState[own.getNumberOfKeyGroups()];
    KeyGroupCodec codec = new KeyGroupCodec(settings);
    for (KeyGroupStatePartitionStreamProvider saved : context.getRawKeyedStateInputs()) {
      groups[saved.getKeyGroupId() - firstKeyGroup] = codec.read(saved.getStream());
    }
    Arrays.setAll(groups, i -> groups[i] != null ? groups[i] : KeyGroupState.empty(settings));
    retireStatesAheadOfTheClock();
    long restored = Arrays.stream(groups).mapToLong(KeyGroupState::time).max().orElseThrow();
    eventClock = new EventClock(this::wallClock, settings.windowMillis(), restored);
    storedIds = new StoredIds(getKeyedStateBackend(), settings.windowMillis());
    counts = new StreamingMetrics(ownMetrics(), Arrays.asList(groups));
  }

  @Override
  public void open() throws Exception {
    super.open();
    tickAfter(IDLE_TICK_MILLIS);
  }

  @Override
  public void processElement(StreamRecord<T> event) throws Exception {
    int keyGroup = KeyGroupRangeAssignment.assignToKeyGroup(getCurrentKey(), allKeyGroups);
    KeyGroupState group = groups[keyGroup - firstKeyGroup];
    group.advanceTo(now());
    long timestamp = group.time();
    if (settings.eventTime()) {
      timestamp = EventClock.clamp(timestampOf(event));
      if (timestamp <= group.time()) {
        counts.lateEvents.inc();
      }
    }
    String id = ids.idOf(event.getValue());
    boolean isNew =
        !repeatsRetiredId(group, id, timestamp)
            && (settings.isExact()
                ? addExactly(group, id, timestamp)
                : addApproximately(group, id, timestamp));
    // The copies of one stray all come to this subtask, and must not outnumber its other events.
    if (isNew && settings.eventTime()) {
      eventClock.onEvent(timestamp);
    }
    emit(event, isNew);
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    eventClock.onWatermark(mark.getTimestamp());
    super.processWatermark(mark);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    KeyedStateCheckpointOutputStream out = context.getRawKeyedOperatorStateOutput();
    KeyGroupCodec codec = new KeyGroupCodec(settings);
    for (int i = 0; i < groups.length; i++) {
      groups[i].advanceTo(now());
      out.startNewKeyGroup(firstKeyGroup + i);
      codec.write(groups[i], out);
    }
  }

  /** Remembers the event unless it is a repeat, and returns whether it was new. */
  private boolean addExactly(KeyGroupState group, String id, long timestamp) throws Exception {
    long hash = group.filter.hasher().hash(id);
    boolean certainlyNew = group.filter.addIfAbsentHashAsOf(hash, Instant.ofEpochMilli(timestamp));
    if (!certainlyNew && isStoredRepeat(group, id, timestamp)) {
      return false;
    }
    storedIds.add(group, id, timestamp);
    return true;
  }

  /**
   * As {@link #addExactly}, with the filter deciding. A filter cannot hold the timestamp of an
   * event that is very late, so those go to keyed state. The filter then gets the id's inverted
   * hash, which means "look in keyed state" and not "repeat".
   */
  private boolean addApproximately(KeyGroupState group, String id, long timestamp)
      throws Exception {
    SlidingWindowFilter filter = group.filter;
    long hash = filter.hasher().hash(id);
    if (repeatsVeryLateId(group, hash, id, timestamp)) {
      return false;
    }
    if (timestamp + tolerableLateness >= group.time()) {
      return filter.addIfAbsentHashAsOf(hash, Instant.ofEpochMilli(timestamp));
    }
    if (filter.mightContainHash(hash)) {
      return false;
    }
    filter.addHash(~hash);
    storedIds.add(group, id, timestamp);
    return true;
  }

  private boolean repeatsVeryLateId(KeyGroupState group, long hash, String id, long timestamp)
      throws Exception {
    return !group.generations.isEmpty()
        && group.filter.mightContainHash(~hash)
        && isStoredRepeat(group, id, timestamp);
  }

  /** Asks each retired state as it would have been asked about a late event, but stores nothing. */
  private boolean repeatsRetiredId(KeyGroupState group, String id, long timestamp)
      throws Exception {
    for (KeyGroupState old = group.predecessor();
        old != null && !old.isOver();
        old = old.predecessor()) {
      long hash = old.filter.hasher().hash(id);
      long time = settings.eventTime() ? timestamp : old.time();
      if (settings.isExact()
          ? old.filter.mightContainHash(hash) && isStoredRepeat(old, id, time)
          : old.filter.mightContainHash(hash) || repeatsVeryLateId(old, hash, id, time)) {
        return true;
      }
    }
    return false;
  }

  /**
   * A late event's original may have been forgotten, so it also counts as a repeat if it would be
   * one with the watermark as its timestamp.
   */
  private boolean isStoredRepeat(KeyGroupState group, String id, long timestamp) throws Exception {
    counts.stateLookups.inc();
    if (storedIds.hasNear(group, id, timestamp)
        || (timestamp < group.time() && storedIds.hasNear(group, id, group.time()))) {
      return true;
    }
    counts.falsePositives.inc();
    return false;
  }

  private long now() {
    return settings.eventTime() ? eventClock.now() : wallClock();
  }

  private long wallClock() {
    return processingTimeService.getCurrentProcessingTime();
  }

  private void retireStatesAheadOfTheClock() {
    long wallClock = wallClock();
    Arrays.setAll(groups, i -> groups[i].notAheadOf(wallClock, settings));
  }

  private void tickAfter(long millis) {
    var unused =
        processingTimeService.registerTimer(
            wallClock() + millis,
            time -> tickAfter(expireSome() ? BUSY_TICK_MILLIS : IDLE_TICK_MILLIS));
  }

  /** Returns whether it ran out of time. */
  private boolean expireSome() throws Exception {
    // In this order, so that a clock that has just stepped back leaves no successor ahead of it.
    retireStatesAheadOfTheClock();
    eventClock.tick();
    long start = System.nanoTime();
    for (KeyGroupState group : groups) {
      group.advanceTo(now());
      do {
        if (System.nanoTime() - start > CLEARING_NANOS) {
          return true;
        }
      } while (storedIds.clearOneExpiredBucket(group));
    }
    return false;
  }
}
