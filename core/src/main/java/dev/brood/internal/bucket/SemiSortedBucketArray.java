package dev.brood.internal.bucket;

/**
 * Buckets of four fingerprints in rising order. Their four-bit prefixes then form one of only 3,876
 * sequences, whose rank takes 12 bits instead of 16.
 *
 * <pre>bucket = rank of the prefixes (12 bits), four suffixes (fingerprint bits - 4 each)</pre>
 */
final class SemiSortedBucketArray extends BucketArray {
  static final int PREFIX_BITS = 4;

  private static final int SLOTS = 4;
  private static final int RANK_BITS = 12;
  private static final int RANK_MASK = (1 << RANK_BITS) - 1;
  private static final int RANKS = 3876;

  /** The prefixes of each rank, the first lowest. Unused ranks are there for racing readers. */
  private static final char[] PREFIXES = new char[1 << RANK_BITS];

  static {
    for (int d = 0; d < 16; d++) {
      for (int c = 0; c <= d; c++) {
        for (int b = 0; b <= c; b++) {
          for (int a = 0; a <= b; a++) {
            PREFIXES[rank(a, b, c, d)] = (char) (a | (b << 4) | (c << 8) | (d << 12));
          }
        }
      }
    }
  }

  private final int suffixBits;
  private final long suffixMask;

  /** The bucket being rewritten; there is one writer at a time. */
  private final long[] sorted = new long[SLOTS];

  SemiSortedBucketArray(BucketSpec spec, long[] words) {
    super(spec, words);
    suffixBits = spec.fingerprintBits() - PREFIX_BITS;
    suffixMask = (1L << suffixBits) - 1;
  }

  @Override
  boolean eitherHolds(long first, long second, long fingerprint) {
    // Both ranks are read before any branch, so that the two cache misses overlap.
    int firstPrefixes = prefixes(first);
    int secondPrefixes = prefixes(second);
    return find(first, firstPrefixes, fingerprint) != NOT_FOUND
        || find(second, secondPrefixes, fingerprint) != NOT_FOUND;
  }

  @Override
  int find(long bucket, long fingerprint) {
    return find(bucket, prefixes(bucket), fingerprint);
  }

  private int find(long bucket, int prefixes, long fingerprint) {
    int different = prefixes ^ ((int) (fingerprint >>> suffixBits) * 0x1111);
    int samePrefix = ~(((different & 0x7777) + 0x7777) | different) & 0x8888;
    for (; samePrefix != 0; samePrefix &= samePrefix - 1) {
      int slot = Integer.numberOfTrailingZeros(samePrefix) / PREFIX_BITS;
      if (((read(suffixStart(bucket, slot)) ^ fingerprint) & suffixMask) == 0) {
        return slot;
      }
    }
    return NOT_FOUND;
  }

  @Override
  long get(long bucket, int slot) {
    return get(bucket, prefixes(bucket), slot);
  }

  private long get(long bucket, int prefixes, int slot) {
    long prefix = (prefixes >>> (slot * PREFIX_BITS)) & 15L;
    return (prefix << suffixBits) | (read(suffixStart(bucket, slot)) & suffixMask);
  }

  @Override
  int set(long bucket, int slot, long fingerprint) {
    int prefixes = prefixes(bucket);
    for (int i = 0; i < SLOTS; i++) {
      sorted[i] = get(bucket, prefixes, i);
    }
    int at = slot;
    for (; at > 0 && sorted[at - 1] > fingerprint; at--) {
      sorted[at] = sorted[at - 1];
    }
    for (; at < SLOTS - 1 && sorted[at + 1] < fingerprint; at++) {
      sorted[at] = sorted[at + 1];
    }
    sorted[at] = fingerprint;
    write(bucket * bucketBits, RANK_MASK, rank(prefix(0), prefix(1), prefix(2), prefix(3)));
    for (int i = 0; i < SLOTS; i++) {
      write(suffixStart(bucket, i), suffixMask, sorted[i] & suffixMask);
    }
    return at;
  }

  @Override
  boolean isValid(long bucket) {
    boolean valid = rankOf(bucket) < RANKS;
    for (int slot = 1; slot < SLOTS; slot++) {
      valid &= get(bucket, slot - 1) <= get(bucket, slot);
    }
    return valid;
  }

  private int rankOf(long bucket) {
    return (int) read(bucket * bucketBits) & RANK_MASK;
  }

  private int prefixes(long bucket) {
    return PREFIXES[rankOf(bucket)];
  }

  private int prefix(int slot) {
    return (int) (sorted[slot] >>> suffixBits);
  }

  private long suffixStart(long bucket, int slot) {
    return bucket * bucketBits + RANK_BITS + (long) slot * suffixBits;
  }

  /** The place of {@code a <= b <= c <= d} in the combinatorial number system. */
  private static int rank(int a, int b, int c, int d) {
    return a + b * (b + 1) / 2 + c * (c + 1) * (c + 2) / 6 + d * (d + 1) * (d + 2) * (d + 3) / 24;
  }
}
