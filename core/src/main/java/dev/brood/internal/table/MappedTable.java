package dev.brood.internal.table;

import java.io.IOException;
import java.nio.ByteBuffer;

/** A saved table, read in place. */
public final class MappedTable extends Geometry {
  private final ByteBuffer packed;

  /** Takes the packed slots as a little-endian buffer. */
  public MappedTable(Universe universe, int windows, ByteBuffer packed) throws IOException {
    super(universe, windows);
    TableCodec.requireLength("slots", packed.capacity(), slotBytes(universe, windows));
    this.packed = packed;
  }

  public boolean containsHash(long hash) {
    long value = universe.valueOf(hash);
    int first = firstWindow(value);
    long fingerprint = fingerprint(value, first);
    int second = secondWindow(first, fingerprint);
    if (isPaired()) {
      return matches(bitsFrom(first), bitsFrom(second), fingerprint);
    }
    return holds(first, fingerprint << 2) || holds(second, fingerprint << 2 | SECOND);
  }

  private boolean holds(int window, long entry) {
    long mask = (1L << slotBits) - 1;
    return (bitsFrom(window) & mask) == entry || (bitsFrom(window + 1) & mask) == (entry | UPPER);
  }

  private long bitsFrom(int slot) {
    int bit = slot * slotBits;
    return packed.getLong(bit >>> 3) >>> (bit & 7);
  }
}
