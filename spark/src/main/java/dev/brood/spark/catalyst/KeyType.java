package dev.brood.spark.catalyst;

import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;

/**
 * The two families of keys. No key of one is ever equal to a key of the other.
 *
 * <p>A filter built here carries its family as a mark in the top 24 bits of its seed, which stays
 * with it through every copy and file. A filter from elsewhere has no mark, and takes both.
 */
public enum KeyType {
  NUMBER(0x4E554D, "an integral column"),
  BYTES(0x425954, "a string or binary column");

  private static final int RANDOM_BITS = 40;

  private final long mark;
  private final String description;

  KeyType(long mark, String description) {
    this.mark = mark;
    this.description = description;
  }

  /** Empty unless equal values of the type always give equal keys. */
  public static Optional<KeyType> of(DataType type) {
    if (type instanceof IntegralType) {
      return Optional.of(NUMBER);
    }
    boolean plainText = type instanceof StringType text && text.supportsBinaryEquality();
    return plainText || type instanceof BinaryType ? Optional.of(BYTES) : Optional.empty();
  }

  static Optional<KeyType> markedIn(long seed) {
    return Arrays.stream(values()).filter(type -> type.mark == seed >>> RANDOM_BITS).findAny();
  }

  public long markedSeed(long random) {
    return (mark << RANDOM_BITS) | (random & ((1L << RANDOM_BITS) - 1));
  }

  String description() {
    return description;
  }
}
