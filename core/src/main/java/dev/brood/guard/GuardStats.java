package dev.brood.guard;

import dev.brood.FilterStats;
import java.util.Optional;

/**
 * A guard's state at one moment. Counters cover its whole life, across rebuilds. A lookup is
 * counted once, under the first four, unless the store throws.
 *
 * @param skippedLookups lookups that the filter answered, sparing the store
 * @param foundLookups lookups that the filter let through and the store answered with a value
 * @param falsePositives lookups that the filter let through and the store denied
 * @param unfilteredLookups lookups that went to the store because no filter was ready, or a write
 *     of their key was under way or in doubt
 * @param failedWrites puts and deletes that threw
 * @param bypassedKeys stored keys that the filter turned out to lack
 * @param rebuilds rebuilds that were swapped in
 * @param failedRebuilds rebuilds that threw
 * @param falsePositiveRate the rate that was asked for
 * @param filter the statistics of the filter that is serving, if one is ready
 */
public record GuardStats(
    long skippedLookups,
    long foundLookups,
    long falsePositives,
    long unfilteredLookups,
    long failedWrites,
    long bypassedKeys,
    long rebuilds,
    long failedRebuilds,
    double falsePositiveRate,
    Optional<FilterStats> filter) {

  /** The share of lookups of absent keys that the filter let through; 0 before the first. */
  public double observedFalsePositiveRate() {
    return falsePositives == 0 ? 0 : (double) falsePositives / (falsePositives + skippedLookups);
  }
}
