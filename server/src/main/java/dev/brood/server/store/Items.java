package dev.brood.server.store;

/**
 * A block of items for one filter, as hashes, with room for their answers. Looking a block up at
 * once lets its cache misses overlap, which is most of the cost of a large filter.
 */
public final class Items {
  private static final int MOST = 256;
  private static final Outcome[] OUTCOMES = Outcome.values();

  final long[] hashes = new long[MOST];
  final boolean[] found = new boolean[MOST];

  /** Ordinals, because storing a reference costs a barrier of the garbage collector. */
  private final byte[] outcomes = new byte[MOST];

  int count;

  public int count() {
    return count;
  }

  public boolean isFull() {
    return count == MOST;
  }

  public void clear() {
    count = 0;
  }

  public void append(long hash) {
    hashes[count++] = hash;
  }

  public long hash(int index) {
    return hashes[index];
  }

  public void lookUp(Value value) {
    value.containsEach(hashes, count, found);
  }

  /** Brings the items' slots into the cache before they are written, unless there is only one. */
  public void fetch(Value value) {
    found[0] = false;
    if (count > 1) {
      lookUp(value);
    }
  }

  /** An item's answer from {@link #lookUp}. */
  public boolean found(int index) {
    return found[index];
  }

  /** An item's answer from {@link Keyspace#add}. */
  public Outcome outcome(int index) {
    return OUTCOMES[outcomes[index]];
  }

  @SuppressWarnings("EnumOrdinal") // It never leaves this class.
  void setOutcome(int index, Outcome outcome) {
    outcomes[index] = (byte) outcome.ordinal();
  }
}
