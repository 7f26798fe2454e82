package dev.brood;

import dev.brood.internal.file.ContainerReader;
import dev.brood.internal.file.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A compact set that answers "certainly absent" or "probably present". Every implementation is safe
 * for any number of threads.
 *
 * <p>A key is a {@code long}, a text, bytes, or anything that a {@link KeyEncoder} turns into
 * bytes. A text and its UTF-8 bytes are one key, and the empty key is a key like any other. The
 * forms of a call mean the same for every type of key, and the one for {@code long} describes them.
 */
public interface ReadableFilter {
  /**
   * Opens a saved filter of any kind for lookups, the cheapest way: a {@link CuckooFilter} is
   * {@linkplain CuckooFilter#map mapped}, and others are loaded.
   *
   * @throws IOException if the file is truncated, altered or not a filter, naming the cause
   */
  static ReadableFilter open(Path file) throws IOException {
    // A pipe can be read only once, and not mapped.
    if (Files.isRegularFile(file) && ContainerReader.kindOf(file) == Kind.CUCKOO) {
      return CuckooFilter.map(file);
    }
    return WritableFilter.load(file);
  }

  /** The hasher that turns this filter's keys into hashes. */
  KeyHasher hasher();

  /** The kind of key that the filter was made for. Its own calls take keys of every kind. */
  default KeyKind keyKind() {
    return KeyKind.UNKNOWN;
  }

  /**
   * False proves that the key is not stored. True proves nothing: a stored key always gets it, and
   * any other key with a chance of at most {@link #falsePositiveRate()}.
   */
  default boolean mightContain(long key) {
    return mightContainHash(hasher().hash(key));
  }

  default boolean mightContain(CharSequence key) {
    return mightContainHash(hasher().hash(key));
  }

  default boolean mightContain(byte[] key) {
    return mightContainHash(hasher().hash(key));
  }

  default boolean mightContain(byte[] key, int offset, int length) {
    return mightContainHash(hasher().hash(key, offset, length));
  }

  default <T> boolean mightContain(T key, KeyEncoder<? super T> encoder) {
    return mightContainHash(hasher().hash(key, encoder));
  }

  /** As {@link #mightContain(long)}, for a hash from {@link #hasher()}. */
  boolean mightContainHash(long hash);

  /**
   * Looks up many keys, which is faster than a call for each. {@code answers[i]} becomes the answer
   * for {@code keys[i]}.
   *
   * @return how many answers are true
   * @throws IllegalArgumentException if {@code answers} is shorter than {@code keys}
   */
  default int mightContainEach(long[] keys, boolean[] answers) {
    return Batches.run(this, Batches.LOOKUP, keys, answers);
  }

  default int mightContainEach(CharSequence[] keys, boolean[] answers) {
    return Batches.run(this, Batches.LOOKUP, keys, answers);
  }

  default int mightContainEach(byte[][] keys, boolean[] answers) {
    return Batches.run(this, Batches.LOOKUP, keys, answers);
  }

  /**
   * As {@link #mightContainEach(long[], boolean[])}, for {@code count} hashes from {@link
   * #hasher()}. The answer for {@code hashes[offset + i]} goes to {@code answers[answerOffset +
   * i]}.
   */
  default int mightContainEachHash(
      long[] hashes, int offset, int count, boolean[] answers, int answerOffset) {
    Batches.checkRanges(hashes, offset, count, answers, answerOffset);
    int found = 0;
    for (int i = 0; i < count; i++) {
      boolean answer = mightContainHash(hashes[offset + i]);
      answers[answerOffset + i] = answer;
      found += answer ? 1 : 0;
    }
    return found;
  }

  /** The number of stored copies: a key added twice counts twice. */
  long size();

  /** The memory that the filter holds, bookkeeping included. */
  long sizeInBytes();

  /** The false-positive rate that the filter holds, however many keys it accepts. */
  double falsePositiveRate();

  /** The false-positive rate with the keys that the filter has now. */
  double expectedFalsePositiveRate();

  /** A snapshot of the filter's state and counters. */
  FilterStats stats();
}
