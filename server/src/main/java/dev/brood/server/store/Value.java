package dev.brood.server.store;

import dev.brood.CuckooFilter;
import dev.brood.FilterStats;
import dev.brood.KeyHasher;
import dev.brood.ReadableFilter;
import dev.brood.io.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What a key holds: a filter and its settings. Each kind of filter is one subclass.
 *
 * <p>A snapshot or a dump must see the filter as it was at one moment, but is written by another
 * thread while clients go on writing. It therefore takes a {@link Pin}, and a pinned filter does
 * not change. Writes wait in a {@link Backlog}, which lookups consult, and reach the filter once
 * the last pin is closed. The value moves to a copy of the filter instead when the backlog grows
 * larger than the filter, or when an add might be refused, since only making it tells.
 */
public abstract sealed class Value permits CuckooValue, WindowValue {
  /** Each write to an unpinned filter also makes this many waiting ones, so a backlog shrinks. */
  private static final int CATCH_UP = 4;

  /** Where a filter file's header says what the file holds, and what it says for a window. */
  private static final int KIND_AT = 10;

  private static final int WINDOW_KIND = 3;

  private final Settings settings;
  private @Nullable AtomicInteger pins;
  private @Nullable Backlog backlog;

  Value(Settings settings) {
    this.settings = settings;
  }

  /** Reads a filter file, and no further. */
  public static Value read(InputStream stream, Settings settings, SteadyClock clock)
      throws IOException {
    byte[] start = stream.readNBytes(KIND_AT + 1);
    PushbackInputStream in = new PushbackInputStream(stream, KIND_AT + 1);
    in.unread(start);
    return start.length > KIND_AT && start[KIND_AT] == WINDOW_KIND
        ? WindowValue.readFrom(in, settings, clock)
        : new CuckooValue(CuckooFilter.readFrom(in), settings);
  }

  public Settings settings() {
    return settings;
  }

  public Type type() {
    return settings.type();
  }

  public KeyHasher hasher() {
    return filter().hasher();
  }

  /** How long items are remembered; empty if they stay until they are removed. */
  public Optional<Duration> window() {
    return Optional.empty();
  }

  public boolean contains(long hash) {
    return backlog == null ? filter().mightContainHash(hash) : count(hash) > 0;
  }

  void containsEach(long[] hashes, int count, boolean[] answers) {
    if (count == 1) {
      answers[0] = contains(hashes[0]);
      return;
    }
    filter().mightContainEachHash(hashes, 0, count, answers, 0);
    for (int i = 0; backlog != null && i < count; i++) {
      if (backlog.copiesOf(hashes[i]) != 0) {
        answers[i] = contains(hashes[i]);
      }
    }
  }

  public long count(long hash) {
    return count(hash, backlog == null ? 0 : backlog.copiesOf(hash));
  }

  public long size() {
    return filter().size() + (backlog == null ? 0 : backlog.items);
  }

  public long sizeInBytes() {
    return filterBytes() + (backlog == null ? 0 : backlog.sizeInBytes());
  }

  /** The statistics of the filter, without the backlog. */
  public FilterStats stats() {
    return filter().stats();
  }

  /** Starts to give memory back. It returns the slow part, which any thread may run, if any. */
  public Optional<Runnable> compact() {
    return Optional.empty();
  }

  public Pin pin() {
    if (backlog != null) {
      settle();
    }
    if (pins == null) {
      pins = new AtomicInteger();
    }
    return new Pin(file(pins), pins);
  }

  /** Frees the count of pins if they are all closed, which matters with many small filters. */
  public void forgetClosedPins() {
    if (!isPinned()) {
      pins = null;
    }
  }

  /** The same filter under other settings. Only for a value that has not been used. */
  abstract Value with(Settings other);

  abstract ReadableFilter filter();

  /** The copies of an item, given those that waiting writes add or remove. */
  abstract long count(long hash, int waitingCopies);

  /** Must be quick, since it is asked after every write. */
  abstract long filterBytes();

  /** How many more adds are sure to fit. */
  abstract long room();

  /**
   * Why a client's add must not be tried, or null. Replay does not ask.
   *
   * @param mayGrow whether the server has memory to spare
   */
  abstract @Nullable Outcome refusal(long hash, boolean mayGrow);

  /** Adds to the filter itself. */
  abstract Outcome addNow(long hash);

  /** What {@link #addNow} is going to say, given that there is room. */
  abstract Outcome foreseeAdd(long hash);

  /** Removes from the filter itself. */
  abstract boolean removeNow(long hash);

  /** The writer of the filter's file, which is about to be counted among these pins. */
  abstract AtomicFile.Content file(AtomicInteger pins);

  /** Replaces the filter with a copy of it. */
  abstract void moveToCopy();

  /** Adds an item: one more copy of it or, in a window, the item as of now. */
  final Outcome add(long hash) {
    Backlog waiting = backlogForWrite();
    if (waiting != null && waiting.room > 0) {
      Outcome outcome = foreseeAdd(hash);
      waiting.put(hash, 1);
      waiting.room--;
      waiting.items += outcome == Outcome.STORED ? 1 : 0;
      return outcome;
    }
    if (waiting != null) {
      settle();
    }
    return addNow(hash);
  }

  final boolean remove(long hash) {
    Backlog waiting = backlogForWrite();
    if (waiting == null) {
      return removeNow(hash);
    }
    boolean found = contains(hash);
    if (found) {
      waiting.put(hash, -1);
      waiting.items--;
    }
    return found;
  }

  /** Whether {@link #maintain} has anything to do. */
  boolean needsUpkeep() {
    return hasBacklog();
  }

  /** Does the work that no command asks for, making up to so many waiting writes. */
  void maintain(int writes) {
    catchUp(writes);
  }

  final boolean hasBacklog() {
    return backlog != null;
  }

  private boolean isPinned() {
    return pins != null && pins.get() > 0;
  }

  /** Leaves a pinned filter to its readers, and empties the backlog. */
  final void settle() {
    if (isPinned()) {
      moveToCopy();
      pins = null;
    }
    catchUp(Integer.MAX_VALUE);
  }

  private void catchUp(int writes) {
    if (backlog != null && !isPinned() && backlog.applyTo(this, writes)) {
      backlog = null;
    }
  }

  /** Where the next write must wait, or null if it may change the filter. */
  private @Nullable Backlog backlogForWrite() {
    catchUp(CATCH_UP);
    if (backlog == null && isPinned()) {
      backlog = new Backlog(room());
    }
    if (backlog != null && backlog.sizeInBytes() > filterBytes()) {
      settle();
    }
    return backlog;
  }
}
