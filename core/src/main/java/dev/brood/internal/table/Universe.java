package dev.brood.internal.table;

/**
 * The range that a shard shortens 64-bit hashes into. A shard stores these values exactly, so its
 * false-positive rate is {@code distinct values / size()}. This mapping is part of the file format.
 *
 * <p>A value has three digits: a window in {@code [0, windows)}, a fingerprint in {@code [0, 2^bits
 * - 1)} and {@code extraBits} more bits. Two facts follow. With no extra bits, a table of {@code
 * windows} windows needs no division to place a hash. And dropping extra bits from a value gives
 * the value in a shorter universe, which is what makes removal safe across tiers.
 */
public record Universe(int windows, int bits, int extraBits) {
  /** Above this, a 64-bit hash no longer spreads evenly over the values of all shards. */
  public static final long MAX_SIZE = 1L << 62;

  public static final int MAX_WINDOWS = 1 << 23;
  public static final int MIN_BITS = 5;

  public long size() {
    return (windows * ((1L << bits) - 1)) << extraBits;
  }

  /**
   * Static, so that tables need not keep this object, and loops over it can be vectorised.
   *
   * @param valuesPerWindow {@code size() / windows}
   * @param restShift {@code 64 - bits - extraBits}
   */
  static long valueOf(long hash, long windows, int bits, long valuesPerWindow, int restShift) {
    return window(hash, windows) * valuesPerWindow
        + (scaledRest(hash, windows, bits) >>> restShift);
  }

  /** The first digit. It avoids a 128-bit product so that C2 can vectorise loops over it. */
  static long window(long hash, long windows) {
    return ((hash >>> 24) * windows) >>> 40;
  }

  /** The second digit, counted from 1 as slots hold it. */
  static long fingerprint(long hash, long windows, int bits, int restShift) {
    return (scaledRest(hash, windows, bits) >>> restShift) + 1;
  }

  /** What the window leaves of the hash, as a 64-bit fraction scaled by {@code 1 - 2^-bits}. */
  private static long scaledRest(long hash, long windows, int bits) {
    // Clearing bit 0 keeps the result strictly under 1 - 2^-bits.
    long rest = (hash * windows) & ~1L;
    return rest - (rest >>> bits);
  }
}
