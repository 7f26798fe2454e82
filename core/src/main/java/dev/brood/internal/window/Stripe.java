package dev.brood.internal.window;

import dev.brood.internal.table.Heap;
import dev.brood.internal.table.Table;
import dev.brood.internal.table.WriteLock;
import dev.brood.internal.tier.Outcome;
import dev.brood.internal.tier.Plan;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The keys that share their lowest hash bits, under one lock: a table in the first tier, some in
 * each later tier that a burst has opened, and the {@link EarlyKeys}. A new value goes to the first
 * tier with room and never moves, so later tiers drain and close once a burst has passed.
 *
 * <p>{@code oldest} is always the first live epoch. The caller holds the lock, except where a
 * method says otherwise.
 */
final class Stripe extends WriteLock {
  private static final long BYTES =
      56 + Heap.arrayBytes(8 * Plan.MAX_TIERS) + InsertCounts.BYTES + Heap.arrayBytes(16);

  final InsertCounts inserts = new InsertCounts();

  private final Ladder ladder;
  private final int index;
  private final int stripeBits;

  /** The values in each tier, with those that have expired but are not swept yet. */
  private final long[] values = new long[Plan.MAX_TIERS];

  private volatile EpochTable[][] tiers;
  private volatile @Nullable EarlyKeys early;

  Stripe(Ladder ladder, int index, EpochTable[][] tiers, @Nullable EarlyKeys early) {
    this.ladder = ladder;
    this.index = index;
    this.tiers = tiers;
    this.early = early;
    stripeBits = Integer.numberOfTrailingZeros(ladder.stripes);
    for (int tier = 0; tier < tiers.length; tier++) {
      values[tier] = Arrays.stream(tiers[tier]).mapToLong(table -> table.table().count()).sum();
    }
  }

  static Stripe empty(Ladder ladder, int index, long oldest) {
    return new Stripe(
        ladder, index, new EpochTable[][] {emptyTier(ladder, 0, index, oldest)}, null);
  }

  /** Needs no lock. */
  EpochTable[][] tiers() {
    return tiers;
  }

  @Nullable EarlyKeys early() {
    return early;
  }

  /** Called without the lock. An early key may move to a table meanwhile, so it is sought first. */
  boolean contains(long hash, long oldest) {
    if (early != null) {
      lock();
      try {
        if (isEarly(hash, oldest)) {
          return true;
        }
      } finally {
        unlock();
      }
    }
    return tablesContain(hash, oldest);
  }

  boolean holds(long hash, long oldest) {
    return isEarly(hash, oldest) || tablesContain(hash, oldest);
  }

  /** Makes the hash live until the given epoch expires, unless it already is for longer. */
  Outcome store(long hash, long epoch, boolean present, long oldest) {
    sweepTablesOf(hash, oldest);
    boolean fitsTag = epoch < oldest + EpochTable.TAGS;
    if (present && (isEarly(hash, epoch) || (fitsTag && renew(hash, epoch)))) {
      return Outcome.STORED;
    }
    if (isFull(oldest)) {
      return Outcome.NO_CAPACITY;
    }
    boolean stored = fitsTag ? insert(hash, epoch, oldest) : keepEarly(hash, epoch);
    return stored ? Outcome.STORED : Outcome.NO_MEMORY;
  }

  /** Sweeps the tables whose floor is below {@code due}, and frees what is no longer needed. */
  void tidy(long oldest, long due) {
    sweepBelow(due, oldest);
    EarlyKeys waiting = early;
    long reach = oldest + EpochTable.TAGS;
    if (waiting != null && waiting.hasManyBefore(reach)) {
      EarlyKeys left =
          waiting.without((hash, epoch) -> epoch < reach && admit(hash, epoch, oldest));
      early = left.size() == 0 ? null : left;
    }
    while (tiers.length > 1 && values[tiers.length - 1] == 0) {
      tiers = Arrays.copyOf(tiers, tiers.length - 1);
    }
  }

  Usage usage(long oldest) {
    EarlyKeys waiting = early;
    Usage usage = new Usage(0, BYTES, 0, tiers.length, 0);
    if (waiting != null) {
      double rate = Math.scalb((double) waiting.size(), -Long.SIZE);
      usage =
          usage.plus(new Usage(waiting.size(), waiting.sizeInBytes(), waiting.slots(), 0, rate));
    }
    for (EpochTable[] tier : tiers) {
      for (EpochTable table : tier) {
        int live = table.liveValues(oldest);
        double rate =
            (double) live / table.table().universe().size() / tier.length / ladder.stripes;
        usage = usage.plus(new Usage(live, table.sizeInBytes(), table.table().slots(), 0, rate));
      }
    }
    return usage;
  }

  void sweep(int tier, EpochTable table, long oldest) {
    if (table.floor() < oldest) {
      values[tier] -= table.sweep(oldest);
      if (!ladder.isPreallocated(tier)) {
        table.shrink(ladder.resizer(tier));
      }
    }
  }

  private void sweepTablesOf(long hash, long oldest) {
    for (int tier = 0; tier < tiers.length; tier++) {
      sweep(tier, tableOf(tiers[tier], hash), oldest);
    }
  }

  private void sweepBelow(long due, long oldest) {
    for (int tier = 0; tier < tiers.length; tier++) {
      for (EpochTable table : tiers[tier]) {
        if (table.floor() < due) {
          sweep(tier, table, oldest);
        }
      }
    }
  }

  /** Moves an early key into the tables, where its room was kept for it. */
  private boolean admit(long hash, long epoch, long oldest) {
    if (epoch < oldest) {
      return true;
    }
    sweepTablesOf(hash, oldest);
    return renew(hash, epoch) || insert(hash, epoch, oldest);
  }

  private boolean isEarly(long hash, long leastEpoch) {
    EarlyKeys waiting = early;
    return waiting != null && waiting.epochOf(hash) >= leastEpoch;
  }

  private boolean keepEarly(long hash, long epoch) {
    EarlyKeys waiting = early;
    if (waiting == null) {
      waiting = new EarlyKeys();
      early = waiting;
    }
    return waiting.put(hash, epoch);
  }

  /** Newest tier first: a renewal may leave a key to a colliding entry in an older one. */
  private boolean tablesContain(long hash, long oldest) {
    EpochTable[][] open = tiers;
    for (int tier = open.length - 1; tier >= 0; tier--) {
      if (tableOf(open[tier], hash).contains(hash, oldest)) {
        return true;
      }
    }
    return false;
  }

  private boolean renew(long hash, long epoch) {
    for (EpochTable[] tier : tiers) {
      if (tableOf(tier, hash).renew(hash, epoch)) {
        return true;
      }
    }
    return false;
  }

  private boolean insert(long hash, long epoch, long oldest) {
    int tier = 0;
    while (tier < ladder.tiers() - 1 && values[tier] >= ladder.capacity(tier)) {
      tier++;
    }
    while (tier >= tiers.length) {
      EpochTable[][] more = Arrays.copyOf(tiers, tiers.length + 1);
      more[tiers.length] = emptyTier(ladder, tiers.length, index, oldest);
      tiers = more;
      inserts.grew();
    }
    boolean stored = tableOf(tiers[tier], hash).insert(hash, epoch, ladder.resizer(tier), inserts);
    values[tier] += stored ? 1 : 0;
    return stored;
  }

  private boolean isFull(long oldest) {
    if (held() >= ladder.stripeCapacity) {
      sweepBelow(oldest, oldest);
      return held() >= ladder.stripeCapacity;
    }
    return false;
  }

  private long held() {
    EarlyKeys waiting = early;
    long held = waiting == null ? 0 : waiting.size();
    for (long inTier : values) {
      held += inTier;
    }
    return held;
  }

  private EpochTable tableOf(EpochTable[] tier, long hash) {
    return tier[(int) (hash >>> stripeBits) & (tier.length - 1)];
  }

  private static EpochTable[] emptyTier(Ladder ladder, int tier, int index, long oldest) {
    EpochTable[] tables = new EpochTable[ladder.tables(tier)];
    int windows = ladder.emptyWindows(tier, index);
    Arrays.setAll(
        tables,
        i -> new EpochTable(new Table(ladder.universe(tier, index), windows, true), oldest));
    return tables;
  }
}
