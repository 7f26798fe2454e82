package dev.brood;

import dev.brood.internal.plan.Plan;
import dev.brood.internal.table.KickCounts;
import dev.brood.internal.tier.Totals;

/** The statistics of a filter made of tiers, whether on the heap or mapped. */
record TieredStats(Plan plan, Totals totals, int tiers, long bytes) {
  FilterStats with(long refusedAdds, long missedRemoves, long growthSteps, KickCounts kicks) {
    long expectedKeys = plan.ownExpectedKeys();
    return new FilterStats(
        totals.copies(),
        bytes,
        (double) totals.values() / totals.slots(),
        expectedKeys,
        expectedKeys == 0 ? 0 : (double) totals.values() / expectedKeys,
        plan.fixedSize(),
        tiers,
        plan.ownRate(),
        totals.rate(),
        refusedAdds,
        missedRemoves,
        growthSteps,
        kicks.mean(),
        kicks.p99(),
        kicks.longest());
  }
}
