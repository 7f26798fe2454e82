package dev.brood.internal.window;

import dev.brood.internal.table.ByteBudget;
import dev.brood.internal.table.Geometry;
import dev.brood.internal.table.Resizer;
import dev.brood.internal.table.Table;
import dev.brood.internal.table.Universe;
import dev.brood.internal.tier.Layout;
import dev.brood.internal.tier.Plan;
import dev.brood.internal.tier.Planner;
import dev.brood.internal.window.Span.Measure;
import java.util.stream.IntStream;

/**
 * A {@link Plan} divided among stripes. A stripe is one shard of the first tier and the shards of
 * later tiers that share its hash bits. Each has an equal part of every tier's capacity, so the
 * rate holds with no counter shared between them.
 */
final class Ladder {
  /** Tables peak at a load of 0.88, not 0.95, where each insert would need a long search. */
  private static final double HEADROOM = 1.08;

  final Plan plan;
  final int stripes;
  final long stripeCapacity;

  private final long[] capacities;
  private final Resizer[] resizers;

  Ladder(Plan plan) {
    this.plan = plan;
    stripes = layout(0).shards();
    // A count window has one tier, and its length already bounds its keys.
    capacities =
        plan.steps().stream()
            .mapToLong(step -> plan.fixedSize() ? Long.MAX_VALUE : step.capacity() / stripes)
            .toArray();
    stripeCapacity = IntStream.range(0, tiers()).mapToLong(this::capacity).sum();
    // Bytes are counted from the tables, so this budget only has to allow everything.
    ByteBudget unlimited = new ByteBudget(Long.MAX_VALUE / 2);
    resizers =
        IntStream.range(0, tiers())
            .mapToObj(tier -> new Resizer(plan.plannedWindows(tier), unlimited))
            .toArray(Resizer[]::new);
  }

  static Ladder of(Span span, double rate) {
    long keys = (long) Math.ceil(span.peakKeys() * HEADROOM);
    return new Ladder(Planner.plan(keys, rate, span.measure() == Measure.STORES, Long.MAX_VALUE));
  }

  int tiers() {
    return capacities.length;
  }

  /** The values that one stripe may hold in a tier. */
  long capacity(int tier) {
    return capacities[tier];
  }

  Resizer resizer(int tier) {
    return resizers[tier];
  }

  /** The tables that one stripe has in a tier. */
  int tables(int tier) {
    return layout(tier).shards() / stripes;
  }

  Universe universe(int tier, int stripe) {
    return layout(tier).universe(stripe);
  }

  /** The memory for an estimate is taken at once, and kept. */
  boolean isPreallocated(int tier) {
    return tier == 0 && plan.expectedKeys() > 0;
  }

  int emptyWindows(int tier, int stripe) {
    int least = Geometry.minWindows(universe(tier, stripe));
    return isPreallocated(tier) ? Math.max(least, plan.plannedWindows(tier)) : least;
  }

  /** The bytes of the tables of an empty set, without allocating them. */
  long emptyBytes() {
    return IntStream.range(0, stripes)
        .mapToLong(stripe -> Table.sizeInBytes(universe(0, stripe), emptyWindows(0, stripe), true))
        .sum();
  }

  private Layout layout(int tier) {
    return plan.steps().get(tier).layout();
  }
}
