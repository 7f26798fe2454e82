package dev.brood.internal.tier;

import dev.brood.internal.table.Geometry;
import dev.brood.internal.table.Table;
import dev.brood.internal.table.Universe;

/** What one shard holds, apart from any filter: as it is created, copied, saved and loaded. */
record Contents(Table table, RepeatCounts repeats) {
  /** Empty contents for a shard of a tier. */
  static Contents empty(Plan plan, int tier, int shard) {
    Universe universe = plan.steps().get(tier).layout().universe(shard);
    Table table = new Table(universe, windows(plan, tier, universe), false);
    return new Contents(table, emptyRepeats(plan, tier, universe));
  }

  /** The bytes of {@link #empty}, without allocating it. */
  static long emptyBytes(Plan plan, int tier, int shard) {
    Universe universe = plan.steps().get(tier).layout().universe(shard);
    long bytes = Table.sizeInBytes(universe, windows(plan, tier, universe), false);
    if (plan.isPreallocated(tier)) {
      bytes += Table.sizeInBytes(universe, repeatWindows(plan, universe), true);
      bytes += RepeatCounts.listBytes(1);
    }
    return bytes + RepeatCounts.OBJECT_BYTES;
  }

  static int windows(Plan plan, int tier, Universe universe) {
    int least = Geometry.minWindows(universe);
    return plan.isPreallocated(tier) ? Math.max(least, plan.plannedWindows(tier)) : least;
  }

  /** Room for chance collisions is made now, so that adds within the estimate allocate nothing. */
  static RepeatCounts emptyRepeats(Plan plan, int tier, Universe universe) {
    return plan.isPreallocated(tier)
        ? new RepeatCounts(new Table(universe, repeatWindows(plan, universe), true))
        : new RepeatCounts();
  }

  long sizeInBytes() {
    return table.sizeInBytes() + repeats.sizeInBytes();
  }

  private static int repeatWindows(Plan plan, Universe universe) {
    double keys = (double) plan.ownExpectedKeys() / plan.steps().get(0).layout().shards();
    return RepeatCounts.windowsForCollisions(universe, keys);
  }
}
