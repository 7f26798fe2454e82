package dev.brood.internal.tier;

import dev.brood.internal.table.ByteBudget;
import dev.brood.internal.table.Table;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Unites two filters tier by tier. Stored values cannot be lengthened, so the rates add up. The
 * result is built aside, and a refusal or a lack of heap leaves the target as it was.
 */
public final class Merger {
  public static final String HOW_TO_BUILD_PARTS =
      "make each part with emptyCopy(parts) of one filter, or with the same seed, rate, expected"
          + " keys and parts";

  private Merger() {}

  /** Whether every tier that the source has opened has its like in the target's plan. */
  public static boolean isCompatible(TieredMultiset target, TieredMultiset source) {
    return isCompatible(target.plan(), source.tiers());
  }

  static void requireCompatible(Plan plan, Tiers source) {
    if (!isCompatible(plan, source)) {
      throw new IllegalArgumentException(
          "cannot merge filters that differ in rate, expected keys or fixed size; "
              + HOW_TO_BUILD_PARTS);
    }
  }

  private static boolean isCompatible(Plan plan, Tiers source) {
    for (int tier = 0; tier < source.open.length; tier++) {
      if (tier >= plan.steps().size()
          || !plan.steps().get(tier).layout().equals(source.open[tier].layout)) {
        return false;
      }
    }
    return true;
  }

  /** Returns null if the result would pass the limit on bytes. The target's writers are stopped. */
  static @Nullable Tiers merge(Tiers target, Tiers source, double acceptedRate) {
    double share = Math.min(1, target.plan.share() + source.plan.share());
    // Parts whose shares add up to a hair under 1 are a whole.
    share = share > 1 - 1e-9 ? 1 : share;
    Tiers merged = copyOpening(target, source.open.length, share);
    long[] values = new long[merged.open.length];
    for (int tier = 0; tier < values.length; tier++) {
      if (tier < source.open.length && !addAll(merged.open[tier], source.open[tier])) {
        return null;
      }
      values[tier] = merged.open[tier].storedValues();
    }
    double reached = target.plan.rateAt(values);
    double rate = target.plan.rate();
    if (reached > rate * share && reached > acceptedRate) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "the merged filter's rate would be %.3g, above %.3g; accept a higher rate, or %s",
              reached,
              Math.max(rate * share, acceptedRate),
              HOW_TO_BUILD_PARTS));
    }
    if (merged.budget.used() > merged.budget.limit()) {
      return null;
    }
    Plan plan =
        target.plan.holding(values, reached > rate * share ? acceptedRate / share : rate, share);
    for (int tier = 0; tier < values.length; tier++) {
      merged.open[tier].reset(plan.steps().get(tier).capacity());
    }
    return new Tiers(plan, merged.budget, merged.open);
  }

  private static Tiers copyOpening(Tiers target, int leastTiers, double share) {
    Plan plan = target.plan.holding(new long[0], target.plan.rate(), share);
    ByteBudget budget = new ByteBudget(plan.maximumBytes());
    Tier[] tiers = new Tier[Math.max(leastTiers, target.open.length)];
    for (int number = 0; number < tiers.length; number++) {
      if (number < target.open.length) {
        Shard[] shards = target.open[number].shards;
        tiers[number] = new Tier(plan, number, budget, shard -> shards[shard].snapshot());
        for (int shard = 0; shard < shards.length; shard++) {
          tiers[number].shards[shard].inheritCounters(shards[shard]);
        }
      } else {
        tiers[number] = Tier.empty(plan, number, budget);
      }
    }
    return Tiers.charged(plan, budget, tiers);
  }

  private static boolean addAll(Tier target, Tier source) {
    for (int index = 0; index < source.shards.length; index++) {
      Shard from = source.shards[index];
      Shard to = target.shards[index];
      Table table = from.table();
      // Values come in window order, which would overfill one end of a table that grew in steps.
      to.makeRoomFor(newValues(table, to.table()));
      for (int slot = 0; slot < table.slots(); slot++) {
        if (table.isOccupied(slot)) {
          long value = table.valueAt(slot);
          if (!to.addCopies(value, 1 + from.repeatsOf(value))) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private static int newValues(Table from, Table to) {
    int count = 0;
    for (int slot = 0; slot < from.slots(); slot++) {
      count += from.isOccupied(slot) && to.find(from.valueAt(slot)) == Table.ABSENT ? 1 : 0;
    }
    return count;
  }
}
