package dev.brood.server.store;

/** A value under its key. {@link Keyspace} makes every change to it. */
public final class Entry {
  public static final long NO_DEADLINE = Long.MAX_VALUE;

  /** This object, its value, its key, and its nodes in the indexes. */
  private static final int OVERHEAD = 192;

  static final long REMOVED = 0;

  final Value value;
  Key key;
  long deadline = NO_DEADLINE;
  int removals;

  /** Its place in a scan, or {@link #REMOVED}. */
  long order;

  long lastCommit;
  long chargedBytes;

  Entry(Key key, Value value) {
    this.key = key;
    this.value = value;
  }

  /** What an entry with a filter of this size counts against the memory limit. */
  public static long sizeInBytes(Key key, long filterBytes) {
    return OVERHEAD + key.name().length + filterBytes;
  }

  public long sizeInBytes() {
    return sizeInBytes(key, value.sizeInBytes());
  }

  public Key key() {
    return key;
  }

  public Value value() {
    return value;
  }

  /** When it expires, in milliseconds since 1970. */
  public long deadline() {
    return deadline;
  }

  /** The items removed since it was last compacted, counted up to 2^31 - 1. */
  public long removals() {
    return removals;
  }

  boolean isPresent() {
    return order != REMOVED;
  }

  public long order() {
    return order;
  }
}
