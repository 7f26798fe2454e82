package dev.brood;

/**
 * Turns a key of any type into bytes, which are then treated as a {@code byte[]} key.
 *
 * <p>Equal keys must always give the same bytes, in every program that reads a saved filter, and
 * different keys different bytes: give all but the last field a fixed size or a length.
 *
 * <p>A filter's {@link KeyRules} apply to these bytes too, as if they were text. Binary encodings
 * belong in a filter with exact rules, or keys that differ by a letter's case or a space become
 * one.
 *
 * @param <T> the type of key
 */
@FunctionalInterface
public interface KeyEncoder<T> {
  /** The bytes that stand for the key. */
  byte[] encode(T key);
}
