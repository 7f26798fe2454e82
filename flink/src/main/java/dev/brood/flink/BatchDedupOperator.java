package dev.brood.flink;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple4;
import org.apache.flink.api.java.typeutils.TupleTypeInfo;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.memory.MemoryAllocationException;
import org.apache.flink.runtime.operators.sort.ExternalSorter;
import org.apache.flink.runtime.operators.sort.PushSorter;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.MutableObjectIterator;

/**
 * De-duplicates in BATCH execution, by sorting on disk. Once an id's events stand together in time
 * order, the last one passed on is all there is to remember, so both modes are exact and need no
 * filter.
 *
 * <p>Flink's own sort by key would not do. It leaves events with equal timestamps in any order, so
 * the one passed on would not be the first, and it mixes all the ids of a bucket, which would have
 * to be kept on the heap.
 */
@SuppressWarnings("serial") // Never serialized.
final class BatchDedupOperator<T> extends DedupOperator<T> implements BoundedOneInput {
  /** Heap, since a claim on managed memory would shrink RocksDB's share in streaming jobs too. */
  private static final int SORT_BYTES = 16 << 20;

  private final TypeInformation<T> eventType;

  /** Sorts by the id's hash code, the timestamp and the order of arrival. The event comes last. */
  private PushSorter<Tuple4<Integer, Long, Long, T>> sorter;

  private long arrivals;

  BatchDedupOperator(EventIds<T> ids, DedupSettings settings, TypeInformation<T> eventType) {
    super(ids, settings, eventType);
    this.eventType = eventType;
  }

  @Override
  public void open() throws Exception {
    super.open();
    sorter = newSorter();
  }

  @Override
  public void processElement(StreamRecord<T> event) throws Exception {
    T value = event.getValue();
    sorter.writeRecord(
        Tuple4.of(ids.idOf(value).hashCode(), timestampOf(event), arrivals++, value));
  }

  /** Holds watermarks back, which would make every event late. */
  @Override
  public void processWatermark(Watermark mark) {}

  @Override
  public void endInput() throws Exception {
    sorter.finishReading();
    MutableObjectIterator<Tuple4<Integer, Long, Long, T>> sorted = sorter.getIterator();
    // For each of the few ids that have the present hash code, the timestamp last passed on.
    Map<String, Long> passed = new HashMap<>();
    int hashCode = 0;
    for (var next = sorted.next(); next != null; next = sorted.next()) {
      if (next.f0 != hashCode) {
        hashCode = next.f0;
        passed.clear();
      }
      String id = ids.idOf(next.f3);
      long timestamp = next.f1;
      Long last = passed.get(id);
      boolean isNew = last == null || isWindowOver(last, timestamp);
      if (isNew) {
        passed.put(id, timestamp);
      }
      emit(
          timestamp == Long.MIN_VALUE
              ? new StreamRecord<>(next.f3)
              : new StreamRecord<>(next.f3, timestamp),
          isNew);
    }
    super.processWatermark(Watermark.MAX_WATERMARK);
  }

  @Override
  public void close() throws Exception {
    // Flink also closes an operator that it never opened.
    if (sorter != null) {
      sorter.close();
    }
    super.close();
  }

  /** Processing time stands still in a batch job, as it does for Flink's own timers. */
  private boolean isWindowOver(long start, long timestamp) {
    return settings.eventTime()
        && Long.compareUnsigned(timestamp - start, settings.windowMillis()) >= 0;
  }

  private PushSorter<Tuple4<Integer, Long, Long, T>> newSorter() throws MemoryAllocationException {
    Environment task = getContainingTask().getEnvironment();
    int pageBytes = task.getMemoryManager().getPageSize();
    List<MemorySegment> pages = new ArrayList<>();
    for (int i = 0; i < SORT_BYTES / pageBytes; i++) {
      pages.add(MemorySegmentFactory.allocateUnpooledSegment(pageBytes, this));
    }
    TupleTypeInfo<Tuple4<Integer, Long, Long, T>> type =
        new TupleTypeInfo<>(Types.INT, Types.LONG, Types.LONG, eventType);
    return ExternalSorter.newBuilder(
            task.getMemoryManager(),
            getContainingTask(),
            getRuntimeContext().createSerializer(type),
            type.createComparator(
                new int[] {0, 1, 2}, new boolean[] {true, true, true}, 0, getExecutionConfig()),
            getExecutionConfig())
        .memory(pages)
        .enableSpilling(task.getIOManager())
        .build();
  }
}
