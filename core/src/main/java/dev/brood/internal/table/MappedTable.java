package dev.brood.internal.table;

import java.io.IOException;
import java.nio.ByteBuffer;

/** A saved table, read in place. */
public final class MappedTable extends ReadableTable {
  /** Stands in for a table that has not been checked yet. No read of it ever counts. */
  public static final MappedTable UNOPENED = new MappedTable();

  private final ByteBuffer packed;

  /** Takes the packed slots as a little-endian buffer. */
  public MappedTable(Universe universe, int windows, ByteBuffer packed) throws IOException {
    super(universe, windows);
    TableCodec.requireLength("slots", packed.capacity(), slotBytes(universe, windows));
    this.packed = packed;
  }

  private MappedTable() {
    super(new Universe(3, Universe.MIN_BITS, 0), 3);
    packed = ByteBuffer.allocateDirect(slotBytes(universe(), windows));
    version = 1;
  }

  @Override
  long word(int offset) {
    return packed.getLong(offset);
  }
}
