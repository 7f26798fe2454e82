package dev.brood.flink;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongFunction;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A replayable log in this JVM, which a job reads only as far as it has been released. That lets a
 * run put a checkpoint or a failure at an exact offset.
 */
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
  private long watermark;
  private long step;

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

  /** Makes the next job start at this offset, unless its savepoint has another. */
  Topic from(long offset) {
    sent.set(offset);
    return this;
  }

  /** Makes the watermark start at a time and rise in steps, small enough to be believed at once. */
  Topic inSteps(long from, long step) {
    watermark = from;
    this.step = step;
    return this;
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
    return env.fromSource(new TopicSource(name, sent.get()), WatermarkStrategy.noWatermarks(), uid)
        .setParallelism(1)
        .uid(uid);
  }

  <T> DataStream<T> counted(DataStream<T> stream) {
    UUID topic = name;
    return stream.filter(
        event -> {
          named(topic).handled.increment();
          return true;
        });
  }

  static Topic named(UUID name) {
    return BY_NAME.get(name);
  }

  /** Notes that a source starts at an offset. */
  void started(long offset) {
    handled.reset();
    handled.add(offset);
    sent.set(offset);
    starts.incrementAndGet();
  }

  /** Sends the event at the source's offset if it has been released, with its watermark. */
  InputStatus sendNext(SourceOutput<Event> out) {
    boolean last = ended;
    long offset = sent.get();
    if (offset >= released) {
      if (idle) {
        out.markIdle();
      }
      return last ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
    }
    Event event = at(offset);
    if (step > 0) {
      out.emitWatermark(new Watermark(watermark));
    }
    out.collect(event, event.timestamp());
    while (step > 0 && watermark + step < event.watermark()) {
      out.emitWatermark(new Watermark(watermark += step));
    }
    // Flink drops a watermark that does not rise.
    out.emitWatermark(new Watermark(event.watermark()));
    sent.lazySet(offset + 1);
    return InputStatus.MORE_AVAILABLE;
  }
}
