package dev.brood.internal.multiset;

import dev.brood.internal.memory.Heap;
import dev.brood.internal.plan.Layout;
import dev.brood.internal.plan.Plan;
import dev.brood.internal.table.Geometry;
import dev.brood.internal.table.Table;
import dev.brood.internal.table.Universe;
import dev.brood.internal.tier.Tier;
import dev.brood.internal.tier.Tiers;
import dev.brood.internal.tier.Totals;
import dev.brood.internal.tier.WriteResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/**
 * An exact multiset of shortened hashes: all that a cuckoo filter is, but for its hash.
 *
 * <p><b>Invariant.</b> Each stored copy of a key has an entry of its own that matches it, its
 * <i>cover</i>. A remove takes the match in the newest tier that has one. If that was another key's
 * cover, the two keys agree in every older tier too, so the removed key's cover serves the other. A
 * cover therefore moves only to older tiers, and whoever reads newest first (a lookup, a copy, a
 * save) cannot miss it.
 *
 * <p>Merging, trimming and clearing hold this object's monitor, which no thread enters while it
 * holds a shard.
 */
public final class Multiset extends Tiers<CountingShard> {
  /** This object and the filter around it. */
  private static final int OWN_BYTES = 48 + 24 + Heap.HASHER_BYTES;

  /** The shares of the parts that were merged in, since they last made a whole. */
  double mergedShares;

  private short snapshots;
  private final boolean sharesHasher;

  /** Reads the shards, one at a time, while the tiers and the plan stay as they are. */
  interface ShardReader<T, E extends Exception> {
    T read(Plan plan, Tier<CountingShard> newest) throws E;
  }

  private Multiset(
      Plan plan, int tiers, boolean sharesHasher, BiFunction<Tier<?>, Integer, ShardImage> images) {
    super(plan);
    this.sharesHasher = sharesHasher;
    start(
        tiers,
        OWN_BYTES,
        (tier, index) -> new CountingShard(tier, index, images.apply(tier, index)));
  }

  /** Takes the shards of each tier, oldest tier first. */
  Multiset(Plan plan, List<List<ShardImage>> tiers, boolean sharesHasher) {
    this(plan, tiers.size(), sharesHasher, (tier, index) -> tiers.get(tier.number()).get(index));
  }

  /** An empty multiset, with room only for the hashes whose lowest bits are those of a slice. */
  public static Multiset empty(Plan plan, int slice, int slices) {
    return empty(plan, slice, slices, false);
  }

  private static Multiset empty(Plan plan, int slice, int slices, boolean sharesHasher) {
    long bytes = emptyBytes(plan, slice, slices);
    if (bytes > plan.maximumBytes()) {
      throw new IllegalArgumentException(
          "the filter needs " + bytes + " bytes, more than maximumBytes " + plan.maximumBytes());
    }
    Heap.requireRoomFor(bytes);
    Layout layout = plan.steps().get(0).layout();
    return new Multiset(
        plan,
        1,
        sharesHasher,
        (tier, index) -> {
          Universe universe = layout.universe(index);
          return ((index ^ slice) & (Math.min(slices, layout.shards()) - 1)) == 0
              ? CountingShard.emptyImage(tier, universe)
              : new ShardImage(new Table(universe, Geometry.minWindows(universe), false), null);
        });
  }

  /** What {@link #sizeInBytes} gives for {@link #empty}, without allocating it. */
  public static long emptyBytes(Plan plan, int slice, int slices) {
    Plan.Step step = plan.steps().get(0);
    Layout layout = step.layout();
    int shards = layout.shards();
    int stride = Math.min(slices, shards);
    int planned = plan.isPreallocated(0) ? plan.plannedWindows(0, step) : 0;
    long bytes = OWN_BYTES + plan.sizeInBytes() + Tier.sizeInBytes(shards);
    // The narrow shards come first, and the others after them.
    int narrow = layout.base().narrowShards();
    for (int[] range : new int[][] {{0, narrow}, {narrow, shards}}) {
      Universe universe = layout.universe(range[0]);
      int least = Geometry.minWindows(universe);
      int offset = stride - 1 - (slice & (stride - 1));
      int own = (range[1] + offset) / stride - (range[0] + offset) / stride;
      bytes += own * CountingShard.emptyBytes(plan, shards, universe, Math.max(least, planned));
      bytes += (range[1] - range[0] - own) * CountingShard.bareBytes(universe, least);
    }
    return bytes;
  }

  /** An empty multiset for one of so many parts of this one, under the same hasher. */
  public Multiset emptyPart(int parts) {
    return empty(plan().divided(parts), 0, 1, true);
  }

  public WriteResult add(long hash, boolean onlyIfAbsent) {
    WriteResult result;
    do {
      CountingShard gate = lockGate(hash);
      try {
        CountingShard home = homeOf(gate, hash);
        result = home == gate ? gate.add(hash, onlyIfAbsent) : addLocking(home, hash, onlyIfAbsent);
        gate.unlock();
      } catch (Throwable e) {
        gate.state = CountingShard.ABANDONED;
        throw e;
      }
    } while (result == WriteResult.RETRY && (result = makeRoom()) == WriteResult.RETRY);
    return result;
  }

  private static WriteResult addLocking(CountingShard shard, long hash, boolean onlyIfAbsent) {
    shard.lock();
    try {
      WriteResult result = shard.add(hash, onlyIfAbsent);
      shard.unlock();
      return result;
    } catch (Throwable e) {
      shard.state = CountingShard.ABANDONED;
      throw e;
    }
  }

  public long count(long hash) {
    while (true) {
      Tier<CountingShard> top = newest();
      long count = top.shardOf(hash).locked(() -> top == newest() ? count(top, hash) : -1);
      if (count >= 0) {
        return count;
      }
    }
  }

  private static long count(Tier<CountingShard> top, long hash) {
    long count = top.shardOf(hash).count(hash);
    for (Tier<CountingShard> tier = top.older(); tier != null; tier = tier.older()) {
      CountingShard shard = tier.shardOf(hash);
      count += tier.holds(hash) ? shard.locked(() -> shard.count(hash)) : 0;
    }
    return count;
  }

  public boolean remove(long hash) {
    CountingShard gate = lockGate(hash);
    try {
      boolean removed = gate.removeQuickly(hash) || gate.remove(hash);
      for (Tier<CountingShard> tier = newest().older();
          tier != null && !removed;
          tier = tier.older()) {
        removed = tier.holds(hash) && removeLocking(tier.shardOf(hash), hash);
      }
      gate.unlock();
      return removed;
    } catch (Throwable e) {
      gate.state = CountingShard.ABANDONED;
      throw e;
    }
  }

  /** Written out, as a lambda would allocate, and undoing an add must work on a full heap. */
  private static boolean removeLocking(CountingShard shard, long hash) {
    shard.lock();
    try {
      boolean removed = shard.remove(hash);
      shard.unlock();
      return removed;
    } catch (Throwable e) {
      shard.state = CountingShard.ABANDONED;
      throw e;
    }
  }

  @Override
  protected CountingShard emptyShard(Tier<CountingShard> tier, int index, Universe universe) {
    return new CountingShard(tier, index, CountingShard.emptyImage(tier, universe));
  }

  @Override
  protected Totals plus(Totals totals, CountingShard shard, int shards) {
    return totals.plus(shard.table(), shards, shard.table().count(), shard.copies());
  }

  public long size() {
    long copies = 0;
    for (Tier<CountingShard> tier = newest(); tier != null; tier = tier.older()) {
      for (int index = 0; index < tier.shardCount(); index++) {
        copies += tier.shard(index).copies();
      }
    }
    return copies;
  }

  /** The limit on bytes always counts the hasher, so that it means the same after a load. */
  public long sizeInBytes() {
    return usedBytes() - (sharesHasher ? Heap.HASHER_BYTES + Plan.OBJECT_BYTES : 0);
  }

  /** A copy that holds every key that is stored for as long as the copying takes. */
  public Multiset copy() {
    return snapshot(
        (plan, newest) -> {
          List<List<ShardImage>> tiers = new ArrayList<>();
          for (Tier<CountingShard> tier = newest; tier != null; tier = tier.older()) {
            tiers.add(
                0, tier.shards().stream().map(shard -> shard.locked(shard::snapshot)).toList());
          }
          return new Multiset(plan, tiers, sharesHasher);
        });
  }

  public synchronized void clear() {
    Plan plan = plan().divided(1);
    exclusively(
        () -> {
          open().get(0).shards().forEach(CountingShard::clear);
          while (newest().older() != null) {
            dropNewest();
          }
          follow(plan);
          return true;
        });
    mergedShares = 0;
  }

  /** Folds the newer tiers into older ones that have room, and gives back spare memory. */
  public synchronized void trim() {
    if (Merger.foldTarget(newest()) != null) {
      awaitSnapshots();
      Merger.fold(this);
    }
    shrink(1, true);
  }

  /** Gives back the memory of empty tiers past so many, and of roomy tables. */
  synchronized void shrink(int keptTiers, boolean belowPlan) {
    dropEmptyTiers(keptTiers);
    for (Tier<CountingShard> tier : open()) {
      for (CountingShard shard : tier.shards()) {
        shard.locked(
            () -> {
              shard.trim(belowPlan);
              return true;
            });
      }
    }
  }

  /**
   * Adds all that the other holds, or nothing. Returns false if the result would pass the limit on
   * bytes.
   *
   * @param acceptedRate a rate above the plan's that the result may have, or 0
   * @throws IllegalArgumentException if the two do not match or the result would pass the rate
   */
  public boolean merge(Multiset other, double acceptedRate) {
    // Copied before any of our locks is taken, so two merges in opposite directions cannot block.
    Multiset source = other.copy();
    synchronized (this) {
      awaitSnapshots();
      // Undoing a merge leaves tables that grew, which a capped filter cannot afford: try it first.
      return (!isCapped() || Merger.merge(copy(), source.copy(), acceptedRate))
          && Merger.merge(this, source, acceptedRate);
    }
  }

  /** Runs beside writers and other snapshots, but not beside a merge or a fold. */
  @SuppressWarnings("NarrowingCompoundAssignment")
  <T, E extends Exception> T snapshot(ShardReader<T, E> reader) throws E {
    Plan plan;
    Tier<CountingShard> newest;
    synchronized (this) {
      snapshots++;
      plan = plan();
      newest = newest();
    }
    try {
      return reader.read(plan, newest);
    } finally {
      synchronized (this) {
        snapshots--;
        notifyAll();
      }
    }
  }

  private synchronized void awaitSnapshots() {
    boolean interrupted = false;
    while (snapshots != 0) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
