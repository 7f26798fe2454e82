package dev.brood.server.store;

import static dev.brood.friend.CoreAccess.CORE;

import dev.brood.CuckooFilter;
import dev.brood.FilterStats;
import dev.brood.KeyHasher;
import dev.brood.KeyKind;
import dev.brood.SlidingWindowFilter;
import dev.brood.WritableFilter;
import dev.brood.server.redisbloom.Underlay;
import dev.brood.server.store.Settings.FilterOrigin;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a key holds: a filter, its settings, and any dumps of RedisBloom that lie under it. Each
 * kind of filter is one subclass. The package's page explains pins, backlogs and busy keys.
 */
public abstract sealed class Value permits CuckooValue, WindowValue {
  /** A filter of up to this size is copied, and its backlog applied, in a few milliseconds. */
  private static final long QUICK_BYTES = 8 << 20;

  /** Each write to an unpinned filter first makes this many waiting ones, so a backlog shrinks. */
  private static final int CATCH_UP = 2;

  private static final int WRITES_PER_STEP = 1000;

  private final Settings settings;
  private Underlay underlay = Underlay.NONE;
  private Pin.@Nullable Shared pins;
  private @Nullable Backlog backlog;

  Value(Settings settings) {
    this.settings = settings;
  }

  /** Reads what a {@link Pin} wrote, and no further. */
  public static Value read(InputStream stream, Settings settings) throws IOException {
    PushbackInputStream in = new PushbackInputStream(stream, Long.BYTES);
    Underlay underlay = Underlay.readFrom(in);
    Value value = of(WritableFilter.readFrom(in), settings);
    if (!underlay.isEmpty() && value.window().isPresent()) {
      throw new IOException("imported bits lie under a window");
    }
    value.underlay = underlay;
    return value;
  }

  private static Value of(WritableFilter filter, Settings settings) throws IOException {
    if (filter instanceof CuckooFilter cuckoo) {
      return new CuckooValue(cuckoo, settings);
    }
    if (!(filter instanceof SlidingWindowFilter window)) {
      throw new IOException("the server takes no filter of the bucket layout");
    }
    if (window.windowDuration().isEmpty() || window.usesEventTime()) {
      throw new IOException("the server takes only a window that runs on a clock");
    }
    return new WindowValue(window, settings);
  }

  public Settings settings() {
    return settings;
  }

  public Type type() {
    return settings.type();
  }

  public KeyKind keyKind() {
    return filter().keyKind();
  }

  /**
   * An item's hash.
   *
   * @throws IllegalArgumentException if the filter is of numbers or UUIDs, and it spells none
   */
  public long hash(byte[] item, int offset, int length) {
    KeyHasher hasher = filter().hasher();
    return converts()
        ? CORE.hashText(keyKind(), hasher, item, offset, length)
        : hasher.hash(item, offset, length);
  }

  public Underlay underlay() {
    return underlay;
  }

  /** How long items are remembered; empty if they stay until they are removed. */
  public Optional<Duration> window() {
    return Optional.empty();
  }

  /** Whether the filter has the hash. Only {@link Items} asks the underlay as well. */
  public boolean contains(long hash) {
    int waiting = waitingCopies(hash);
    return waiting > 0 || (waiting == 0 ? filter().mightContainHash(hash) : count(hash) > 0);
  }

  /** The filter's copies of the hash. It takes long unless the value is ready for no writes. */
  public long count(long hash) {
    return count(hash, waitingCopies(hash));
  }

  public long size() {
    return filter().size() + (backlog == null ? 0 : backlog.items()) + underlay.items();
  }

  public long sizeInBytes() {
    return filter().sizeInBytes() + underlay.sizeInBytes();
  }

  /** Whether its filter is copied, and never makes writes wait, if a pin is in their way. */
  public boolean isSmall() {
    return filter().sizeInBytes() <= QUICK_BYTES;
  }

  /** The statistics of the filter, without the backlog and the underlay. */
  public FilterStats stats() {
    return filter().stats();
  }

  /** Why an add was {@link AddResult#AT_LIMIT}. */
  public String limit() {
    return "it holds the most items that its error rate of "
        + filter().falsePositiveRate()
        + " allows, about "
        + mostItems()
        + "; reserve a key with a higher rate or capacity";
  }

  /** Takes long unless {@link #isReadyToPin}. */
  public Pin pin() {
    if (backlog != null || isCompacting()) {
      settle();
    }
    if (!isPinned() || pins == null) {
      pins = new Pin.Shared();
    }
    Underlay dumps = underlay;
    WritableFilter file = filter();
    return new Pin(
        out -> {
          dumps.writeTo(out);
          file.writeTo(out);
        },
        pins);
  }

  /** Frees the count of pins if they are all closed, which matters with many small filters. */
  public void forgetClosedPins() {
    if (!isPinned()) {
      pins = null;
    }
  }

  /** The same filter under other settings, without the underlay. Only for an unused value. */
  abstract Value with(Settings other);

  abstract WritableFilter filter();

  /** The copies of an item, given those that waiting writes add or remove. */
  abstract long count(long hash, int waitingCopies);

  /** The distinct items that the rate allows. */
  abstract long mostItems();

  /** How many more adds may wait in a backlog, where none can be refused any more. */
  abstract long sureAdds();

  /** How many more items may be tried. */
  abstract long allowedItems();

  /** How many more items fit the memory that the filter was reserved with. */
  abstract long reservedItems();

  /** Adds to the filter itself. */
  abstract AddResult addNow(long hash);

  /** What {@link #addNow} is going to say, given that there is room. */
  abstract AddResult foreseeAdd(long hash);

  /** Removes from the filter itself. */
  abstract boolean removeNow(long hash);

  /** Replaces the filter with a copy of it. */
  abstract void moveToCopy();

  /** Tells it the time of the {@link SteadyClock}. */
  void advanceTo(long millis) {}

  /** Makes adds that the log records. Returns false if the filter cannot hold them. */
  abstract boolean redoAdds(long[] hashes, int count);

  /** Begins to give memory back, and returns the work for any thread. The filter is settled. */
  Runnable compact() {
    return () -> {};
  }

  boolean isCompacting() {
    return false;
  }

  final boolean converts() {
    return settings.origin() == FilterOrigin.CONVERTED;
  }

  final void setUnderlay(Underlay dumps) {
    underlay = dumps;
  }

  final void containsEach(long[] hashes, int from, int count, boolean[] answers) {
    if (count == 1) {
      answers[from] = contains(hashes[from]);
      return;
    }
    filter().mightContainEachHash(hashes, from, count, answers, from);
    for (int i = from; backlog != null && i < from + count; i++) {
      if (backlog.copiesOf(hashes[i]) != 0) {
        answers[i] = contains(hashes[i]);
      }
    }
  }

  /**
   * Must come before so many calls of {@link #add} or {@link #remove}, and decides where they go.
   * It takes long unless {@link #isReadyFor} them.
   */
  final void beginWrites(int writes) {
    catchUp((long) CATCH_UP * writes);
    if (isCompacting() || (isShared() && backlogRoom() < writes)) {
      settle();
    } else if (backlog == null && isPinned()) {
      backlog = new Backlog(filter().sizeInBytes(), sureAdds());
    }
  }

  /** Adds an item: one more copy of it or, in a window, the item as of now. */
  final AddResult add(long hash) {
    if (backlog == null) {
      return addNow(hash);
    }
    AddResult result = foreseeAdd(hash);
    backlog.add(hash, result);
    return result;
  }

  final boolean remove(long hash) {
    if (backlog == null) {
      return removeNow(hash);
    }
    boolean found = contains(hash);
    if (found) {
      backlog.remove(hash);
    }
    return found;
  }

  /** Whether {@link #pin} would be quick. */
  final boolean isReadyToPin() {
    return !isCompacting() && (backlog == null || isSmall());
  }

  /** Whether {@link #settle} would be quick. */
  final boolean isReadyToSettle() {
    return isReadyFor(Long.MAX_VALUE);
  }

  /** Makes the filter this thread's alone, with every write in it. Pins keep the old one. */
  void settle() {
    if (isPinned()) {
      moveToCopy();
      pins = null;
    }
    catchUp(Long.MAX_VALUE);
  }

  /** Whether {@link #step} may find work, now or later. */
  boolean needsUpkeep() {
    return backlog != null || isCompacting();
  }

  /** Does about a millisecond of the work that no command asks for; says whether more is due. */
  boolean step() {
    catchUp(WRITES_PER_STEP);
    return backlog != null && !isPinned();
  }

  final boolean hasBacklog() {
    return backlog != null;
  }

  /** Whether {@link #beginWrites} would be quick. Asking hurries the readers of its pins. */
  boolean isReadyFor(long writes) {
    if (writes > 0 && pins != null && !pins.delaysWrites) {
      pins.delaysWrites = true;
    }
    return !isCompacting() && (!isShared() || isSmall() || backlogRoom() >= writes);
  }

  /** Whether writes cannot go straight to the filter. */
  private boolean isShared() {
    return backlog != null || isPinned();
  }

  private boolean isPinned() {
    return pins != null && pins.open.get() > 0;
  }

  private long backlogRoom() {
    return backlog != null
        ? backlog.room()
        : Math.max(0, Math.min(sureAdds(), Backlog.capacityBeside(filter().sizeInBytes())));
  }

  private int waitingCopies(long hash) {
    return backlog == null ? 0 : backlog.copiesOf(hash);
  }

  private void catchUp(long writes) {
    if (backlog != null && !isPinned() && backlog.applyTo(this, writes)) {
      backlog = null;
    }
  }
}
