package dev.brood.internal.tier;

import static dev.brood.internal.lock.WriteLock.ABANDONED;
import static dev.brood.internal.lock.WriteLock.FREE;
import static java.util.Objects.requireNonNull;

import dev.brood.internal.jit.Branchless;
import dev.brood.internal.jit.OutOfLine;
import dev.brood.internal.lock.WriteLock;
import dev.brood.internal.memory.ByteBudget;
import dev.brood.internal.plan.Plan;
import dev.brood.internal.table.KickCounts;
import dev.brood.internal.table.Table;
import dev.brood.internal.table.Universe;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The engine: an exact set of shortened hashes in up to four tiers, each keeping more of a hash
 * than the one before. It finds the tier for a write, opens the next when all are full, and drops
 * those that have drained. A subclass makes the writes, and adds counts of repeats or expiry.
 *
 * <p><b>Locks.</b> A write locks its key's shard in the newest tier, the <i>gate</i>, checks that
 * this tier is still the newest, and locks an older shard only to change it. Locks are thus taken
 * newest first. Tiers open and close only while every shard is locked.
 */
public abstract class Tiers<S extends Shard> extends ByteBudget {
  @SuppressWarnings("rawtypes")
  private static final AtomicIntegerFieldUpdater<Tiers> GROWTH_STEPS =
      AtomicIntegerFieldUpdater.newUpdater(Tiers.class, "growthSteps");

  private volatile Plan plan;

  @SuppressWarnings("NullAway.Init") // A subclass opens the first tier as it is constructed.
  private volatile Tier<S> newest;

  /** The tables, while there is one tier; it saves lookups two dependent loads. */
  private volatile Table @Nullable [] soleTables;

  private volatile int growthSteps;

  protected Tiers(Plan plan) {
    this.plan = plan;
  }

  protected abstract S emptyShard(Tier<S> tier, int index, Universe universe);

  /** Adds a shard's keys to the totals. Needs no lock, but may miss a write that is under way. */
  protected abstract Totals plus(Totals totals, S shard, int shards);

  /** The distinct values that a tier may hold. */
  protected long capacityOf(Plan.Step step) {
    return step.capacity();
  }

  public final Plan plan() {
    return plan;
  }

  public final Tier<S> newest() {
    return newest;
  }

  /** The open tiers, oldest first. */
  public final List<Tier<S>> open() {
    List<Tier<S>> open = new ArrayList<>(Plan.MAX_TIERS);
    for (Tier<S> tier = newest; tier != null; tier = tier.older()) {
      open.add(0, tier);
    }
    return open;
  }

  @Override
  public final long maximumBytes() {
    return plan.maximumBytes();
  }

  /** Changes the limit on bytes. The caller holds no lock. */
  public final synchronized void limitTo(long maximumBytes) {
    plan = plan.limitedTo(maximumBytes);
  }

  /**
   * Whether any tier holds the hash's value. Needs no lock.
   *
   * <p>A filter of one tier gets code short enough for the caller to inline, which is 12% faster at
   * 50M keys. Serving wide slots here too would cost it that gain. Fewer steps gain nothing: out of
   * cache, the processor overlaps only about 200 instructions with a miss.
   */
  public final boolean holds(long hash) {
    Table[] tables = soleTables;
    if (tables != null) {
      Table table = Table.of(tables, hash);
      if (table.isPaired()) {
        long before = table.beginRead();
        long matches = table.peekPaired(hash);
        if (table.isUnchangedSince(before)) {
          return Branchless.isNonZero(matches);
        }
      }
    }
    return OutOfLine.test(newest, hash);
  }

  /** Newest tier first, as files list them: the rate is a sum that a reader must reproduce. */
  public Totals totals() {
    Totals totals = Totals.ZERO;
    for (Tier<S> tier = newest; tier != null; tier = tier.older()) {
      for (S shard : tier.shards()) {
        totals = plus(totals, shard, tier.shardCount());
      }
    }
    return totals;
  }

  /** Tiers opened and tables enlarged. */
  public final long growthSteps() {
    return Integer.toUnsignedLong(growthSteps);
  }

  final void countGrowthStep() {
    GROWTH_STEPS.incrementAndGet(this);
  }

  public final KickCounts kicks() {
    long[] histogram = new long[Shard.KICK_LENGTHS];
    open().forEach(tier -> tier.shards().forEach(shard -> shard.addKicksTo(histogram)));
    return KickCounts.of(histogram);
  }

  /** Grows now for so many values in all, as far as the plan and the limit on bytes allow. */
  public void reserve(long values) {
    List<Plan.Step> steps = plan.steps();
    long left = values;
    for (int number = 0; number < steps.size() && left > 0; number++) {
      Tier<S> top = newest;
      if (top.number() < number && !openTierAfter(top)) {
        return;
      }
      long here = Math.min(left, steps.get(number).capacity());
      left -= here;
      for (Tier<S> tier = newest; tier != null; tier = tier.older()) {
        if (tier.number() == number) {
          tier.reserve(here);
        }
      }
    }
  }

  /** Locks a hash's gate. The caller gives it up as {@link WriteLock} shows. */
  protected final S lockGate(long hash) {
    while (true) {
      Tier<S> top = newest;
      S gate = top.shardOf(hash);
      gate.lock();
      if (top == newest) {
        return gate;
      }
      gate.state = FREE;
    }
  }

  /**
   * With the gate held, the shard that takes a hash: in the newest tier that has its value, or else
   * in the oldest with room. So repeats take no room, and under churn the later tiers drain.
   */
  protected final S homeOf(S gate, long hash) {
    Tier<S> top = newest;
    Tier<S> target = top;
    for (Tier<S> tier = top.older(); tier != null; tier = tier.older()) {
      if (tier.holds(hash)) {
        target = tier;
        break;
      }
      target = tier.mayHaveRoom() ? tier : target;
    }
    return target == top || gate.table().peek(hash) != 0 ? gate : target.shardOf(hash);
  }

  /** Returns {@link WriteResult#RETRY}, or why the write is refused. The caller holds no lock. */
  protected final WriteResult makeRoom() {
    Tier<S> top = newest;
    boolean mayHaveRoom = false;
    // Every tier is looked at, as the write may have gone to any that seemed to have room.
    for (Tier<S> tier = top; tier != null; tier = tier.older()) {
      if (tier.mayHaveRoom()) {
        mayHaveRoom = true;
        if (tier.freeRoom() <= 0) {
          tier.recallLeases();
        }
      }
    }
    if (mayHaveRoom) {
      return WriteResult.RETRY;
    }
    if (top.isLast()) {
      return WriteResult.NO_CAPACITY;
    }
    return openTierAfter(top) ? WriteResult.RETRY : WriteResult.NO_MEMORY;
  }

  /** Returns false if the limit on bytes forbids it. The caller holds no lock. */
  public final boolean openTierAfter(Tier<S> top) {
    return exclusively(() -> top != newest || tryOpen(emptyTier(top)));
  }

  private boolean tryOpen(Tier<S> tier) {
    boolean affordable = tryTake(tier.sizeInBytes());
    if (affordable) {
      publish(tier);
      countGrowthStep();
    }
    return affordable;
  }

  private Tier<S> emptyTier(Tier<S> older) {
    List<Plan.Step> steps = plan.steps();
    return new Tier<>(
        this,
        older,
        steps,
        (tier, index) ->
            emptyShard(tier, index, steps.get(tier.number()).layout().universe(index)));
  }

  /** Opens the first so many tiers of a new filter, which no other thread can reach yet. */
  protected final void start(int tiers, long ownBytes, Tier.ShardMaker<S> maker) {
    List<Plan.Step> steps = plan.steps();
    adjust(ownBytes + plan.sizeInBytes());
    for (int number = 0; number < tiers; number++) {
      publish(new Tier<>(this, newest, steps, maker));
      adjust(newest.sizeInBytes());
    }
  }

  /** Drops the newest tiers while they are empty, down to so many. The caller holds no lock. */
  public final void dropEmptyTiers(int kept) {
    while (newest.number() >= kept && newest.values() == 0) {
      exclusively(
          () -> {
            if (newest.number() >= kept && newest.values() == 0) {
              dropNewest();
            }
            return true;
          });
    }
  }

  /**
   * Drops the newest of several tiers, and leaves it as it is for readers that are inside. All
   * writers are stopped.
   */
  public final void dropNewest() {
    Tier<S> dropped = newest;
    long bytes = dropped.sizeInBytes();
    publish(requireNonNull(dropped.older()));
    adjust(-bytes);
  }

  /** Takes a new plan, and counts each tier's values afresh. All writers are stopped. */
  public final void follow(Plan next) {
    List<Plan.Step> steps = next.steps();
    adjust(next.sizeInBytes() - plan.sizeInBytes());
    plan = next;
    for (Tier<S> tier = newest; tier != null; tier = tier.older()) {
      tier.follow(steps);
    }
  }

  /** Runs an action with all writers stopped. The caller holds no lock. */
  @SuppressWarnings("unchecked") // The release below may make no call.
  public final <T> T exclusively(Supplier<T> action) {
    while (true) {
      Tier<S> top = newest;
      int locked = 0;
      int state = FREE;
      try {
        for (Tier<S> tier = top; tier != null; tier = tier.older()) {
          for (Shard shard : tier.shards) {
            shard.lock();
            locked++;
          }
        }
        if (top == newest) {
          return action.get();
        }
      } catch (Error e) {
        state = ABANDONED;
        throw e;
      } finally {
        for (Tier<S> tier = top; tier != null; tier = (Tier<S>) tier.older) {
          for (int index = 0; index < tier.shards.length && locked > 0; index++, locked--) {
            tier.shards[index].state = state;
          }
        }
      }
    }
  }

  /** Readers leave the sole tables before any writer can reach a new tier. */
  private void publish(Tier<S> tier) {
    soleTables = null;
    newest = tier;
    if (tier.older == null) {
      soleTables = tier.tables();
    }
  }
}
