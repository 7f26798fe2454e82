package dev.brood.internal.window;

/**
 * Sums over tables.
 *
 * @param keys the values that have not expired
 * @param tiers the most that any stripe has open
 * @param rate the chance that an absent key's value is among the live ones
 */
public record Usage(long keys, long bytes, long slots, int tiers, double rate) {
  Usage plus(Usage other) {
    return new Usage(
        keys + other.keys,
        bytes + other.bytes,
        slots + other.slots,
        Math.max(tiers, other.tiers),
        rate + other.rate);
  }
}
