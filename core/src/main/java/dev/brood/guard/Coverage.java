package dev.brood.guard;

import dev.brood.CuckooFilter;
import dev.brood.guard.RecentWrites.Write;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Knows which keys may be stored. It never calls the store.
 *
 * <p><b>Invariant.</b> A key that is stored, or that a commit or rollback may yet store, is locked
 * by its writer, or in {@link Doubts}, or in the serving {@link Generation}: it has a copy of its
 * own in the filter, or is inherited. It passes only from left to right in that list, and joins the
 * next before it leaves the last, so a lookup that reads in that order needs no lock.
 *
 * <p><b>Recent writes.</b> Each key in {@link RecentWrites} has a copy of its own in the serving
 * filter, and gets one in the next when that is swapped in. A scan therefore skips those keys, and
 * none is forgotten while a scan runs. The copy of a deleted key is removed once, when the delete
 * has settled and the store has confirmed it. If writes commit before they return, it is removed at
 * once, and only the inserts made during a scan are remembered.
 *
 * <p>A write is reported after the store has returned, by a caller that holds the key's lock. The
 * caller runs one rebuild at a time.
 *
 * @param <K> the type of key
 */
final class Coverage<K> {
  enum Answer {
    NO,
    PROBABLY,
    UNKNOWN
  }

  final KeyLocks locks;
  private final Doubts doubts;
  private final RecentWrites<K> recent;
  private final Overflow overflow;
  private final LongSupplier clock;
  private final boolean writesCommitAtOnce;

  private volatile @Nullable Generation serving;
  private @Nullable Rebuild rebuild;
  private long bypassedKeys;
  private long skippedRemovals;

  /** {@code commitTime} is the longest that a write takes to settle after it has returned. */
  Coverage(Duration commitTime, double rate, Limits limits) {
    writesCommitAtOnce = commitTime.isZero();
    clock = limits.clock();
    locks = new KeyLocks(writesCommitAtOnce ? Long.MAX_VALUE : limits.patienceNanos());
    doubts = new Doubts(clock);
    recent = new RecentWrites<>(commitTime.toNanos(), limits.recentBytes(), clock.getAsLong());
    overflow = new Overflow(commitTime.toNanos(), rate, limits.periodBytes());
  }

  Answer ask(byte[] key) {
    if (locks.isLocked(key) || doubts.contains(key)) {
      return Answer.UNKNOWN;
    }
    Generation generation = serving;
    if (generation == null || !generation.isTrusted()) {
      return Answer.UNKNOWN;
    }
    if (generation.filter.mightContain(key)) {
      return Answer.PROBABLY;
    }
    return generation.inherits(key) ? Answer.UNKNOWN : Answer.NO;
  }

  /**
   * The generation whose filter must have a copy of the key if it is stored now. A writer takes it
   * before it calls the store, as a scan that runs meanwhile may miss the key.
   */
  @Nullable Generation answerableFor(byte[] key) {
    Generation generation = doubts.contains(key) ? null : serving;
    return generation == null || generation.inherits(key) ? null : generation;
  }

  /** The key was not stored, and may be now. */
  synchronized void inserted(Key key) {
    // A new key needs its own copy even if the filter says yes: that entry goes when its key does.
    if (!writesCommitAtOnce) {
      remember(key, null, null);
    } else if (doubts.contains(key.bytes)) {
      // Keeps the doubt alive past a scan that may have gone by the key already.
      doubts.add(key.bytes, Duration.ZERO);
    } else {
      addCopy(key);
      if (rebuild != null && !recent.add(key, null, clock.getAsLong())) {
        rebuild.add(key.bytes);
      }
    }
  }

  /** Another process has inserted the key. */
  synchronized void insertedElsewhere(Key key) {
    // A write here may have met the key first, and taken a false positive for its copy.
    if (!writesCommitAtOnce && recent.get(key) != null) {
      addCopy(key);
    }
    inserted(key);
  }

  /** The key was stored already. Returns whether it had gone around the guard. */
  synchronized boolean found(Key key, @Nullable Generation before) {
    boolean bypassed = noticeBypass(key, before);
    if (bypassed && rebuild != null) {
      rebuild.suspect(key);
    }
    if (!writesCommitAtOnce) {
      remember(key, null, bypassed ? null : before);
    } else if (bypassed) {
      inserted(key);
    }
    return bypassed;
  }

  /** The key was stored, and may be gone now. */
  synchronized void deleted(Key key, K storeKey, @Nullable Generation before) {
    boolean bypassed = noticeBypass(key, before);
    if (rebuild != null) {
      rebuild.clearSuspect(key);
    }
    if (!writesCommitAtOnce) {
      remember(key, storeKey, bypassed ? null : before);
      return;
    }
    recent.remove(key);
    if (before != null) {
      before.release(key);
    }
  }

  /** A store may deny a delete that it made, so an earlier delete of the key must wait anew. */
  synchronized void deleteDenied(Key key) {
    Write<K> earlier = recent.get(key);
    if (earlier != null && earlier.deleted != null) {
      recent.add(key, earlier.deleted, clock.getAsLong());
    }
  }

  void failed(Key key, Duration settleTime) {
    doubts.add(key.bytes, settleTime);
  }

  boolean mayHaveDueDelete() {
    return recent.deletes() > 0 && recent.mayHaveDueDelete(clock.getAsLong());
  }

  /** A settled delete to check against the store, and then to pass to {@link #checked}. */
  synchronized @Nullable Write<K> dueDelete() {
    return rebuild == null ? recent.dueDelete(clock.getAsLong()) : null;
  }

  /** Ends the wait of a delete, unless the store's answer is out of date. */
  synchronized void checked(Write<K> delete, boolean gone) {
    if (recent.get(delete.key) == delete) {
      recent.remove(delete.key);
      Generation generation = serving;
      if (gone && generation != null && !locks.isLocked(delete.key.bytes)) {
        generation.release(delete.key);
      }
    }
  }

  synchronized boolean awaitsRemoval(byte[] key) {
    Write<K> write = recent.get(new Key(key));
    return write != null && write.deleted != null;
  }

  /** A scan of the store, which reports each key to {@link #scanned}. */
  interface Scan<X extends Exception> {
    void run() throws X;
  }

  /** Runs a scan that fills the filter, and swaps the filter in unless the scan throws. */
  <X extends Exception> void rebuild(CuckooFilter empty, Scan<X> scan) throws X {
    List<Doubts.Batch> settled = doubts.closeSettled();
    serve(empty, scan);
    doubts.forget(settled);
  }

  /** Swaps in a filter that matched the store at a moment when no write was under way. */
  void restore(CuckooFilter saved) {
    this.<RuntimeException>serve(saved, () -> {});
  }

  synchronized void scanned(byte[] bytes) {
    if (rebuild == null) {
      throw new IllegalStateException("the store passed on a key after its scan had returned");
    }
    Key key = recent.isEmpty() ? null : new Key(bytes);
    if (key != null && recent.get(key) != null) {
      rebuild.clearSuspect(key);
    } else {
      rebuild.add(bytes);
    }
  }

  Optional<CuckooFilter> filter() {
    return Optional.ofNullable(serving).map(generation -> generation.filter);
  }

  boolean isReady() {
    Generation generation = serving;
    return generation != null && generation.isTrusted();
  }

  /** The serving filter, if it alone accounts for every stored key once the writers are done. */
  Optional<CuckooFilter> complete() {
    return Optional.ofNullable(serving)
        .filter(it -> it.isTrusted() && it.inheritsNothing() && doubts.isEmpty())
        .map(generation -> generation.filter);
  }

  int pendingRemovals() {
    return recent.deletes();
  }

  synchronized long skippedRemovals() {
    return skippedRemovals;
  }

  synchronized long bypassedKeys() {
    return bypassedKeys;
  }

  private <X extends Exception> void serve(CuckooFilter filter, Scan<X> scan) throws X {
    Rebuild next = new Rebuild(filter);
    try {
      begin(next);
      scan.run();
      swap(next);
    } finally {
      end();
    }
  }

  private synchronized void begin(Rebuild next) {
    long now = clock.getAsLong();
    recent.forgetSettled(now);
    overflow.forgetSettled(now);
    rebuild = next;
  }

  private synchronized void swap(Rebuild next) {
    boolean trusted = !next.missedASuspect() && overflow.isComplete();
    recent.keys().forEach(key -> next.add(key.bytes));
    Generation generation = new Generation(next.finish(), overflow.filters());
    if (!trusted) {
      generation.distrust();
    }
    serving = generation;
    rebuild = null;
  }

  private synchronized void end() {
    rebuild = null;
    if (writesCommitAtOnce) {
      recent.forgetSettled(clock.getAsLong());
    }
  }

  /** Remembers a write that may not have settled. {@code holder} is known to have a copy. */
  private void remember(Key key, @Nullable K deleted, @Nullable Generation holder) {
    long now = clock.getAsLong();
    if (rebuild == null) {
      // Makes room by forgetting settled inserts.
      recent.dueDelete(now);
      overflow.forgetSettled(now);
    }
    // Beside another writer, the store may have shown a key whose insert is yet to be reported.
    if (recent.get(key) == null && (holder != serving || locks.isOverlapped(key))) {
      addCopy(key);
    }
    if (!recent.add(key, deleted, now)) {
      overflow.add(key, serving, now, rebuild != null);
      skippedRemovals += deleted != null ? 1 : 0;
    }
  }

  private void addCopy(Key key) {
    Generation generation = serving;
    if (generation != null) {
      generation.filter.add(key.bytes);
    }
  }

  private boolean noticeBypass(Key key, @Nullable Generation before) {
    if (before == null || before.filter.mightContain(key.bytes) || locks.isOverlapped(key)) {
      return false;
    }
    bypassedKeys++;
    before.distrust();
    return true;
  }
}
