package dev.brood;

/**
 * A filter's state at one moment. Counters and kick chains cover the time since it was created,
 * copied or loaded; files do not hold them, and a tier that is dropped takes its kick chains along.
 * While other threads write, the fields may differ by the writes under way.
 *
 * @param keys the stored copies, as {@link ReadableFilter#size()}
 * @param bytes the memory held or mapped, as {@link ReadableFilter#sizeInBytes()}
 * @param occupancy the share of slots in use
 * @param expectedKeys the count that the filter was sized for, or 0 if none was given
 * @param estimateUsed the share of {@code expectedKeys} taken, or 0 if none was given; a fixed-size
 *     filter takes keys at least until this is 1. A {@link BucketCuckooFilter} made from a count of
 *     buckets gives the share of its usual load
 * @param fixedSize whether the filter refuses keys instead of growing
 * @param tiers the sets of tables that a lookup may have to read, from 1 to 4
 * @param falsePositiveRate the rate that the filter holds
 * @param expectedFalsePositiveRate the rate with the keys that it has now
 * @param refusedAdds calls that could not store their keys
 * @param missedRemoves removes that found nothing; each is a sign of a key that was never added
 * @param growthSteps tables enlarged and tiers opened
 * @param meanKicks the mean number of entries that an insert moved to their other place
 * @param p99Kicks the number of moves that 99% of inserts stayed within
 * @param longestKicks the most moves that one insert made; a search for a free slot seldom makes
 *     more than 10, and {@link CuckooFilter} counts up to 15. Tables of under 1,024 slots keep no
 *     count of moves
 */
public record FilterStats(
    long keys,
    long bytes,
    double occupancy,
    long expectedKeys,
    double estimateUsed,
    boolean fixedSize,
    int tiers,
    double falsePositiveRate,
    double expectedFalsePositiveRate,
    long refusedAdds,
    long missedRemoves,
    long growthSteps,
    double meanKicks,
    int p99Kicks,
    int longestKicks) {}
