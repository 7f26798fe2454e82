package dev.brood.guard;

/**
 * Tells whether a store has changed, so that a saved filter is trusted only if it has not.
 *
 * @param <X> what the store throws
 */
@FunctionalInterface
public interface StoreVersion<X extends Exception> {
  /**
   * A text that changes whenever anyone adds or deletes a key, and never returns to an earlier
   * value: a log position, or a counter that a trigger raises. A row count will not do. It must
   * also change when the encoding of keys does.
   */
  String read() throws X;
}
