package dev.brood;

import dev.brood.internal.file.ContainerReader;
import dev.brood.internal.file.Kind;
import dev.brood.io.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;

/**
 * A filter that keys can be added to and removed from. A key that was added, and not removed, is
 * always found. Each single-key call is atomic.
 */
public sealed interface Filter extends ReadableFilter permits BucketCuckooFilter, CuckooFilter {
  /**
   * Reads a filter of any layout, leaving the stream open just after its last byte.
   *
   * @throws IOException if the bytes are truncated, altered or not such a filter, naming the cause
   */
  static Filter readFrom(InputStream in) throws IOException {
    return ContainerReader.read(in, Filter::decode);
  }

  /** As {@link #readFrom}, from a file. */
  static Filter load(Path file) throws IOException {
    return ContainerReader.load(file, Filter::decode);
  }

  private static Filter decode(ContainerReader reader) throws IOException {
    return reader.header().kind() == Kind.BUCKET
        ? BucketCuckooFilter.decode(reader)
        : CuckooFilter.decode(reader);
  }

  /**
   * Stores one more copy of the key.
   *
   * @throws FilterFullException if there is no room; the filter is then unchanged
   */
  default void add(long key) {
    addHash(hasher().hash(key));
  }

  /** As {@link #add(long)}, for a text. */
  default void add(CharSequence key) {
    addHash(hasher().hash(key));
  }

  /** As {@link #add(long)}, for bytes. */
  default void add(byte[] key) {
    addHash(hasher().hash(key));
  }

  /** As {@link #add(long)}, for a range of bytes. */
  default void add(byte[] key, int offset, int length) {
    addHash(hasher().hash(key, offset, length));
  }

  /** As {@link #add(long)}, for a key of any type. */
  default <T> void add(T key, KeyEncoder<? super T> encoder) {
    addHash(hasher().hash(key, encoder));
  }

  /** As {@link #add(long)}, for a hash from {@link #hasher()}. */
  void addHash(long hash);

  /** Stores one more copy of the key, or changes nothing and returns false if there is no room. */
  default boolean tryAdd(long key) {
    return tryAddHash(hasher().hash(key));
  }

  /** As {@link #tryAdd(long)}, for a text. */
  default boolean tryAdd(CharSequence key) {
    return tryAddHash(hasher().hash(key));
  }

  /** As {@link #tryAdd(long)}, for bytes. */
  default boolean tryAdd(byte[] key) {
    return tryAddHash(hasher().hash(key));
  }

  /** As {@link #tryAdd(long)}, for a range of bytes. */
  default boolean tryAdd(byte[] key, int offset, int length) {
    return tryAddHash(hasher().hash(key, offset, length));
  }

  /** As {@link #tryAdd(long)}, for a key of any type. */
  default <T> boolean tryAdd(T key, KeyEncoder<? super T> encoder) {
    return tryAddHash(hasher().hash(key, encoder));
  }

  /** As {@link #tryAdd(long)}, for a hash from {@link #hasher()}. */
  boolean tryAddHash(long hash);

  /**
   * Stores the key unless it may be there already. True proves that it was absent and is now
   * stored; of several threads that race on one key, at most one gets true. False means what true
   * means from {@link #mightContain(long)}: the key may be a new one, and nothing was stored, so
   * this call does not entitle the caller to {@link #remove(long) remove} it.
   *
   * @throws FilterFullException if the key is absent and there is no room
   */
  default boolean addIfAbsent(long key) {
    return addIfAbsentHash(hasher().hash(key));
  }

  /** As {@link #addIfAbsent(long)}, for a text. */
  default boolean addIfAbsent(CharSequence key) {
    return addIfAbsentHash(hasher().hash(key));
  }

  /** As {@link #addIfAbsent(long)}, for bytes. */
  default boolean addIfAbsent(byte[] key) {
    return addIfAbsentHash(hasher().hash(key));
  }

  /** As {@link #addIfAbsent(long)}, for a range of bytes. */
  default boolean addIfAbsent(byte[] key, int offset, int length) {
    return addIfAbsentHash(hasher().hash(key, offset, length));
  }

  /** As {@link #addIfAbsent(long)}, for a key of any type. */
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
    return Batches.run(this, Filter::addIfAbsentEachHash, keys, stored);
  }

  /** As {@link #addIfAbsentEach(long[], boolean[])}, for texts. */
  default int addIfAbsentEach(CharSequence[] keys, boolean[] stored) {
    return Batches.run(this, Filter::addIfAbsentEachHash, keys, stored);
  }

  /** As {@link #addIfAbsentEach(long[], boolean[])}, for byte keys. */
  default int addIfAbsentEach(byte[][] keys, boolean[] stored) {
    return Batches.run(this, Filter::addIfAbsentEachHash, keys, stored);
  }

  /**
   * As {@link #addIfAbsentEach(long[], boolean[])}, for {@code count} hashes from {@link
   * #hasher()}.
   */
  default int addIfAbsentEachHash(
      long[] hashes, int offset, int count, boolean[] stored, int storedOffset) {
    return Batches.write(
        this,
        ReadableFilter::mightContainEachHash,
        (hash, seen) -> addIfAbsentHash(hash),
        hashes,
        offset,
        count,
        stored,
        storedOffset);
  }

  /**
   * Takes away one copy of the key. <b>Remove only a key that was stored</b>, and no more often
   * than it was stored: any other key may match a stored one's entry, and taking that hides the
   * stored key. True does not prove that the key was stored; false proves that it was not.
   */
  default boolean remove(long key) {
    return removeHash(hasher().hash(key));
  }

  /** As {@link #remove(long)}, for a text. */
  default boolean remove(CharSequence key) {
    return removeHash(hasher().hash(key));
  }

  /** As {@link #remove(long)}, for bytes. */
  default boolean remove(byte[] key) {
    return removeHash(hasher().hash(key));
  }

  /** As {@link #remove(long)}, for a range of bytes. */
  default boolean remove(byte[] key, int offset, int length) {
    return removeHash(hasher().hash(key, offset, length));
  }

  /** As {@link #remove(long)}, for a key of any type. */
  default <T> boolean remove(T key, KeyEncoder<? super T> encoder) {
    return removeHash(hasher().hash(key, encoder));
  }

  /** As {@link #remove(long)}, for a hash from {@link #hasher()}. */
  boolean removeHash(long hash);

  /**
   * Does what {@link #remove(long)} on each key in order would do, but faster. {@code removed[i]}
   * becomes the answer for {@code keys[i]}.
   *
   * @return how many copies were removed
   * @throws IllegalArgumentException if {@code removed} is shorter than {@code keys}
   */
  default int removeEach(long[] keys, boolean[] removed) {
    return Batches.run(this, Filter::removeEachHash, keys, removed);
  }

  /** As {@link #removeEach(long[], boolean[])}, for texts. */
  default int removeEach(CharSequence[] keys, boolean[] removed) {
    return Batches.run(this, Filter::removeEachHash, keys, removed);
  }

  /** As {@link #removeEach(long[], boolean[])}, for byte keys. */
  default int removeEach(byte[][] keys, boolean[] removed) {
    return Batches.run(this, Filter::removeEachHash, keys, removed);
  }

  /** As {@link #removeEach(long[], boolean[])}, for {@code count} hashes from {@link #hasher()}. */
  default int removeEachHash(
      long[] hashes, int offset, int count, boolean[] removed, int removedOffset) {
    return Batches.write(
        this,
        ReadableFilter::mightContainEachHash,
        (hash, seen) -> removeHash(hash),
        hashes,
        offset,
        count,
        removed,
        removedOffset);
  }

  /** How many copies of the key are stored: never too few, and too many at the filter's rate. */
  default long count(long key) {
    return countHash(hasher().hash(key));
  }

  /** As {@link #count(long)}, for a text. */
  default long count(CharSequence key) {
    return countHash(hasher().hash(key));
  }

  /** As {@link #count(long)}, for bytes. */
  default long count(byte[] key) {
    return countHash(hasher().hash(key));
  }

  /** As {@link #count(long)}, for a range of bytes. */
  default long count(byte[] key, int offset, int length) {
    return countHash(hasher().hash(key, offset, length));
  }

  /** As {@link #count(long)}, for a key of any type. */
  default <T> long count(T key, KeyEncoder<? super T> encoder) {
    return countHash(hasher().hash(key, encoder));
  }

  /** As {@link #count(long)}, for a hash from {@link #hasher()}. */
  long countHash(long hash);

  /** Removes every key. */
  void clear();

  /** An independent copy. It holds every key that is stored for the whole of this call. */
  Filter copy();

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
