package dev.brood.guard;

import dev.brood.CuckooFilter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The unsettled writes that {@link RecentWrites} had no room for, at about two bytes each. They
 * matter only to a rebuild, whose scan may miss them. {@link Coverage}'s lock guards it.
 *
 * <p>A period takes the keys of one settle time into a filter of limited size. Once that is full,
 * the period holds on to the serving filter instead, which has a copy of each key.
 *
 * <p>Nothing may be forgotten during a scan, so the last period then stays open. There are thus at
 * most two periods, however long a scan takes.
 */
final class Overflow {
  private final Deque<Period> periods = new ArrayDeque<>();
  private final CuckooFilter.Builder newFilter;
  private final long settleNanos;

  private static final class Period {
    final List<CuckooFilter> filters = new ArrayList<>();
    long openedAt;
    long settledAt;

    /** Set if it filled up while no filter was serving. */
    boolean incomplete;
  }

  /** A period's false positives add to the guard's, so it gets a small share of the rate. */
  Overflow(long settleNanos, double guardRate, long periodBytes) {
    this.settleNanos = settleNanos;
    newFilter =
        CuckooFilter.builder()
            .falsePositiveRate(Math.max(guardRate / 20, 1e-9))
            .maximumBytes(periodBytes);
  }

  void add(Key key, @Nullable Generation serving, long now, boolean scanning) {
    Period period = periods.peekLast();
    if (period == null || (!scanning && now - period.openedAt >= settleNanos)) {
      period = new Period();
      period.openedAt = now;
      period.filters.add(newFilter.build());
      periods.add(period);
    }
    period.settledAt = now + settleNanos;
    CuckooFilter own = period.filters.get(0);
    long hash = own.hasher().hash(key.bytes);
    if (period.filters.size() == 1 && (own.mightContainHash(hash) || own.tryAddHash(hash))) {
      return;
    }
    if (serving == null) {
      period.incomplete = true;
    } else if (!period.filters.contains(serving.filter)) {
      period.filters.add(serving.filter);
    }
  }

  void forgetSettled(long now) {
    while (!periods.isEmpty() && now - periods.getFirst().settledAt >= 0) {
      periods.removeFirst();
    }
  }

  /** Filters that between them hold every key, if {@link #isComplete}. */
  List<CuckooFilter> filters() {
    return periods.stream().flatMap(period -> period.filters.stream()).toList();
  }

  boolean isComplete() {
    return periods.stream().noneMatch(period -> period.incomplete);
  }
}
