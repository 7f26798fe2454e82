package dev.brood;

import dev.brood.internal.file.ContainerReader;
import dev.brood.io.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;

/**
 * A filter that takes adds: a {@link Filter}, which keeps a key until it is removed, or a {@link
 * SlidingWindowFilter}, which keeps it for a window. Each single-key call is atomic.
 */
public sealed interface WritableFilter extends ReadableFilter permits Filter, SlidingWindowFilter {
  /**
   * Reads a filter of any kind, leaving the stream open just after its last byte.
   *
   * @throws IOException if the bytes are truncated, altered or not a filter, naming the cause
   */
  static WritableFilter readFrom(InputStream in) throws IOException {
    return ContainerReader.read(in, reader -> AbstractFilter.decodeAny(reader, null));
  }

  /** As {@link #readFrom}, from a file. */
  static WritableFilter load(Path file) throws IOException {
    return ContainerReader.load(file, reader -> AbstractFilter.decodeAny(reader, null));
  }

  /**
   * Stores the key, whatever was there before. A {@link Filter} keeps one more copy of it, and a
   * window finds it for a whole window from now.
   *
   * @return true if the key was certainly absent, as from {@link #addIfAbsent(long)}
   * @throws FilterFullException if there is no room; the filter is then unchanged
   */
  default boolean add(long key) {
    return addHash(hasher().hash(key));
  }

  default boolean add(CharSequence key) {
    return addHash(hasher().hash(key));
  }

  default boolean add(byte[] key) {
    return addHash(hasher().hash(key));
  }

  default boolean add(byte[] key, int offset, int length) {
    return addHash(hasher().hash(key, offset, length));
  }

  default <T> boolean add(T key, KeyEncoder<? super T> encoder) {
    return addHash(hasher().hash(key, encoder));
  }

  /** As {@link #add(long)}, for a hash from {@link #hasher()}. */
  boolean addHash(long hash);

  /**
   * Stores the key unless it may be there already. True proves that it was absent and is now
   * stored; of several threads that race on one key, at most one gets true. False means what true
   * means from {@link #mightContain(long)}: the key may be a new one, and nothing was stored, so
   * this call does not entitle the caller to {@link Filter#remove(long) remove} it.
   *
   * @throws FilterFullException if the key is absent and there is no room
   */
  default boolean addIfAbsent(long key) {
    return addIfAbsentHash(hasher().hash(key));
  }

  default boolean addIfAbsent(CharSequence key) {
    return addIfAbsentHash(hasher().hash(key));
  }

  default boolean addIfAbsent(byte[] key) {
    return addIfAbsentHash(hasher().hash(key));
  }

  default boolean addIfAbsent(byte[] key, int offset, int length) {
    return addIfAbsentHash(hasher().hash(key, offset, length));
  }

  default <T> boolean addIfAbsent(T key, KeyEncoder<? super T> encoder) {
    return addIfAbsentHash(hasher().hash(key, encoder));
  }

  /** As {@link #addIfAbsent(long)}, for a hash from {@link #hasher()}. */
  boolean addIfAbsentHash(long hash);

  /**
   * Does what {@link #addIfAbsent(long)} on each key in order would do, but faster. {@code
   * stored[i]} becomes the answer for {@code keys[i]}.
   *
   * @return how many keys were stored
   * @throws IllegalArgumentException if {@code stored} is shorter than {@code keys}
   * @throws FilterFullException at the first new key that has no room. The keys before it have been
   *     handled; the answers from it on are false.
   */
  default int addIfAbsentEach(long[] keys, boolean[] stored) {
    return Batches.run(this, WritableFilter::addIfAbsentEachHash, keys, stored);
  }

  default int addIfAbsentEach(CharSequence[] keys, boolean[] stored) {
    return Batches.run(this, WritableFilter::addIfAbsentEachHash, keys, stored);
  }

  default int addIfAbsentEach(byte[][] keys, boolean[] stored) {
    return Batches.run(this, WritableFilter::addIfAbsentEachHash, keys, stored);
  }

  /** As {@link #addIfAbsentEach(long[], boolean[])}, for hashes from {@link #hasher()}. */
  default int addIfAbsentEachHash(
      long[] hashes, int offset, int count, boolean[] stored, int storedOffset) {
    Batches.Write write = (hash, seen) -> addIfAbsentHash(hash);
    return Batches.write(this, Batches.LOOKUP, write, hashes, offset, count, stored, storedOffset);
  }

  /** Grows now for so many distinct keys in all, as far as the filter can grow. */
  default void ensureCapacity(long keys) {}

  /** An independent copy. It holds every key that is stored for the whole of this call. */
  WritableFilter copy();

  /**
   * Writes the filter and flushes, leaving the stream open. Other threads may go on writing; the
   * result holds every key that is stored for the whole of this call.
   */
  void writeTo(OutputStream out) throws IOException;

  /** As {@link #writeTo}, replacing the file atomically and durably. */
  default void save(Path file) throws IOException {
    AtomicFile.replace(file, this::writeTo);
  }
}
