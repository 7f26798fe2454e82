package dev.brood.server.store;

import static dev.brood.friend.CoreAccess.CORE;

import dev.brood.CuckooFilter;
import dev.brood.FilterFullException;
import org.jspecify.annotations.Nullable;

/** A filter that keeps each copy of an item until it is removed. */
final class CuckooValue extends Value {
  private final @Nullable Reservation reservation;
  private CuckooFilter filter;
  private @Nullable Compaction compaction;

  /** A filter's capacity, and the memory that it had for it. */
  private record Reservation(long items, long bytes) {}

  /** Runs once. A second thread that needs it done waits for the first. */
  private static final class Compaction implements Runnable {
    private final CuckooFilter filter;
    private volatile boolean ended;

    Compaction(CuckooFilter filter) {
      this.filter = filter;
    }

    @Override
    public synchronized void run() {
      try {
        if (!ended) {
          filter.trimToSize();
        }
      } finally {
        ended = true;
      }
    }
  }

  CuckooValue(CuckooFilter filter, Settings settings) {
    super(settings);
    this.filter = filter;
    long capacity = filter.stats().expectedKeys();
    reservation = capacity == 0 ? null : new Reservation(capacity, filter.sizeInBytes());
  }

  @Override
  public String limit() {
    return isCapped() ? "it may not grow past " + filter.maximumBytes() + " bytes" : super.limit();
  }

  @Override
  Runnable compact() {
    compaction = new Compaction(filter);
    return compaction;
  }

  @Override
  boolean isCompacting() {
    if (compaction != null && compaction.ended) {
      compaction = null;
    }
    return compaction != null;
  }

  @Override
  void settle() {
    if (compaction != null) {
      compaction.run();
    }
    super.settle();
  }

  @Override
  Value with(Settings other) {
    return new CuckooValue(filter, other);
  }

  @Override
  CuckooFilter filter() {
    return filter;
  }

  @Override
  long count(long hash, int waitingCopies) {
    return Math.max(0, filter.countHash(hash) + waitingCopies);
  }

  @Override
  long mostItems() {
    return filter.maximumKeys();
  }

  @Override
  long sureAdds() {
    return isCapped() ? 0 : mostItems() - filter.size();
  }

  /** Repeats take none of the rate, so only trying tells. */
  @Override
  long allowedItems() {
    return Long.MAX_VALUE;
  }

  /** None once it has been compacted, or has grown with repeats. */
  @Override
  long reservedItems() {
    if (reservation == null) {
      return 0;
    }
    // No filter holds its capacity in fewer than log2(1 / rate) bits an item.
    double least = reservation.items * Math.log(filter.falsePositiveRate()) / -Math.log(256);
    // Distinct items add only a little memory, when a few collide or a table has bad luck.
    long most = reservation.bytes + reservation.bytes / 10 + 2048;
    long bytes = filter.sizeInBytes();
    return bytes >= least && bytes <= most ? reservation.items - size() + underlay().items() : 0;
  }

  @Override
  AddResult addNow(long hash) {
    if (filter.tryAddHash(hash)) {
      return AddResult.STORED;
    }
    boolean fixed = settings().expansion() == 0 || (isCapped() && type() == Type.CUCKOO);
    return fixed ? AddResult.FULL : AddResult.AT_LIMIT;
  }

  /** The release that wrote the log may have fitted more items under the same limit on bytes. */
  @Override
  boolean redoAdds(long[] hashes, int count) {
    long limit = filter.maximumBytes();
    if (limit == Long.MAX_VALUE) {
      return tryAddAll(hashes, count);
    }
    for (int i = 0; i < count; i++) {
      if (!filter.tryAddHash(hashes[i])) {
        CORE.setMaximumBytes(filter, Long.MAX_VALUE);
        boolean stored = filter.tryAddHash(hashes[i]);
        CORE.setMaximumBytes(filter, limit);
        if (!stored) {
          return false;
        }
      }
    }
    return true;
  }

  @Override
  AddResult foreseeAdd(long hash) {
    return AddResult.STORED;
  }

  @Override
  boolean removeNow(long hash) {
    return filter.removeHash(hash);
  }

  @Override
  void moveToCopy() {
    filter = filter.copy();
  }

  private boolean tryAddAll(long[] hashes, int count) {
    try {
      filter.addAllHashes(hashes, 0, count);
      return true;
    } catch (FilterFullException e) {
      return false;
    }
  }

  /** Whether it was built with a limit on its bytes. */
  private boolean isCapped() {
    return filter.maximumBytes() != Long.MAX_VALUE;
  }
}
