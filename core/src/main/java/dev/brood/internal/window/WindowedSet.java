package dev.brood.internal.window;

import dev.brood.internal.table.Heap;
import dev.brood.internal.tier.Outcome;
import dev.brood.internal.window.Span.Measure;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A set of shortened hashes that forgets by epoch.
 *
 * <p>Expiry is one write: {@code oldest}, the first live epoch, rises, and never falls. Memory
 * follows a table at a time, as each writer sweeps the tables that it is about to use. Whoever
 * moves a time window on also sweeps the tables that went a whole epoch without a writer, so memory
 * comes back under light traffic and no single call sweeps a busy filter.
 *
 * <p>A writer reads {@code oldest} under its stripe's lock, so no table's floor is above it.
 */
public final class WindowedSet {
  /** The filter's own objects: its hasher, plan, counters and this. */
  private static final int FIXED_BYTES = 800;

  final Span span;
  final Ladder ladder;
  final Stripe[] stripes;

  private final long epochTicks;
  private final int keptEpochs;
  private final @Nullable InstantSource clock;
  private final AtomicLong oldest;
  private final AtomicLong stores;

  /** A count window's tables, which are never replaced; it saves lookups three dependent loads. */
  private final EpochTable @Nullable [] soleTables;

  /** Takes a position as {@link #position} gives it. The clock counts only if the span says so. */
  WindowedSet(Span span, Ladder ladder, Stripe[] stripes, long position, InstantSource clock) {
    this.span = span;
    this.ladder = ladder;
    this.stripes = stripes;
    this.clock = span.measure() == Measure.CLOCK ? clock : null;
    epochTicks = span.epochTicks();
    keptEpochs = span.keptEpochs();
    boolean counts = span.measure() == Measure.STORES;
    stores = new AtomicLong(counts ? position : 0);
    oldest = new AtomicLong((counts ? epochOf(position - 1) : position) - keptEpochs);
    soleTables =
        counts ? Arrays.stream(stripes).map(s -> s.tiers()[0][0]).toArray(EpochTable[]::new) : null;
  }

  public static WindowedSet empty(Span span, double rate, InstantSource clock) {
    Ladder ladder = Ladder.of(span, rate);
    Heap.requireRoomFor(ladder.emptyBytes());
    Stripe[] stripes = new Stripe[ladder.stripes];
    Arrays.setAll(stripes, i -> Stripe.empty(ladder, i, Span.NEVER - span.keptEpochs()));
    return new WindowedSet(
        span, ladder, stripes, span.measure() == Measure.STORES ? 0 : Span.NEVER, clock);
  }

  public Span span() {
    return span;
  }

  public double rate() {
    return ladder.plan.rate();
  }

  public long maximumKeys() {
    return ladder.plan.maximumKeys();
  }

  public boolean hasTime() {
    return position() != Span.NEVER;
  }

  public boolean contains(long hash) {
    EpochTable[] tables = soleTables;
    return tables != null
        ? tables[(int) hash & (tables.length - 1)].contains(hash, oldest.get())
        : stripeOf(hash).contains(hash, oldestNow());
  }

  /** Stores the hash as of now, or says that it is {@link Outcome#PRESENT}. */
  public Outcome add(long hash) {
    return addInEpoch(hash, Span.NEVER, span.renews());
  }

  public Outcome renew(long hash) {
    return addInEpoch(hash, Span.NEVER, true);
  }

  /** As {@link #add(long)}, but as of a time, if that is later than now. */
  public Outcome add(long hash, long millis) {
    return addInEpoch(hash, epochOf(millis), span.renews());
  }

  /** Moves a time window on, and never back. */
  public void advanceTo(long millis) {
    long next = epochOf(millis) - keptEpochs;
    if (raiseOldest(next)) {
      for (Stripe stripe : stripes) {
        stripe.lock();
        try {
          stripe.tidy(oldest.get(), next - 1);
        } finally {
          stripe.unlock();
        }
      }
    }
  }

  public Usage usage() {
    long first = oldestNow();
    Usage usage = new Usage(0, FIXED_BYTES + 2L * Heap.REFERENCE_BYTES * stripes.length, 0, 0, 0);
    for (Stripe stripe : stripes) {
      stripe.lock();
      try {
        usage = usage.plus(stripe.usage(first));
      } finally {
        stripe.unlock();
      }
    }
    return usage;
  }

  public InsertCounts inserts() {
    InsertCounts sum = new InsertCounts();
    for (Stripe stripe : stripes) {
      sum.add(stripe.inserts);
    }
    return sum;
  }

  /** The stores so far in a count window, and the present epoch in a time window. */
  long position() {
    return span.measure() == Measure.STORES ? stores.get() : oldest.get() + keptEpochs;
  }

  long oldest() {
    return oldest.get();
  }

  /** The first live epoch, after a look at the clock. The caller holds no lock. */
  long oldestNow() {
    if (clock != null) {
      advanceTo(clock.millis());
    }
    return oldest.get();
  }

  private Outcome addInEpoch(long hash, long earliest, boolean renews) {
    if (renews) {
      oldestNow();
    } else if (contains(hash)) {
      return Outcome.PRESENT;
    }
    Stripe stripe = stripeOf(hash);
    stripe.lock();
    try {
      long first = oldest.get();
      boolean present = stripe.holds(hash, first);
      if (present && !renews) {
        return Outcome.PRESENT;
      }
      long epoch = Math.max(earliest, first + keptEpochs);
      if (span.measure() == Measure.STORES) {
        epoch = stores.getAndIncrement() / epochTicks;
        first = epoch - keptEpochs;
        raiseOldest(first);
      }
      Outcome outcome = stripe.store(hash, epoch, present, first);
      return present && outcome == Outcome.STORED ? Outcome.PRESENT : outcome;
    } finally {
      stripe.unlock();
    }
  }

  private boolean raiseOldest(long next) {
    return next > oldest.get() && oldest.getAndAccumulate(next, Math::max) < next;
  }

  private long epochOf(long tick) {
    return Math.floorDiv(Math.max(-Span.MAX_TICKS, Math.min(tick, Span.MAX_TICKS)), epochTicks);
  }

  private Stripe stripeOf(long hash) {
    return stripes[(int) hash & (stripes.length - 1)];
  }
}
