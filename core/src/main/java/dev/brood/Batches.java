package dev.brood;

import static dev.brood.internal.table.BlockMath.BLOCK;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongPredicate;

/** The batch calls, which work a block at a time so that a block stays in cache. */
final class Batches {
  private static final ThreadLocal<long[]> HASHES = ThreadLocal.withInitial(() -> new long[BLOCK]);

  private Batches() {}

  /** A batch call on hashes, such as {@link ReadableFilter#mightContainEachHash}. */
  interface Call {
    int run(long[] hashes, int offset, int count, boolean[] answers, int answerOffset);
  }

  static int run(ReadableFilter filter, Call call, long[] keys, boolean[] answers) {
    long[] hashes = scratch(keys.length, answers);
    int found = 0;
    for (int from = 0, count; from < keys.length; from += count) {
      count = Math.min(BLOCK, keys.length - from);
      System.arraycopy(keys, from, hashes, 0, count);
      hashInPlace(filter.hasher(), hashes, count);
      found += call.run(hashes, 0, count, answers, from);
    }
    return found;
  }

  static int run(ReadableFilter filter, Call call, CharSequence[] keys, boolean[] answers) {
    return run(filter, call, keys, KeyHasher::hash, answers);
  }

  static int run(ReadableFilter filter, Call call, byte[][] keys, boolean[] answers) {
    return run(filter, call, keys, KeyHasher::hash, answers);
  }

  static int write(
      ReadableFilter filter,
      LongPredicate write,
      long[] hashes,
      int offset,
      int count,
      boolean[] answers,
      int at) {
    checkRanges(hashes, offset, count, answers, at);
    int changed = 0;
    for (int done = 0, block; done < count; done += block) {
      block = Math.min(BLOCK / 2, count - done);
      filter.mightContainEachHash(hashes, offset + done, block, answers, at + done);
      Arrays.fill(answers, at + done, at + done + block, false);
      for (int i = done; i < done + block; i++) {
        answers[at + i] = write.test(hashes[offset + i]);
        changed += answers[at + i] ? 1 : 0;
      }
    }
    return changed;
  }

  static void checkRanges(long[] hashes, int offset, int count, boolean[] answers, int at) {
    Objects.checkFromIndexSize(offset, count, hashes.length);
    Objects.checkFromIndexSize(at, count, answers.length);
  }

  private interface Hashing<T> {
    long hash(KeyHasher hasher, T key);
  }

  private static <T> int run(
      ReadableFilter filter, Call call, T[] keys, Hashing<T> hashing, boolean[] answers) {
    long[] hashes = scratch(keys.length, answers);
    KeyHasher hasher = filter.hasher();
    int found = 0;
    for (int from = 0, count; from < keys.length; from += count) {
      count = Math.min(BLOCK, keys.length - from);
      for (int i = 0; i < count; i++) {
        hashes[i] = hashing.hash(hasher, keys[from + i]);
      }
      found += call.run(hashes, 0, count, answers, from);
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
