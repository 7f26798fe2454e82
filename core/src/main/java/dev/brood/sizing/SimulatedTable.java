package dev.brood.sizing;

import dev.brood.Filter;
import dev.brood.FilterStats;
import dev.brood.exact.ExactSet;

/** A table of fixed size, as the simulator fills and measures it. */
interface SimulatedTable {
  boolean tryAdd(long key);

  boolean mightContain(long key);

  /** Cheap enough to take a hundred times in a fill, not after every key. */
  Reading read();

  /** A table's state; {@code meanKicks} covers all its entries. */
  record Reading(double load, double meanKicks, double predictedRate, long bytes) {}

  record OfFilter(Filter filter) implements SimulatedTable {
    public OfFilter {
      if (!filter.stats().fixedSize() || filter.size() > 0) {
        throw new IllegalArgumentException("a simulation needs empty filters of fixed size");
      }
    }

    @Override
    public boolean tryAdd(long key) {
      return filter.tryAdd(key);
    }

    @Override
    public boolean mightContain(long key) {
      return filter.mightContain(key);
    }

    @Override
    public Reading read() {
      FilterStats stats = filter.stats();
      return new Reading(
          stats.occupancy(), stats.meanKicks(), stats.expectedFalsePositiveRate(), stats.bytes());
    }
  }

  final class OfSet implements SimulatedTable {
    private final ExactSet set;
    private final long slots;

    OfSet(ExactSet set) {
      this.set = set;
      slots = set.slots();
    }

    @Override
    public boolean tryAdd(long key) {
      return set.tryAdd(0, key) == ExactSet.Outcome.ADDED;
    }

    @Override
    public boolean mightContain(long key) {
      return set.contains(0, key);
    }

    @Override
    public Reading read() {
      if (set.slots() != slots) {
        throw new IllegalArgumentException("a simulation needs sets with fixedSlots");
      }
      return new Reading(set.occupancy(), (double) set.kicks() / set.size(), 0, set.sizeInBytes());
    }
  }
}
