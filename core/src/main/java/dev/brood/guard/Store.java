package dev.brood.guard;

import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/**
 * The source of truth behind a {@link Guard}, which calls it from many threads but never writes one
 * key from two at once. A write that returns has committed, and later calls see it: do not let it
 * join a transaction that may roll back, and do not scan a replica that lags. A write that throws
 * may or may not take effect.
 *
 * @param <K> the type of key
 * @param <V> the type of value
 * @param <X> what the store throws, such as {@code SQLException}
 */
public interface Store<K, V, X extends Exception> {
  /** The key's value, if it is stored. */
  Optional<V> lookup(K key) throws X;

  /**
   * Stores the value, replacing any that the key had.
   *
   * @return false only if the key was stored already; true is always safe, but for such a key it
   *     leaves a surplus copy in the filter until the next rebuild
   */
  boolean insert(K key, V value) throws X;

  /**
   * Deletes the key.
   *
   * @return true only if the key was stored and this call deleted it; false is always safe, but for
   *     such a key it leaves the entry in the filter until the next rebuild
   */
  boolean delete(K key) throws X;

  /**
   * Passes on every key that is stored for the whole of this call, in any order, or throws. Keys
   * that come or go meanwhile may be passed on or not.
   */
  void scan(Consumer<? super K> action) throws X;

  /** About how many keys are stored, for sizing a filter. Override it to save a scan. */
  default long count() throws X {
    LongAdder keys = new LongAdder();
    scan(key -> keys.increment());
    return keys.sum();
  }
}
