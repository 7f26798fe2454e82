package dev.brood.sizing;

/**
 * One structure, sized.
 *
 * @param keys the distinct keys that it is sized for
 * @param askedRate the rate to give its builder
 * @param bytes its memory; for Brood's structures, exactly their {@code sizeInBytes()}
 * @param deliveredRate its false-positive rate with those keys stored
 * @param load the share of its slots in use, or 0 if it has no slots
 * @param buckets the buckets of a bucket filter, and otherwise 0
 * @param fingerprintBits the width of its fingerprints, or 0 if it has no single width
 */
public record Estimate(
    Structure structure,
    long keys,
    double askedRate,
    long bytes,
    double deliveredRate,
    double load,
    long buckets,
    int fingerprintBits) {
  /** All its memory, in bits, divided by its keys. */
  public double bitsPerKey() {
    return 8.0 * bytes / keys;
  }
}
