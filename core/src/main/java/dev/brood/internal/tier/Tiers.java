package dev.brood.internal.tier;

import dev.brood.internal.table.ByteBudget;
import dev.brood.internal.table.Heap;
import dev.brood.internal.table.Table;
import java.util.Arrays;
import java.util.function.LongPredicate;

/** The tiers that a filter has open, oldest first. Opening or dropping one makes a new object. */
final class Tiers implements LongPredicate {
  /** The filter's own objects: its hasher, plan, counters and this. */
  private static final int FIXED_BYTES = 1232;

  final Plan plan;
  final ByteBudget budget;
  final Tier[] open;
  final Tier newest;

  Tiers(Plan plan, ByteBudget budget, Tier... open) {
    this.plan = plan;
    this.budget = budget;
    this.open = open;
    newest = open[open.length - 1];
  }

  static long emptyBytes(Plan plan) {
    return FIXED_BYTES + Tier.emptyBytes(plan, 0);
  }

  static Tiers empty(Plan plan) {
    long bytes = emptyBytes(plan);
    if (bytes > plan.maximumBytes()) {
      throw new IllegalArgumentException(
          "the filter needs " + bytes + " bytes, more than maximumBytes " + plan.maximumBytes());
    }
    Heap.requireRoomFor(bytes);
    ByteBudget budget = new ByteBudget(plan.maximumBytes());
    return charged(plan, budget, Tier.empty(plan, 0, budget));
  }

  /** Wraps tiers that no other thread can reach yet, and charges a new budget for them. */
  static Tiers charged(Plan plan, ByteBudget budget, Tier... open) {
    budget.adjust(FIXED_BYTES + Arrays.stream(open).mapToLong(Tier::sizeInBytes).sum());
    return new Tiers(plan, budget, open);
  }

  /** A copy that holds every key that is stored for as long as the copying takes. */
  Tiers copy() {
    ByteBudget fresh = new ByteBudget(budget.limit());
    Tier[] copies = new Tier[open.length];
    for (int tier = open.length - 1; tier >= 0; tier--) {
      copies[tier] = new Tier(plan, tier, fresh, open[tier]::snapshot);
    }
    return charged(plan, fresh, copies);
  }

  Tiers with(Tier next) {
    Tier[] more = Arrays.copyOf(open, open.length + 1);
    more[open.length] = next;
    return new Tiers(plan, budget, more);
  }

  /** Whether any tier holds the hash's value. Needs no lock. */
  @Override
  public boolean test(long hash) {
    Table table = Table.of(newest.tables, hash);
    long head = table.universe().headOf(hash);
    long tail = table.universe().tailOf(hash);
    for (int tier = open.length - 1; !table.contains(table.universe().valueOf(head, tail)); ) {
      if (--tier < 0) {
        return false;
      }
      table = Table.of(open[tier].tables, hash);
    }
    return true;
  }

  /** Stops all writers, taking the locks newest tier first, as they do. */
  void lockAll() {
    for (int tier = open.length - 1; tier >= 0; tier--) {
      for (Shard shard : open[tier].shards) {
        shard.lock();
      }
    }
  }

  void unlockAll() {
    for (Tier tier : open) {
      for (Shard shard : tier.shards) {
        shard.unlock();
      }
    }
  }
}
