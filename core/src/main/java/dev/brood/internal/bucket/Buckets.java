package dev.brood.internal.bucket;

/**
 * Buckets of fingerprints, end to end in one array of bits; bit {@code i} is bit {@code i % 64} of
 * word {@code i / 64}. The fingerprint 0 is an empty slot. A read that races with a write may be
 * wrong, but never throws.
 */
abstract sealed class Buckets permits PackedBuckets, SemiSortedBuckets {
  static final int NOT_FOUND = -1;

  final long[] words;
  final int bucketBits;

  Buckets(Shape shape, long[] words) {
    this.words = words;
    bucketBits = shape.bucketBits();
  }

  static Buckets of(Shape shape, long[] words) {
    return shape.semiSorted()
        ? new SemiSortedBuckets(shape, words)
        : new PackedBuckets(shape, words);
  }

  /** A read takes two words, and one of an empty suffix may start at the very end. */
  static int arrayLength(Shape shape) {
    return shape.words() + 2;
  }

  abstract boolean eitherHolds(long first, long second, long fingerprint);

  /** A slot that holds the fingerprint, or {@link #NOT_FOUND}. */
  abstract int find(long bucket, long fingerprint);

  abstract long get(long bucket, int slot);

  /** Overwrites a slot. The bucket may reorder itself, so this returns the fingerprint's slot. */
  abstract int set(long bucket, int slot, long fingerprint);

  /** Whether the bucket's bits are ones that {@link #set} could have left. */
  abstract boolean isValid(long bucket);

  /** The 64 bits that start at a bit. */
  final long read(long bit) {
    int word = (int) (bit >>> 6);
    return (words[word] >>> bit) | (words[word + 1] << 1 << ~bit);
  }

  /** Replaces the bits of {@code mask}, counted from a bit. */
  final void write(long bit, long mask, long value) {
    int word = (int) (bit >>> 6);
    words[word] = (words[word] & ~(mask << bit)) | (value << bit);
    long spilled = mask >>> 1 >>> ~bit;
    if (spilled != 0) {
      words[word + 1] = (words[word + 1] & ~spilled) | (value >>> -bit);
    }
  }
}
