package dev.brood.internal.window;

import dev.brood.internal.table.Backoff;
import dev.brood.internal.table.Heap;
import dev.brood.internal.table.Resizer;
import dev.brood.internal.table.Table;
import java.lang.invoke.VarHandle;

/**
 * A table whose tags are the low four bits of each value's epoch.
 *
 * <p><b>Invariant.</b> Every value's epoch lies in {@code [floor, floor + 16)}. Tags are read
 * against this table's own floor, never against the present, and the floor rises only by a sweep
 * that first removes what lies below it. So no idle gap can make an old tag look new. A writer
 * sweeps before it writes, so in a busy table all values are live and lookups never touch the tags.
 *
 * <p>Only {@link #contains} and the statistics may be called without the stripe's lock.
 */
final class EpochTable {
  static final int TAGS = 16;

  private static final long BYTES = 32 + Heap.arrayBytes(4 * TAGS) + Heap.REFERENCE_BYTES;

  /** Well under a newly grown table's 73%, so that steady traffic never shrinks one. */
  private static final double SHRINK_LOAD = 0.5;

  private final int[] valuesByTag = new int[TAGS];
  private volatile Table table;
  private volatile long floor;

  EpochTable(Table table, long floor) {
    this.table = table;
    this.floor = floor;
    for (int slot = 0; table.count() > 0 && slot < table.slots(); slot++) {
      valuesByTag[table.tagAt(slot)] += table.isOccupied(slot) ? 1 : 0;
    }
  }

  Table table() {
    return table;
  }

  long floor() {
    return floor;
  }

  /** Whether the hash's value is here with an epoch of {@code oldest} or later. */
  boolean contains(long hash, long oldest) {
    return floor >= oldest ? table.containsHash(hash) : containsUnswept(hash, oldest);
  }

  /** Raises the epoch of the hash's value to at least this one; false if the value is not here. */
  boolean renew(long hash, long epoch) {
    Table held = table;
    int slot = held.find(held.universe().valueOf(hash));
    if (slot == Table.ABSENT) {
      return false;
    }
    int tag = held.tagAt(slot);
    if (epochOf(tag, floor) < epoch) {
      // A reader that sees the new tag must also see the floor that it is relative to.
      VarHandle.storeStoreFence();
      held.setTag(slot, tagOf(epoch));
      valuesByTag[tag]--;
      valuesByTag[tagOf(epoch)]++;
    }
    return true;
  }

  /** Stores a value that is not here; false if the table cannot grow. */
  boolean insert(long hash, long epoch, Resizer resizer, InsertCounts counts) {
    Table held = table;
    long value = held.universe().valueOf(hash);
    int kicks = resizer.tryInsert(held, value, tagOf(epoch));
    if (kicks != Table.ABSENT) {
      counts.inserted(kicks);
    } else {
      Table grown = resizer.grownWith(held, value, tagOf(epoch));
      if (grown == null) {
        return false;
      }
      table = grown;
      counts.grew();
    }
    valuesByTag[tagOf(epoch)]++;
    return true;
  }

  /** Removes the values from before an epoch above the floor, and returns how many they were. */
  int sweep(long oldest) {
    Table held = table;
    int expired = held.count() - liveValues(oldest);
    int expiredTags = 0;
    for (long epoch = floor; epoch < Math.min(oldest, floor + TAGS); epoch++) {
      expiredTags |= 1 << tagOf(epoch);
      valuesByTag[tagOf(epoch)] = 0;
    }
    if (expired > 0 && expired == held.count()) {
      held.clear();
    } else {
      for (int slot = 0, left = expired; left > 0; slot++) {
        if ((expiredTags >>> held.tagAt(slot) & 1) != 0 && held.isOccupied(slot)) {
          held.removeAt(slot);
          left--;
        }
      }
    }
    floor = oldest;
    return expired;
  }

  /** Gives memory back if the table is mostly empty. */
  void shrink(Resizer resizer) {
    Table held = table;
    if (held.count() < SHRINK_LOAD * held.slots()) {
      table = resizer.trimmed(held);
    }
  }

  /** Without the lock, this may miss a write that is under way. */
  int liveValues(long oldest) {
    long lowest = floor;
    int live = 0;
    for (int tag = 0; tag < TAGS; tag++) {
      live += epochOf(tag, lowest) >= oldest ? valuesByTag[tag] : 0;
    }
    return live;
  }

  long sizeInBytes() {
    return BYTES + table.sizeInBytes();
  }

  private boolean containsUnswept(long hash, long oldest) {
    for (int attempt = 0; ; Backoff.pause(attempt++)) {
      long lowest = floor;
      Table held = table;
      int tag = held.containsHash(hash) ? held.tagOf(held.universe().valueOf(hash)) : Table.ABSENT;
      if (floor == lowest) {
        return tag != Table.ABSENT && epochOf(tag, lowest) >= oldest;
      }
    }
  }

  private static int tagOf(long epoch) {
    return (int) epoch & (TAGS - 1);
  }

  private static long epochOf(int tag, long floor) {
    return floor + tagOf(tag - floor);
  }
}
