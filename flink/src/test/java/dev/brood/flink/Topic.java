package dev.brood.flink;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.streaming.api.watermark.Watermark;

/**
 * A replayable log in this JVM, which a job reads only as far as it has been released. That lets a
 * run put a checkpoint or a failure at an exact offset.
 */
@SuppressWarnings("deprecation") // The newer Source API needs five classes to do the same.
final class Topic {
  private static final Map<UUID, Topic> BY_NAME = new ConcurrentHashMap<>();

  private final UUID name = UUID.randomUUID();
  private final LongFunction<Event> events;
  private final AtomicInteger starts = new AtomicInteger();
  private final LongAdder handled = new LongAdder();
  private final AtomicLong sent = new AtomicLong();
  private volatile long released;
  private volatile boolean ended;
  private volatile boolean idle;

  Topic(LongFunction<Event> events) {
    this.events = events;
    BY_NAME.put(name, this);
  }

  /** Events from lines of an id, a timestamp and the watermark that follows. */
  static Topic of(String... lines) {
    return new Topic(
        offset -> {
          List<String> fields = List.of(lines[(int) offset].split(" "));
          return new Event(
              offset, fields.get(0), Long.parseLong(fields.get(1)), Long.parseLong(fields.get(2)));
        });
  }

  Event at(long offset) {
    return events.apply(offset);
  }

  void release(long upTo) {
    released = upTo;
  }

  /** Lets the source finish once it has read all that was released. */
  void end() {
    ended = true;
  }

  /** Makes the source declare itself idle whenever it has nothing to read. */
  void allowIdleness() {
    idle = true;
  }

  /** How often a source has started to read, which it does again after each failure. */
  int starts() {
    return starts.get();
  }

  /**
   * The events that have passed {@link #counted} since the source last started, plus its offset.
   */
  long handled() {
    return handled.sum();
  }

  /** The offset that the source has reached. */
  long sent() {
    return sent.get();
  }

  DataStream<Event> read(StreamExecutionEnvironment env, String uid) {
    return env.addSource(new Reader(name)).uid(uid);
  }

  <T> DataStream<T> counted(DataStream<T> stream) {
    UUID topic = name;
    return stream.filter(
        event -> {
          BY_NAME.get(topic).handled.increment();
          return true;
        });
  }

  private static final class Reader implements SourceFunction<Event>, CheckpointedFunction {
    private static final long serialVersionUID = 1;

    private final UUID name;
    private transient ListState<Long> savedOffset;
    private long offset;
    private volatile boolean cancelled;

    Reader(UUID name) {
      this.name = name;
    }

    @Override
    public void run(SourceContext<Event> out) throws InterruptedException {
      Topic topic = BY_NAME.get(name);
      topic.handled.reset();
      topic.handled.add(offset);
      topic.starts.incrementAndGet();
      long watermark = Long.MIN_VALUE;
      while (!cancelled && !(topic.ended && offset >= topic.released)) {
        if (offset >= topic.released) {
          if (topic.idle) {
            out.markAsTemporarilyIdle();
          }
          Thread.sleep(5);
          continue;
        }
        Event event = topic.at(offset);
        synchronized (out.getCheckpointLock()) {
          out.collectWithTimestamp(event, event.timestamp());
          topic.sent.lazySet(++offset);
          if (event.watermark() > watermark) {
            watermark = event.watermark();
            out.emitWatermark(new Watermark(watermark));
          }
        }
      }
    }

    @Override
    public void cancel() {
      cancelled = true;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      savedOffset =
          context
              .getOperatorStateStore()
              .getListState(new ListStateDescriptor<>("offset", Types.LONG));
      savedOffset.get().forEach(saved -> offset = saved);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
      savedOffset.update(List.of(offset));
    }
  }
}
