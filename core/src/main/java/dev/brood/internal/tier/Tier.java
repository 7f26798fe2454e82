package dev.brood.internal.tier;

import dev.brood.internal.table.ByteBudget;
import dev.brood.internal.table.DirectTables;
import dev.brood.internal.table.Quota;
import dev.brood.internal.table.Resizer;
import dev.brood.internal.table.Table;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A fixed array of shards with a cap on their distinct values, which fixes the tier's share of the
 * rate. Readers go straight to {@code tables}; writers go through {@code shards}.
 */
final class Tier {
  /** This object, its quota, its resizer, and its arrays' headers. */
  private static final int BYTES = 32 + 48 + 24 + 2 * 16;

  final Layout layout;
  final Table[] tables;
  final Shard[] shards;
  final Resizer resizer;

  final Quota quota = new Quota();

  private volatile @Nullable DirectTables direct;

  /** Makes a tier of a plan from its shards' contents, without charging the budget for them. */
  Tier(Plan plan, int number, ByteBudget budget, IntFunction<Contents> contents) {
    layout = plan.steps().get(number).layout();
    resizer = new Resizer(plan.plannedWindows(number), budget);
    tables = new Table[layout.shards()];
    shards = new Shard[tables.length];
    for (int i = 0; i < tables.length; i++) {
      Contents shard = contents.apply(i);
      tables[i] = shard.table();
      shards[i] = new Shard(this, i, shard.repeats());
    }
    reset(plan.steps().get(number).capacity());
  }

  static Tier empty(Plan plan, int number, ByteBudget budget) {
    return new Tier(plan, number, budget, shard -> Contents.empty(plan, number, shard));
  }

  /** The bytes of {@link #empty}, without allocating it. */
  static long emptyBytes(Plan plan, int number) {
    Layout layout = plan.steps().get(number).layout();
    long narrow = (long) layout.base().narrowShards() * (layout.shards() / layout.base().shards());
    return BYTES
        + layout.shards() * Shard.BYTES
        + narrow * Contents.emptyBytes(plan, number, 0)
        + (layout.shards() - narrow) * Contents.emptyBytes(plan, number, layout.shards() - 1);
  }

  /** The tables' view for batches, until one of them is replaced. */
  @Nullable DirectTables direct() {
    return direct;
  }

  /** For the holder of the shard's lock. */
  void replace(int index, Table table) {
    if (table != tables[index]) {
      direct = null;
      table.takePlace(tables, index);
    }
  }

  boolean contains(long hash) {
    return Table.of(tables, hash).containsHash(hash);
  }

  Shard shardOf(long hash) {
    return shards[(int) hash & (shards.length - 1)];
  }

  /** A copy of one shard, taken under its lock. */
  Contents snapshot(int index) {
    Shard shard = shards[index];
    shard.lock();
    try {
      return shard.snapshot();
    } finally {
      shard.unlock();
    }
  }

  /** Takes a new capacity and counts the values afresh, while no add is under way. */
  void reset(long newCapacity) {
    quota.reset(storedValues(), newCapacity);
    direct = DirectTables.of(tables);
  }

  long storedValues() {
    long sum = 0;
    for (Shard shard : shards) {
      sum += shard.table().count();
    }
    return sum;
  }

  /** For a caller that holds every shard's lock, or that no other thread can reach. */
  long sizeInBytes() {
    long bytes = BYTES;
    for (Shard shard : shards) {
      bytes += shard.sizeInBytes();
    }
    return bytes;
  }
}
