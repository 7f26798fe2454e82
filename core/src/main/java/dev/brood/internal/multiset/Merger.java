package dev.brood.internal.multiset;

import dev.brood.internal.plan.Plan;
import dev.brood.internal.table.Table;
import dev.brood.internal.tier.Tier;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Unites two filters tier by tier, in place. Stored values cannot be lengthened, so the rates add
 * up. They can be shortened, so a newer tier is <i>folded</i> into an older one that has room.
 */
public final class Merger {
  public static final String HOW_TO_BUILD_PARTS =
      "make each part with emptyCopy(parts) of one filter, or with the same seed, rate, expected"
          + " keys and parts";

  /** Parts whose shares add up to a hair under 1 are a whole. */
  private static final double WHOLE = 1 - 1e-9;

  private Merger() {}

  /** Whether each open tier of the source stores values as the target's does or would. */
  public static boolean isCompatible(Multiset target, Multiset source) {
    List<Plan.Step> ours = target.plan().steps();
    List<Plan.Step> theirs = source.plan().steps();
    for (int tier = source.newest().number(); tier >= 0; tier--) {
      if (tier >= ours.size() || !ours.get(tier).layout().equals(theirs.get(tier).layout())) {
        return false;
      }
    }
    return true;
  }

  /** As {@link Multiset#merge}, under the target's monitor. The source is used up. */
  static boolean merge(Multiset target, Multiset source, double acceptedRate) {
    if (!isCompatible(target, source)) {
      throw new IllegalArgumentException(
          "cannot merge filters that differ in rate, expected keys or fixed size; "
              + HOW_TO_BUILD_PARTS);
    }
    int tiersBefore = target.newest().number() + 1;
    try {
      while (target.newest().number() < source.newest().number()) {
        if (!target.openTierAfter(target.newest())) {
          return false;
        }
      }
      return target.exclusively(() -> unite(target, source, acceptedRate));
    } finally {
      target.dropEmptyTiers(tiersBefore);
    }
  }

  /** The oldest tier that has room for all values of a newer one. */
  static @Nullable Tier<CountingShard> foldTarget(Tier<CountingShard> newest) {
    Tier<CountingShard> target = null;
    long values = newest.older() == null ? 0 : newest.values();
    for (Tier<CountingShard> tier = newest.older(); tier != null; tier = tier.older()) {
      target =
          tier.plan().steps().get(tier.number()).capacity() - tier.values() >= values
              ? tier
              : target;
    }
    return target;
  }

  /** Folds tiers, newest first, while they fit; says whether one is left. Writers are stopped. */
  static boolean fold(Multiset set) {
    try {
      for (Tier<CountingShard> into; (into = foldTarget(set.newest())) != null; set.dropNewest()) {
        if (!Transfer.fold(set.newest(), into)) {
          return false;
        }
      }
      return set.newest().older() == null;
    } finally {
      set.follow(set.plan());
    }
  }

  private static boolean unite(Multiset target, Multiset source, double acceptedRate) {
    Plan plan = target.plan();
    double sum = plan.share() + source.plan().share();
    double share = sum > WHOLE ? 1 : sum;
    double ownRate = plan.rate() * share;
    // Counting the values that both hold is worth it only if the rate depends on them.
    long[] values = valuesOfBoth(target, source, false);
    if (plan.rateAt(values) > ownRate) {
      values = valuesOfBoth(target, source, true);
    }
    double reached = plan.rateAt(values);
    if (reached > ownRate && reached > acceptedRate) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "the merged filter's rate would be %.3g, above %.3g; accept a higher rate, or %s",
              reached,
              Math.max(ownRate, acceptedRate),
              HOW_TO_BUILD_PARTS));
    }
    if (!Transfer.merge(source.open(), target.open())) {
      target.follow(plan);
      return false;
    }
    values = target.open().stream().mapToLong(Tier::values).toArray();
    target.follow(
        plan.holding(values, reached > ownRate ? acceptedRate / share : plan.rate(), share));
    // A whole must keep its first tier's room for the parts that are still to come.
    target.mergedShares += plan.share() < 1 ? 0 : source.plan().share();
    if (plan.share() < 1 || target.mergedShares > WHOLE) {
      target.mergedShares = 0;
      try {
        fold(target);
      } catch (OutOfMemoryError e) {
        // The merge is done, and a tier that is not folded only takes more memory.
      }
    }
    return true;
  }

  private static long[] valuesOfBoth(Multiset target, Multiset source, boolean exactly) {
    List<Tier<CountingShard>> tiers = target.open();
    long[] values = tiers.stream().mapToLong(Tier::values).toArray();
    for (Tier<CountingShard> from : source.open()) {
      for (int index = 0; index < from.shardCount(); index++) {
        Table table = from.shard(index).table();
        values[from.number()] +=
            exactly
                ? Transfer.newValues(table, 0, tiers.get(from.number()).shard(index).table())
                : table.count();
      }
    }
    return values;
  }
}
