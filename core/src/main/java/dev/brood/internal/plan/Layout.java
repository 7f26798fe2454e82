package dev.brood.internal.plan;

import dev.brood.internal.table.Universe;

/**
 * How one tier maps hashes to values. A hash's lowest bits pick its shard. Every tier of a filter
 * has the same base, so a value in a later tier determines the value in each earlier one.
 *
 * @param shards a power of two, at least that of the tier before
 * @param extraBits at least that of the tier before
 */
public record Layout(Base base, int shards, int extraBits) {
  static final int MAX_SHARDS = 1 << 22;

  /**
   * The first tier's shape. Its first {@code narrowShards} shards have fingerprints one bit
   * shorter, which meets a rate without rounding it to a whole bit.
   */
  public record Base(int shards, int windows, int bits, int narrowShards) {}

  public Universe universe(int shard) {
    boolean narrow = (shard & (base.shards - 1)) < base.narrowShards;
    return new Universe(base.windows, narrow ? base.bits - 1 : base.bits, extraBits);
  }

  /** What each distinct value adds to the false-positive rate, on average over the shards. */
  public double ratePerValue() {
    double narrow = (double) base.narrowShards / base.shards;
    double perWindow =
        narrow / ((1L << (base.bits - 1)) - 1) + (1 - narrow) / ((1L << base.bits) - 1);
    return Math.scalb(perWindow / base.windows / shards, -extraBits);
  }

  /** The size of all shards' universes together, if none were narrow. */
  double span() {
    return Math.scalb((double) base.windows * shards * ((1L << base.bits) - 1), extraBits);
  }
}
