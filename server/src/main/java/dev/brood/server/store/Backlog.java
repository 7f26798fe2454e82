package dev.brood.server.store;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.util.collection.LongObjectHashMap;

/** Adds and removes that wait, in order, until a filter may change again. */
final class Backlog {
  /** A change's place in the queue and in the map, with the slack of both. */
  private static final int BYTES_PER_CHANGE = 48;

  private static final int RECORD_BYTES = Long.BYTES + 1;

  private final ByteBuf queue = Unpooled.buffer();
  private final LongObjectHashMap<Integer> netCopies = new LongObjectHashMap<>();

  /** How many more adds are sure to fit in the filter. */
  long room;

  /** What the waiting changes will add to the filter's count of items. */
  long items;

  Backlog(long room) {
    this.room = room;
  }

  long sizeInBytes() {
    return (long) queue.readableBytes() / RECORD_BYTES * BYTES_PER_CHANGE;
  }

  /** The copies of a hash that the waiting changes add; negative if they remove some. */
  int copiesOf(long hash) {
    Integer copies = netCopies.get(hash);
    return copies == null ? 0 : copies;
  }

  /** Queues an add (1) or a remove (-1). */
  void put(long hash, int copies) {
    queue.ensureWritable(RECORD_BYTES);
    tally(hash, copies);
    queue.writeLong(hash).writeByte(copies);
  }

  /**
   * Makes the oldest changes, and says whether that was all. If the heap runs out, the rest stay.
   */
  boolean applyTo(Value value, int most) {
    for (int i = 0; i < most && queue.isReadable(); i++) {
      long hash = queue.getLong(queue.readerIndex());
      int copies = queue.getByte(queue.readerIndex() + Long.BYTES);
      if (copies < 0) {
        value.removeNow(hash);
        items++;
      } else {
        Outcome outcome = value.addNow(hash);
        if (outcome.isRefusal()) {
          throw new IllegalStateException("a filter has no room for an item that it accepted");
        }
        items -= outcome == Outcome.STORED ? 1 : 0;
      }
      queue.skipBytes(RECORD_BYTES);
      tally(hash, -copies);
    }
    queue.discardSomeReadBytes();
    return !queue.isReadable();
  }

  private void tally(long hash, int change) {
    int copies = copiesOf(hash) + change;
    if (copies == 0) {
      netCopies.remove(hash);
    } else {
      netCopies.put(hash, Integer.valueOf(copies));
    }
  }
}
