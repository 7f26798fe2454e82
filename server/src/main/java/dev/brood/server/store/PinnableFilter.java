package dev.brood.server.store;

import dev.brood.CuckooFilter;
import dev.brood.FilterStats;
import dev.brood.KeyHasher;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A filter that goes on taking writes while a snapshot or a dump reads it as it was.
 *
 * <p>A pinned filter's tables do not change. Writes wait in a {@link Backlog}, which lookups
 * consult, and reach the tables afterwards. The tables are copied instead only when that is
 * cheaper, or when an add might be refused: its outcome is then known only by making it.
 */
public final class PinnableFilter {
  /** Each write to an unpinned filter also makes this many waiting ones, so a backlog shrinks. */
  private static final int CATCH_UP = 4;

  private final KeyHasher hasher;
  private final long expectedKeys;
  private final long leastReservedBytes;
  private final long mostReservedBytes;
  private final long assuredKeys;
  private CuckooFilter filter;
  private AtomicInteger pins = new AtomicInteger();
  private @Nullable Backlog backlog;

  /** With a backlog: the copies held, and how many more adds are sure to fit. */
  private long size;

  private long room;

  PinnableFilter(CuckooFilter filter) {
    this.filter = filter;
    hasher = filter.hasher();
    expectedKeys = filter.stats().expectedKeys();
    // No filter holds its estimate in fewer than log2(1 / rate) bits a key.
    leastReservedBytes =
        (long) (expectedKeys * Math.log(filter.falsePositiveRate()) / -Math.log(256));
    // Distinct items add only a little to that, when a few collide or a table has bad luck.
    mostReservedBytes = filter.sizeInBytes() + filter.sizeInBytes() / 10 + 2048;
    assuredKeys = isCapped() ? 0 : filter.maximumKeys();
  }

  public KeyHasher hasher() {
    return hasher;
  }

  public boolean contains(long hash) {
    return (backlog == null || backlog.copiesOf(hash) == 0)
        ? filter.mightContainHash(hash)
        : count(hash) > 0;
  }

  public void containsEach(long[] hashes, int count, boolean[] answers) {
    if (backlog == null) {
      filter.mightContainEachHash(hashes, 0, count, answers, 0);
      return;
    }
    for (int i = 0; i < count; i++) {
      answers[i] = contains(hashes[i]);
    }
  }

  public long count(long hash) {
    return Math.max(0, filter.countHash(hash) + (backlog == null ? 0 : backlog.copiesOf(hash)));
  }

  public long size() {
    return backlog == null ? filter.size() : size;
  }

  public long sizeInBytes() {
    return filter.sizeInBytes()
        + (backlog == null ? 0 : (long) backlog.size() * Backlog.BYTES_PER_CHANGE);
  }

  /** Whether it has memory set aside for more items. Compaction and repeats use that memory up. */
  public boolean isWithinEstimate() {
    long bytes = filter.sizeInBytes();
    return size() < expectedKeys && bytes >= leastReservedBytes && bytes <= mostReservedBytes;
  }

  /**
   * Whether it was built with a limit on its bytes. Its tables' sizes then decide which adds fit,
   * so replay finds room for them only if it was trimmed exactly where the log says.
   */
  public boolean isCapped() {
    return filter.maximumBytes() != Long.MAX_VALUE;
  }

  /** The statistics of the tables, without the backlog. */
  public FilterStats stats() {
    return filter.stats();
  }

  /** Gives memory back without changing any answer; any thread may run it. */
  public Runnable trimmer() {
    if (isCapped()) {
      settle();
    }
    return filter::trimToSize;
  }

  public Pin pin() {
    if (backlog != null) {
      settle();
    }
    return new Pin(filter, pins);
  }

  boolean add(long hash) {
    Backlog waiting = backlogForWrite();
    if (waiting != null && room > 0) {
      waiting.put(hash, 1);
      size++;
      room--;
      return true;
    }
    if (waiting != null) {
      settle();
    }
    return filter.tryAddHash(hash);
  }

  boolean remove(long hash) {
    Backlog waiting = backlogForWrite();
    if (waiting == null) {
      return filter.removeHash(hash);
    }
    boolean found = contains(hash);
    if (found) {
      waiting.put(hash, -1);
      size--;
    }
    return found;
  }

  boolean hasBacklog() {
    return backlog != null;
  }

  /** Makes up to so many waiting changes, unless the filter is pinned. */
  void catchUp(int most) {
    if (backlog != null && pins.get() == 0) {
      backlog.applyTo(filter, most);
      if (backlog.size() == 0) {
        backlog = null;
      }
    }
  }

  /** Where the next write must wait, or null if it may change the tables. */
  private @Nullable Backlog backlogForWrite() {
    catchUp(CATCH_UP);
    if (backlog == null && pins.get() > 0) {
      backlog = new Backlog();
      size = filter.size();
      room = assuredKeys - size;
    }
    if (backlog != null && sizeInBytes() > 2 * filter.sizeInBytes()) {
      settle();
    }
    return backlog;
  }

  /** Leaves the pinned tables to their readers and empties the backlog. */
  private void settle() {
    if (pins.get() > 0) {
      filter = filter.copy();
      pins = new AtomicInteger();
    }
    catchUp(Integer.MAX_VALUE);
  }
}
