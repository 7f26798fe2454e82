package dev.brood.exact;

/** Seeded hashing of 128-bit values, which need not be random. No stored format depends on it. */
final class Mixer {
  private Mixer() {}

  static long hash(long high, long low, long seed) {
    return mix(mix(high ^ seed) + low);
  }

  /** The output function of SplitMix64: a bijection in which each bit affects all others. */
  static long mix(long x) {
    x = (x ^ (x >>> 30)) * 0xBF58476D1CE4E5B9L;
    x = (x ^ (x >>> 27)) * 0x94D049BB133111EBL;
    return x ^ (x >>> 31);
  }
}
