package dev.brood.guard;

import dev.brood.CuckooFilter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Knows which keys may be stored.
 *
 * <p><b>Invariant.</b> A stored key is locked by its writer, or in {@link Doubts}, or has a copy of
 * its own in the serving filter. It passes only from left to right in that list, and joins the next
 * before it leaves the last, so whoever reads in that order cannot miss it. A key in doubt is never
 * added to a filter or removed from one: only a scan can tell whether it is stored.
 *
 * <p>An insert is recorded after it commits. Either its writer then sees the running rebuild and
 * adds to it, or the scan has yet to start and will find the key.
 *
 * <p>The caller holds the lock of any key that it writes, and runs one rebuild at a time.
 */
final class Coverage {
  enum Answer {
    NO,
    PROBABLY,
    UNKNOWN
  }

  /** The filters that writers keep up; one object, so that a swap is a single step. */
  record Filters(@Nullable Generation serving, @Nullable Rebuild rebuild) {
    static final Filters NONE = new Filters(null, null);
  }

  @FunctionalInterface
  interface Scan<X extends Exception> {
    void run() throws X;
  }

  final KeyLocks locks = new KeyLocks();
  private final Doubts doubts = new Doubts();
  private final LongAdder bypassedKeys = new LongAdder();
  private volatile Filters filters = Filters.NONE;

  Answer ask(byte[] key) {
    return locks.isLocked(key) ? Answer.UNKNOWN : askAsWriter(key);
  }

  Answer askAsWriter(byte[] key) {
    Generation serving = filtersHolding(key).serving;
    if (serving == null) {
      return Answer.UNKNOWN;
    }
    return serving.filter.mightContain(key) ? Answer.PROBABLY : Answer.NO;
  }

  /** The filters that hold the key if it is stored now. */
  Filters filtersHolding(byte[] key) {
    return doubts.contains(key) ? Filters.NONE : filters;
  }

  void inserted(byte[] key, boolean isNew) {
    if (doubts.contains(key)) {
      // Keeps the doubt alive past a scan that may have gone by the key already.
      doubts.add(key, Duration.ZERO);
    } else if (isNew) {
      // Also when the filter says yes: that entry is another key's, and goes when that key does.
      addTo(filters, key);
    } else if (askAsWriter(key) == Answer.NO) {
      adoptBypassed(key);
    }
  }

  /**
   * Takes the filters from before the delete: a scan that ran during it may have missed the key.
   */
  void deleted(byte[] key, Filters before) {
    if (before.serving != null && !before.serving.release(key)) {
      taint(before);
    }
    if (before.rebuild != null) {
      before.rebuild.deleted(key);
    }
  }

  void failed(byte[] key, Duration settleTime) {
    doubts.add(key, settleTime);
  }

  /** Covers a stored key that the filter lacks. */
  void adoptBypassed(byte[] key) {
    Filters current = filters;
    taint(current);
    addTo(current, key);
  }

  /** Runs a scan that fills the rebuild, and swaps its filter in unless the scan throws. */
  <X extends Exception> void rebuild(Rebuild rebuild, Scan<X> scan) throws X {
    List<Doubts.Batch> settled = doubts.closeSettled();
    Generation serving = filters.serving;
    filters = new Filters(serving, rebuild);
    try {
      scan.run();
      serving = rebuild.next;
    } finally {
      filters = new Filters(serving, null);
    }
    doubts.forget(settled);
  }

  /** Swaps in a filter that matches the store, while no write is under way. */
  void serve(CuckooFilter filter) {
    filters = new Filters(new Generation(filter), null);
  }

  Optional<CuckooFilter> serving() {
    return Optional.ofNullable(filters.serving).map(generation -> generation.filter);
  }

  /** The serving filter, if it alone accounts for every stored key once the writers are done. */
  Optional<CuckooFilter> complete() {
    return Optional.ofNullable(filters.serving)
        .filter(generation -> !generation.isTainted() && doubts.isEmpty())
        .map(generation -> generation.filter);
  }

  long bypassedKeys() {
    return bypassedKeys.sum();
  }

  private static void addTo(Filters filters, byte[] key) {
    if (filters.serving != null) {
      filters.serving.filter.add(key);
    }
    if (filters.rebuild != null) {
      filters.rebuild.inserted(key);
    }
  }

  private void taint(Filters filters) {
    bypassedKeys.increment();
    if (filters.serving != null) {
      filters.serving.taint();
    }
    if (filters.rebuild != null) {
      filters.rebuild.next.taint();
    }
  }
}
