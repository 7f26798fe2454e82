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
  public static final Totals ZERO = new Totals(0, 0, 0, 0);

  /** Adds one of a tier's so many tables, which holds so many values and copies that count. */
  public Totals plus(Table table, int shards, int tableValues, long tableCopies) {
    double added = (double) tableValues / table.universe().size() / shards;
    return new Totals(
        copies + tableCopies, values + tableValues, slots + table.slots(), rate + added);
  }
}
