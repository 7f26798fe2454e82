package dev.brood.internal.tier;

import dev.brood.internal.table.ByteBudget;
import dev.brood.internal.table.Resizer;
import dev.brood.internal.table.Table;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;

/**
 * A fixed array of shards with a cap on their distinct values, which fixes the tier's share of the
 * rate. Readers go straight to {@code tables}; writers go through {@code shards}.
 */
final class Tier {
  /** This object, its counter, its resizer, and its arrays' headers. */
  private static final int BYTES = 40 + 24 + 24 + 2 * 16;

  final Layout layout;
  final Table[] tables;
  final Shard[] shards;
  final Resizer resizer;

  /** The distinct values held, and those that adds under way have reserved. */
  private final AtomicLong values = new AtomicLong();

  private volatile long capacity;

  /** Makes a tier of a plan from its shards' contents, without charging the budget for them. */
  Tier(Plan plan, int number, ByteBudget budget, IntFunction<Contents> contents) {
    layout = plan.steps().get(number).layout();
    capacity = plan.steps().get(number).capacity();
    resizer = new Resizer(plan.plannedWindows(number), budget);
    tables = new Table[layout.shards()];
    shards = new Shard[tables.length];
    for (int i = 0; i < tables.length; i++) {
      Contents shard = contents.apply(i);
      tables[i] = shard.table();
      shards[i] = new Shard(this, i, shard.repeats());
      values.addAndGet(shard.table().count());
    }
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

  /** An acquiring read, which pairs with the release that publishes a rebuilt table. */
  static Table tableAt(Table[] tables, int index) {
    Table table = tables[index];
    VarHandle.acquireFence();
    return table;
  }

  static Table tableOf(Table[] tables, long hash) {
    return tableAt(tables, (int) hash & (tables.length - 1));
  }

  boolean contains(long hash) {
    return tableOf(tables, hash).containsHash(hash);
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

  long room() {
    return capacity - values.get();
  }

  boolean tryReserve(long count) {
    for (long held = values.get(); held + count <= capacity; held = values.get()) {
      if (values.weakCompareAndSetVolatile(held, held + count)) {
        return true;
      }
    }
    return false;
  }

  void release(long count) {
    values.addAndGet(-count);
  }

  /** Takes a new capacity and counts the values afresh, while no add is under way. */
  void reset(long newCapacity) {
    capacity = newCapacity;
    values.set(storedValues());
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
