package dev.brood;

import static dev.brood.internal.table.BlockMath.BLOCK;

import java.util.Objects;

/** Hashes arrays of keys a block at a time, so that a block stays in the first-level cache. */
final class Batches {
  private static final ThreadLocal<long[]> HASHES = ThreadLocal.withInitial(() -> new long[BLOCK]);

  private Batches() {}

  static int lookUp(ReadableFilter filter, long[] keys, boolean[] answers) {
    long[] hashes = scratch(keys.length, answers);
    int found = 0;
    for (int from = 0, count; from < keys.length; from += count) {
      count = Math.min(BLOCK, keys.length - from);
      System.arraycopy(keys, from, hashes, 0, count);
      hashInPlace(filter.hasher(), hashes, count);
      found += filter.mightContainEachHash(hashes, 0, count, answers, from);
    }
    return found;
  }

  static int lookUp(ReadableFilter filter, CharSequence[] keys, boolean[] answers) {
    return lookUp(filter, keys, KeyHasher::hash, answers);
  }

  static int lookUp(ReadableFilter filter, byte[][] keys, boolean[] answers) {
    return lookUp(filter, keys, KeyHasher::hash, answers);
  }

  static void checkRanges(long[] hashes, int offset, int count, boolean[] answers, int at) {
    Objects.checkFromIndexSize(offset, count, hashes.length);
    Objects.checkFromIndexSize(at, count, answers.length);
  }

  private interface Hashing<T> {
    long hash(KeyHasher hasher, T key);
  }

  private static <T> int lookUp(
      ReadableFilter filter, T[] keys, Hashing<T> hashing, boolean[] answers) {
    long[] hashes = scratch(keys.length, answers);
    KeyHasher hasher = filter.hasher();
    int found = 0;
    for (int from = 0, count; from < keys.length; from += count) {
      count = Math.min(BLOCK, keys.length - from);
      for (int i = 0; i < count; i++) {
        hashes[i] = hashing.hash(hasher, keys[from + i]);
      }
      found += filter.mightContainEachHash(hashes, 0, count, answers, from);
    }
    return found;
  }

  private static void hashInPlace(KeyHasher hasher, long[] keys, int count) {
    for (int i = 0; i < count; i++) {
      keys[i] = hasher.hash(keys[i]);
    }
  }

  private static long[] scratch(int keys, boolean[] answers) {
    if (answers.length < keys) {
      throw new IllegalArgumentException(
          "there are " + keys + " keys but room for only " + answers.length + " answers");
    }
    return HASHES.get();
  }
}
