package dev.brood.internal.tier;

import dev.brood.internal.table.KickCounts;
import dev.brood.internal.table.OutOfLine;
import dev.brood.internal.table.Table;
import java.util.Arrays;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A multiset of shortened hashes in up to four tiers, each keeping more of a hash than the one
 * before.
 *
 * <p><b>Invariant.</b> Each stored copy of a key has an entry of its own that matches it, its
 * cover. A remove takes the match in the newest tier that has one. If that was another key's cover,
 * the two keys agree in every older tier too, so the removed key's cover serves the other. A cover
 * therefore moves only to older tiers, and whoever reads newest first (a lookup, a copy, a save)
 * cannot miss it.
 *
 * <p><b>Locks.</b> A write locks its key's shard in the newest tier, the gate, checks that the
 * tiers are still the current ones, and locks older shards only to change them. Locks are thus
 * taken newest first. Changes to the set of tiers are serialised by this object's monitor, which no
 * thread enters while it holds a shard.
 */
public final class TieredMultiset {
  @SuppressWarnings("UnnecessaryLambda") // One made at each call would allocate.
  private final LongFunction<Outcome> generalAdd = hash -> addToAnyTier(hash, false);

  private volatile Tiers tiers;

  /** The tables, while there is one tier; it saves lookups three dependent loads. */
  private volatile Table @Nullable [] soleTables;

  private volatile long droppedSteps;

  public TieredMultiset(Plan plan) {
    this(Tiers.empty(plan));
  }

  TieredMultiset(Tiers tiers) {
    this.tiers = tiers;
    publish(tiers);
  }

  /** What {@link #sizeInBytes} gives for a new multiset of this plan. */
  public static long emptyBytes(Plan plan) {
    return Tiers.emptyBytes(plan);
  }

  public Plan plan() {
    return tiers.plan;
  }

  public boolean contains(long hash) {
    Table[] tables = soleTables;
    if (tables != null) {
      Table table = Table.of(tables, hash);
      if (table.isDirect()) {
        long before = table.beginRead();
        boolean found = table.peekDirectly(hash);
        if (table.isUnchangedSince(before)) {
          return found;
        }
      }
    }
    return OutOfLine.test(tiers, hash);
  }

  /** Looks up {@code hashes[from + i]} into {@code answers[at + i]}; returns how many are found. */
  public int containsEach(long[] hashes, int from, int count, boolean[] answers, int at) {
    return BatchLookup.run(tiers, hashes, from, count, answers, at);
  }

  public Outcome add(long hash) {
    return addDirectly(hash) ? Outcome.STORED : OutOfLine.apply(generalAdd, hash);
  }

  public Outcome addIfAbsent(long hash) {
    return contains(hash) ? Outcome.PRESENT : addToAnyTier(hash, true);
  }

  /** So short that the next add's cache misses can overlap its own: up to 20% faster at 50M. */
  private boolean addDirectly(long hash) {
    Tiers current = tiers;
    Shard gate = current.newest.shardOf(hash);
    if (current.open.length > 1 || !gate.tryLock()) {
      return false;
    }
    try {
      return current == tiers && gate.addDirectly(hash);
    } finally {
      gate.unlock();
    }
  }

  private Outcome addToAnyTier(long hash, boolean onlyIfAbsent) {
    while (true) {
      Tiers current = lockGate(hash);
      Shard gate = current.newest.shardOf(hash);
      Outcome outcome;
      try {
        outcome = current.open.length == 1 ? null : addToOlder(current, hash, onlyIfAbsent);
        if (outcome == null) {
          outcome = gate.add(hash, onlyIfAbsent);
        }
      } finally {
        gate.unlock();
      }
      if (outcome != Outcome.NO_CAPACITY || current.open.length == current.plan.steps().size()) {
        return outcome;
      }
      if (!openTierAfter(current)) {
        return Outcome.NO_MEMORY;
      }
    }
  }

  public boolean remove(long hash) {
    Tiers current = lockGate(hash);
    Shard gate = current.newest.shardOf(hash);
    try {
      boolean removed = gate.remove(hash);
      for (int tier = current.open.length - 2; tier >= 0 && !removed; tier--) {
        if (current.open[tier].contains(hash)) {
          Shard shard = current.open[tier].shardOf(hash);
          shard.lock();
          try {
            removed = shard.remove(hash);
          } finally {
            shard.unlock();
          }
        }
      }
      return removed;
    } finally {
      gate.unlock();
    }
  }

  public long count(long hash) {
    Tiers current = lockGate(hash);
    Shard gate = current.newest.shardOf(hash);
    try {
      long count = gate.count(hash);
      for (int tier = current.open.length - 2; tier >= 0; tier--) {
        Shard shard = current.open[tier].shardOf(hash);
        shard.lock();
        try {
          count += shard.count(hash);
        } finally {
          shard.unlock();
        }
      }
      return count;
    } finally {
      gate.unlock();
    }
  }

  public TieredMultiset copy() {
    return new TieredMultiset(tiers.copy());
  }

  public synchronized void clear() {
    Tiers current = tiers;
    Plan plan = current.plan.divided(1);
    current.lockAll();
    try {
      Tier first = current.open[0];
      for (Shard shard : first.shards) {
        shard.clear(plan);
      }
      first.reset(plan.steps().get(0).capacity());
      keepTiers(current, plan, 1);
    } finally {
      current.unlockAll();
    }
  }

  public synchronized void trim() {
    Tiers current = tiers;
    for (Tier tier : current.open) {
      for (Shard shard : tier.shards) {
        shard.lock();
        try {
          shard.trim();
        } finally {
          shard.unlock();
        }
      }
    }
    current.lockAll();
    try {
      int kept = current.open.length;
      while (kept > 1 && current.open[kept - 1].storedValues() == 0) {
        kept--;
      }
      keepTiers(current, current.plan, kept);
    } finally {
      current.unlockAll();
    }
  }

  /**
   * Adds all that the other holds, or nothing. Returns false if the result would pass the limit on
   * bytes.
   *
   * @param acceptedRate a rate above the plan's that the result may have, or 0
   * @throws IllegalArgumentException if the two do not match or the result would pass the rate
   */
  public boolean merge(TieredMultiset other, double acceptedRate) {
    // Read once: a tier that the other opens meanwhile would escape the check.
    Tiers checked = other.tiers;
    Merger.requireCompatible(plan(), checked);
    // Copied before any of our locks is taken, so two merges in opposite directions cannot block.
    Tiers source = checked.copy();
    synchronized (this) {
      Tiers current = tiers;
      current.lockAll();
      try {
        Tiers merged = Merger.merge(current, source, acceptedRate);
        if (merged != null) {
          publish(merged);
        }
        return merged != null;
      } finally {
        current.unlockAll();
      }
    }
  }

  public long size() {
    long copies = 0;
    for (Tier tier : tiers.open) {
      for (Shard shard : tier.shards) {
        copies += shard.copies();
      }
    }
    return copies;
  }

  public long sizeInBytes() {
    return tiers.budget.used();
  }

  public Totals totals() {
    return Totals.of(tiers);
  }

  public int openTiers() {
    return tiers.open.length;
  }

  /** Tiers opened and tables enlarged. */
  public long growthSteps() {
    return droppedSteps + growthSteps(tiers, 0);
  }

  public KickCounts kicks() {
    long[] histogram = new long[Shard.KICK_LENGTHS];
    for (Tier tier : tiers.open) {
      for (Shard shard : tier.shards) {
        shard.addKicksTo(histogram);
      }
    }
    return KickCounts.of(histogram);
  }

  Tiers tiers() {
    return tiers;
  }

  /** Locks the hash's gate and returns the tiers, which were current once the lock was held. */
  Tiers lockGate(long hash) {
    while (true) {
      Tiers current = tiers;
      Shard gate = current.newest.shardOf(hash);
      gate.lock();
      if (current == tiers) {
        return current;
      }
      gate.unlock();
    }
  }

  /**
   * With the gate held, offers a hash to the tiers before the newest, oldest first, so that churn
   * refills them and a repeat joins its first copy. Returns null if none takes it.
   */
  private static @Nullable Outcome addToOlder(Tiers current, long hash, boolean onlyIfAbsent) {
    if (onlyIfAbsent && containsSettled(current, hash)) {
      return Outcome.PRESENT;
    }
    for (int number = 0; number < current.open.length - 1; number++) {
      Tier tier = current.open[number];
      if (tier.quota.room() > 0 || (!onlyIfAbsent && tier.contains(hash))) {
        Shard shard = tier.shardOf(hash);
        shard.lock();
        try {
          Outcome outcome = shard.add(hash, onlyIfAbsent);
          if (outcome != Outcome.NO_CAPACITY) {
            return outcome;
          }
        } finally {
          shard.unlock();
        }
      }
    }
    return null;
  }

  /** A writer that came in before the newest tier opened holds an older gate; let it finish. */
  private static boolean containsSettled(Tiers current, long hash) {
    for (int tier = current.open.length - 2; tier >= 0; tier--) {
      current.open[tier].shardOf(hash).awaitUnlocked();
    }
    return current.test(hash);
  }

  /** Returns false if the budget has no room for the next tier. */
  private synchronized boolean openTierAfter(Tiers full) {
    if (full != tiers) {
      return true;
    }
    int number = full.open.length;
    long bytes = Tier.emptyBytes(full.plan, number);
    if (!full.budget.allows(bytes)) {
      return false;
    }
    Tiers grown = full.with(Tier.empty(full.plan, number, full.budget));
    if (!full.budget.tryTake(bytes)) {
      return false;
    }
    publish(grown);
    return true;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Callers hold the monitor.
  private void keepTiers(Tiers current, Plan plan, int kept) {
    Tiers fewer = new Tiers(plan, current.budget, Arrays.copyOf(current.open, kept));
    for (int tier = kept; tier < current.open.length; tier++) {
      current.budget.adjust(-current.open[tier].sizeInBytes());
    }
    droppedSteps += growthSteps(current, kept);
    publish(fewer);
  }

  private static long growthSteps(Tiers tiers, int fromTier) {
    long steps = 0;
    for (int tier = fromTier; tier < tiers.open.length; tier++) {
      steps += tier > 0 ? 1 : 0;
      for (Shard shard : tiers.open[tier].shards) {
        steps += shard.rebuilds();
      }
    }
    return steps;
  }

  /** Readers leave the old tables before any writer can reach the new ones. */
  private void publish(Tiers next) {
    soleTables = null;
    tiers = next;
    if (next.open.length == 1) {
      soleTables = next.newest.tables;
    }
  }
}
