package dev.brood.internal.tier;

import dev.brood.internal.table.Table;

/**
 * Sums over a filter's shards.
 *
 * @param copies every stored copy
 * @param values the distinct values, one a slot
 * @param rate the chance that an absent key's value is among them
 */
public record Totals(long copies, long values, long slots, double rate) {
  static final Totals ZERO = new Totals(0, 0, 0, 0);

  static Totals of(Tiers tiers) {
    Totals totals = ZERO;
    for (int tier = tiers.open.length - 1; tier >= 0; tier--) {
      Shard[] shards = tiers.open[tier].shards;
      for (Shard shard : shards) {
        totals = totals.plus(shard.table(), shard.copies(), shards.length);
      }
    }
    return totals;
  }

  Totals plus(Table table, long shardCopies, int shards) {
    int count = table.count();
    double added = (double) count / table.universe().size() / shards;
    return new Totals(copies + shardCopies, values + count, slots + table.slots(), rate + added);
  }
}
