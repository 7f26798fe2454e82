package dev.brood;

import com.esotericsoftware.kryo.DefaultSerializer;
import dev.brood.internal.Require;
import dev.brood.internal.file.ContainerReader;
import dev.brood.internal.file.ContainerWriter;
import dev.brood.internal.file.Kind;
import dev.brood.internal.tier.WriteResult;
import dev.brood.internal.window.Span;
import dev.brood.internal.window.Span.Measure;
import dev.brood.internal.window.WindowCodec;
import dev.brood.internal.window.WindowedSet;
import dev.brood.internal.window.WindowedSet.Verb;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A filter that forgets: it holds the last so many stored keys, or those of the last so much time.
 *
 * <p>A key's age runs from when it was stored. It is always found within the window, and is
 * forgotten at most a fifth of a window later; after that it is an absent key like any other. The
 * rate holds at all times. Time is counted in whole milliseconds, and never runs backwards. By
 * default, setting the wall clock does not affect a running window. When a {@linkplain
 * Builder#clock given clock} steps back, keys go on expiring, and neither the step nor its
 * correction makes one expire early.
 *
 * <p>It is safe for any number of threads, and starts none. A time window grows under a burst, and
 * later calls of any kind give the memory back. In a count window every {@code add} counts as a
 * store. An add throws {@link FilterFullException} if a time window holds all that a 64-bit hash
 * serves at its rate, and {@link IllegalStateException} if the window must be {@linkplain
 * #advanceTo told} the time and has not been.
 *
 * <p>Java serialization and Kryo write the file format, and a given clock, which must then be
 * serializable.
 */
@SuppressWarnings("serial") // It is replaced by its file.
public abstract sealed class SlidingWindowFilter extends AbstractFilter
    implements WritableFilter, Serializable {
  private static final long serialVersionUID = 1;
  private static final Duration LONGEST = Duration.ofMillis(Span.MAX_TICKS);
  private static final Instant EARLIEST = Instant.ofEpochMilli(-Span.MAX_TICKS);
  private static final Instant LATEST = Instant.ofEpochMilli(Span.MAX_TICKS);

  final transient WindowedSet hashes;

  private SlidingWindowFilter(KeyHasher hasher, Labels labels, WindowedSet hashes) {
    super(hasher, labels);
    this.hashes = hashes;
  }

  /** A filter of the last so many stored keys. */
  public static SlidingWindowFilter ofLast(long keys, double falsePositiveRate) {
    return builder().window(keys).falsePositiveRate(falsePositiveRate).build();
  }

  /** A filter of the keys stored within the last so much time, by the system clock. */
  public static SlidingWindowFilter ofLast(Duration window, double falsePositiveRate) {
    return builder().window(window).falsePositiveRate(falsePositiveRate).build();
  }

  /** A builder, which needs a window. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Reads a filter, leaving the stream open just after its last byte. Keys keep their ages. A
   * window on the system clock counts the time that it spent on disk.
   *
   * @throws IOException if the bytes are truncated, altered or not such a filter, naming the cause,
   *     or if the window ran on a {@linkplain Builder#clock given clock}
   */
  public static SlidingWindowFilter readFrom(InputStream in) throws IOException {
    return ContainerReader.read(in, reader -> decode(reader, null));
  }

  /** As {@link #readFrom(InputStream)}, with the clock to use if the window runs on one. */
  public static SlidingWindowFilter readFrom(InputStream in, InstantSource clock)
      throws IOException {
    return ContainerReader.read(in, reader -> decode(reader, Objects.requireNonNull(clock)));
  }

  /** As {@link #readFrom(InputStream)}, from a file. */
  public static SlidingWindowFilter load(Path file) throws IOException {
    return ContainerReader.load(file, reader -> decode(reader, null));
  }

  /** As {@link #readFrom(InputStream, InstantSource)}, from a file. */
  public static SlidingWindowFilter load(Path file, InstantSource clock) throws IOException {
    return ContainerReader.load(file, reader -> decode(reader, Objects.requireNonNull(clock)));
  }

  /** Takes null for the system's time. */
  static SlidingWindowFilter decode(ContainerReader reader, @Nullable InstantSource clock)
      throws IOException {
    reader.header().require(Kind.SLIDING_WINDOW);
    return new Instance(
        KeyHasher.of(reader.header()), Labels.of(reader.header()), WindowCodec.read(reader, clock));
  }

  @Override
  public boolean addHash(long hash) {
    hashes.tickForWrite();
    return isNew(hashes.add(Verb.ADD, hash, Span.NEVER));
  }

  @Override
  public boolean addIfAbsentHash(long hash) {
    hashes.tickForWrite();
    return offer(hash, true, Span.NEVER);
  }

  @Override
  public int addIfAbsentEachHash(
      long[] hashes, int offset, int count, boolean[] stored, int storedOffset) {
    Batches.Call<WindowedSet> fetch = WindowedSet::prepareToWrite;
    Batches.Write write = (hash, seen) -> offer(hash, seen, Span.NEVER);
    return Batches.write(this.hashes, fetch, write, hashes, offset, count, stored, storedOffset);
  }

  /** As {@link #add(long)}, for an event, which ages as in {@link #addIfAbsent(long, Instant)}. */
  public boolean add(long key, Instant timestamp) {
    return addHash(hasher.hash(key), timestamp);
  }

  public boolean add(CharSequence key, Instant timestamp) {
    return addHash(hasher.hash(key), timestamp);
  }

  public boolean add(byte[] key, Instant timestamp) {
    return addHash(hasher.hash(key), timestamp);
  }

  /** As {@link #add(long, Instant)}, for a hash from {@link #hasher()}. */
  public boolean addHash(long hash, Instant timestamp) {
    return isNew(hashes.add(Verb.ADD, hash, epochOf(timestamp)));
  }

  /**
   * As {@link #addIfAbsent(long)}, for an event. The key's age runs from its timestamp or, if that
   * is late, from the window's present time. A timestamp never moves the window.
   *
   * @throws IllegalStateException unless the filter was built for {@linkplain Builder#eventTime
   *     event time}
   */
  public boolean addIfAbsent(long key, Instant timestamp) {
    return addIfAbsentHash(hasher.hash(key), timestamp);
  }

  public boolean addIfAbsent(CharSequence key, Instant timestamp) {
    return addIfAbsentHash(hasher.hash(key), timestamp);
  }

  public boolean addIfAbsent(byte[] key, Instant timestamp) {
    return addIfAbsentHash(hasher.hash(key), timestamp);
  }

  /** As {@link #addIfAbsent(long, Instant)}, for a hash from {@link #hasher()}. */
  public boolean addIfAbsentHash(long hash, Instant timestamp) {
    return offer(hash, true, epochOf(timestamp));
  }

  /**
   * As {@link #addIfAbsentHash(long, Instant)}, but an event is a repeat only of one whose
   * timestamp is within a window of its own. One that is 1.2 windows or more from every stored one
   * is new, wherever the window's time stands, so a replay at full speed gets the answers of a live
   * run. With {@link Builder#renewOnSighting} a key keeps only its latest timestamp, or the
   * window's time if that is later, and any earlier event is a repeat.
   */
  public boolean addIfAbsentHashAsOf(long hash, Instant timestamp) {
    return isNew(hashes.add(Verb.ADD_IF_ABSENT_THEN, hash, epochOf(timestamp)));
  }

  /**
   * Tells an event-time window the time, as a watermark does; an earlier time changes nothing.
   *
   * @throws IllegalStateException for any other window
   */
  public void advanceTo(Instant time) {
    requireEventTime();
    hashes.advanceTo(millisOf(time));
  }

  /** {@inheritDoc} Room that stays unused is given back as time passes. */
  @Override
  public void ensureCapacity(long keys) {
    hashes.reserve(keys);
  }

  @Override
  public SlidingWindowFilter copy() {
    return new Instance(hasher, labelsOfCopy(), hashes.copy());
  }

  /** The length of a count window; empty for a time window. */
  public OptionalLong windowKeys() {
    Span span = hashes.span;
    return span.measure() == Measure.STORES ? OptionalLong.of(span.ticks()) : OptionalLong.empty();
  }

  /** The length of a time window; empty for a count window. */
  public Optional<Duration> windowDuration() {
    return windowKeys().isPresent()
        ? Optional.empty()
        : Optional.of(Duration.ofMillis(hashes.span.ticks()));
  }

  /** Whether the filter was built with {@link Builder#eventTime}. */
  public boolean usesEventTime() {
    return hashes.span.measure() == Measure.EVENT_TIME;
  }

  /** Whether the filter was built with {@link Builder#renewOnSighting}. */
  public boolean renewsOnSighting() {
    return hashes.span.renews();
  }

  @Override
  public boolean mightContainHash(long hash) {
    return hashes.containsNow(hash);
  }

  @Override
  public int mightContainEachHash(
      long[] hashes, int offset, int count, boolean[] answers, int answerOffset) {
    Batches.checkRanges(hashes, offset, count, answers, answerOffset);
    this.hashes.tick();
    return this.hashes.containsEach(hashes, offset, count, answers, answerOffset);
  }

  /** The most keys that a time window holds at once. A count window is never full. */
  public long maximumKeys() {
    return hashes.plan().maximumKeys();
  }

  /** The keys that are remembered: those in the window, and those that have only just left it. */
  @Override
  public long size() {
    hashes.tick();
    return hashes.totals().values();
  }

  @Override
  public long sizeInBytes() {
    hashes.tick();
    return hashes.sizeInBytes();
  }

  @Override
  public double falsePositiveRate() {
    return hashes.plan().rate();
  }

  /**
   * {@inheritDoc} A count window's estimate is its length. The share of an estimate that is used
   * allows for the keys that have only just left the window.
   */
  @Override
  public FilterStats stats() {
    hashes.tick();
    Sizing sizing = new Sizing(hashes.span.expectedKeys(), (double) hashes.span.peakKeys(), false);
    return stats(
        hashes.totals(), hashes.open().size(), sizing, hashes.growthSteps(), hashes.kicks());
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    ContainerWriter writer = new ContainerWriter(out, header(Kind.SLIDING_WINDOW));
    WindowCodec.write(writer, hashes);
    writer.finish();
  }

  final Object writeReplace() {
    return new SerializedFilter(this, hashes.givenClock());
  }

  @Override
  public String toString() {
    String window = windowDuration().map(Duration::toString).orElse(hashes.span.ticks() + " keys");
    return "SlidingWindowFilter[window=%s, keys=%s, bytes=%s, rate=%s]"
        .formatted(window, size(), sizeInBytes(), falsePositiveRate());
  }

  /** A key that may be a repeat is looked up first, which takes no lock. */
  private boolean offer(long hash, boolean mayRepeat, long epoch) {
    return !(mayRepeat && !hashes.span.renews() && hashes.contains(hash))
        && isNew(hashes.add(Verb.ADD_IF_ABSENT, hash, epoch));
  }

  private boolean isNew(WriteResult result) {
    if (countIfRefused(result.isRefusal())) {
      throw new FilterFullException(
          "the window is full until keys expire: "
              + (result == WriteResult.NO_MEMORY
                  ? "one of its tables has reached the largest size"
                  : "it serves only about " + maximumKeys() + " keys at its rate"));
    }
    return result == WriteResult.STORED;
  }

  private long epochOf(Instant timestamp) {
    requireEventTime();
    return hashes.span.epochOf(millisOf(timestamp));
  }

  private void requireEventTime() {
    if (!usesEventTime()) {
      throw new IllegalStateException("only a filter built with eventTime() takes timestamps");
    }
  }

  private static long millisOf(Instant time) {
    return (time.isBefore(EARLIEST) ? EARLIEST : time.isAfter(LATEST) ? LATEST : time)
        .toEpochMilli();
  }

  /** The class of every instance; {@link SerializedFilter} says why. */
  @DefaultSerializer(KryoSupport.ViaJava.class)
  private static final class Instance extends SlidingWindowFilter {
    private static final long serialVersionUID = 1;

    Instance(KeyHasher hasher, Labels labels, WindowedSet hashes) {
      super(hasher, labels, hashes);
    }
  }

  public static final class Builder extends FilterBuilder<Builder> {
    private long keys;
    private long millis;
    private long expectedKeys;
    private @Nullable InstantSource clock;
    private boolean eventTime;
    private boolean renews;

    private Builder() {}

    /** Remembers the last so many stored keys. The memory is taken at once. */
    public Builder window(long keys) {
      this.keys = checkedKeys("the window", keys);
      return this;
    }

    /** Remembers the keys stored within so much time, rounded up to a millisecond. */
    public Builder window(Duration length) {
      boolean fits = length.compareTo(Duration.ofMillis(1)) >= 0 && length.compareTo(LONGEST) <= 0;
      Require.that(fits, "the window must be from 1 ms to 2^60 ms, not %s", length);
      millis = length.plusNanos(999_999).toMillis();
      return this;
    }

    /** Runs a time window on this clock, such as a {@link java.time.Clock}, not the system's. */
    public Builder clock(InstantSource clock) {
      this.clock = Objects.requireNonNull(clock);
      return this;
    }

    /** Runs a time window on no clock: only {@link SlidingWindowFilter#advanceTo} moves it. */
    public Builder eventTime() {
      eventTime = true;
      return this;
    }

    /**
     * The keys that a time window usually holds. Their memory is taken at once and kept, which
     * makes the filter smaller and faster at that size, above all for many writing threads.
     */
    public Builder expectedKeys(long expectedKeys) {
      this.expectedKeys = checkedKeys("expectedKeys", expectedKeys);
      return this;
    }

    /**
     * Makes {@code addIfAbsent} restart the age of a key that it finds; in a count window that
     * counts as a store. {@code mightContain} never renews.
     */
    public Builder renewOnSighting() {
      renews = true;
      return this;
    }

    /** Makes an empty filter, unless the options are {@linkplain FilterBuilder refused}. */
    public SlidingWindowFilter build() {
      return new Instance(newHasher(), labels(), WindowedSet.empty(span(), rate, clock));
    }

    /** What {@link SlidingWindowFilter#sizeInBytes()} will be, without allocating anything. */
    public long sizeInBytes() {
      return WindowedSet.emptyBytes(span(), rate);
    }

    private Span span() {
      Require.that((keys > 0) != (millis > 0), "give one window: a number of keys or a duration");
      if (keys > 0) {
        Require.that(
            clock == null && !eventTime && expectedKeys == 0,
            "clock, eventTime and expectedKeys are for a time window, not a count of keys");
        return new Span(Measure.STORES, keys, keys, renews);
      }
      Require.that(
          clock == null || !eventTime, "a window runs on a clock or on eventTime, not both");
      return new Span(eventTime ? Measure.EVENT_TIME : Measure.CLOCK, millis, expectedKeys, renews);
    }

    private static long checkedKeys(String name, long keys) {
      Require.that(keys <= Span.MAX_TICKS, "%s must be at most 2^60 keys, not %d", name, keys);
      return Require.atLeast(name, keys, 1);
    }
  }
}
