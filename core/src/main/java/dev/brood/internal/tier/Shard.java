package dev.brood.internal.tier;

import dev.brood.internal.lock.WriteLock;
import dev.brood.internal.memory.Heap;
import dev.brood.internal.table.Filler;
import dev.brood.internal.table.Table;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The writers' side of one table: it inserts values, growing the table when need be, within its
 * tier's cap.
 *
 * <p>The caller holds this shard's lock, except where a method says otherwise. Whatever an
 * operation allocates, it allocates before it changes anything, so running out of heap harms
 * nothing.
 */
public abstract class Shard extends WriteLock {
  /** A search of 2^14 nodes goes about 14 deep. */
  static final int KICK_LENGTHS = 16;

  private static final int MIN_COUNTED_SLOTS = 1 << 10;

  protected final Tier<?> tier;
  private final int index;

  // Set by the tier.
  int allowance;
  short slack;

  /** Below this count of values, an insert needs neither more allowance nor a larger table. */
  private int limit;

  /** Removes from a nearly full table, since it was last replaced. */
  private int churn;

  /** Null in a small table, where it would be a large part of the memory. */
  private int @Nullable [] insertsByKicks;

  protected Shard(Tier<?> tier, int index, Table table) {
    this.tier = tier;
    this.index = index;
    tier.tables()[index] = table;
    insertsByKicks = histogramFor(table);
  }

  /** What a shard with a table of so many slots takes for its statistics. */
  protected static long histogramBytes(int slots) {
    return slots < MIN_COUNTED_SLOTS ? 0 : Heap.arrayBytes((long) Integer.BYTES * KICK_LENGTHS);
  }

  /** The bytes of this object and of what a subclass keeps beside the table. */
  protected abstract long ownBytes();

  /** Needs no lock. */
  public final Table table() {
    return Table.at(tier.tables(), index);
  }

  /** Stores a hash's value, within the tier's cap, unless it is {@link WriteResult#PRESENT}. */
  protected final WriteResult insertHash(long hash, int tag) {
    Table table = table();
    int kicks = table.count() < limit ? table.insertHash(hash, tag) : Table.ABSENT;
    return kicks == Table.ABSENT ? insertMakingRoom(table.valueOf(hash), tag) : counted(kicks);
  }

  /** As {@link #insertHash}, for a value. */
  protected final WriteResult insert(long value, int tag) {
    Table table = table();
    int kicks = table.count() < limit ? table.insert(value, tag) : Table.ABSENT;
    return kicks == Table.ABSENT ? insertMakingRoom(value, tag) : counted(kicks);
  }

  private WriteResult insertMakingRoom(long value, int tag) {
    if (table().find(value) != Table.ABSENT) {
      return WriteResult.PRESENT;
    }
    // Under its limit, a table comes here only after a search has failed.
    boolean searched = table().count() < limit;
    if (table().count() >= allowance && !tier.settle(this, 1, true)) {
      return WriteResult.RETRY;
    }
    if (insertOrGrow(value, tag, searched)) {
      return WriteResult.STORED;
    }
    tier.settle(this, 0, false);
    return WriteResult.NO_MEMORY;
  }

  /**
   * Stores the new values of a range of items in one go, or none if they are few or do not fit. It
   * moves the items that it stored to the front of the range, and returns their end.
   *
   * @param finalWindows the table's size once all parts are merged
   */
  protected final int fill(
      long[] items, int from, int to, LongUnaryOperator valueOf, int finalWindows) {
    Table table = table();
    // With fewer values, copying and labelling the table costs more than the searches would.
    boolean endsTight = table.count() + to - from > Resizer.GROWING_LOAD * table.slots();
    if (to - from < table.slots() / (endsTight ? 16 : 4)) {
      return from;
    }
    int windows = Resizer.windowsWithRoomFor(table, table.count() + to - from, finalWindows);
    Table next = windows == table.windows() ? table.copy() : table.rebuilt(windows);
    int end = next == null ? from : new Filler(next, to - from).addNew(items, from, to, valueOf);
    if (next == null || end <= from) {
      return from;
    }
    // Room was made for repeats too.
    int needed = Resizer.windowsWithRoomFor(table, next.count(), finalWindows);
    next = needed < windows - windows / 64 ? next.rebuilt(needed) : next;
    boolean allowed = table.count() + end - from <= allowance || lease(end - from);
    return next != null && allowed && tryReplace(next) ? end : from;
  }

  /** Sets aside room for so many more values, in place of any lease; false if there is less. */
  protected final boolean lease(int values) {
    return tier.settle(this, values, false);
  }

  /** Inserts a value that is not here, whatever the allowance; false if the table cannot grow. */
  private boolean insertOrGrow(long value, int tag, boolean searched) {
    Table table = table();
    int kicks =
        !searched && table.count() < Resizer.crowdedAt(tier, index, table, churn)
            ? table.insert(value, tag)
            : Table.ABSENT;
    if (kicks != Table.ABSENT) {
      return counted(kicks) == WriteResult.STORED;
    }
    Table grown = Resizer.grownWith(tier, table, churn, value, tag);
    return grown != null && tryReplace(grown);
  }

  /** Removes a value at a user's wish. */
  protected final void removeAt(int slot) {
    Table table = table();
    table.removeAt(slot);
    removed(table);
  }

  protected final void removed(Table table) {
    if (Resizer.isTight(table) && ++churn == Resizer.mostChurn(table)) {
      updateLimit();
    }
    returnAllowance();
  }

  /** Gives the tier back the room that removals have freed, unless it is within the lease. */
  protected final void returnAllowance() {
    if (allowance - table().count() > 2 * slack) {
      tier.settle(this, 0, true);
    }
  }

  /** Puts another table in this one's place; false if the limit on bytes forbids it. */
  protected final boolean tryReplace(Table next) {
    Table table = table();
    if (next != table) {
      int[] histogram = histogramFor(next);
      // A tier that was dropped is no longer counted in the budget.
      if (!tier.isOpen() || !tier.budget().tryTake(bytesWith(next) - bytesWith(table))) {
        return false;
      }
      next.takePlace(tier.tables(), index);
      if (next.windows() > table.windows()) {
        tier.countGrowthStep();
      }
      insertsByKicks = histogram;
      churn = 0;
      updateLimit();
    }
    return true;
  }

  /** Runs an action under this shard's lock, which the caller does not hold. */
  public final <T extends @Nullable Object> T locked(Supplier<T> action) {
    lock();
    try {
      T result = action.get();
      unlock();
      return result;
    } catch (Throwable e) {
      state = ABANDONED;
      throw e;
    }
  }

  @Override
  protected void repair() {
    table().repair();
    tier.settle(this, 0, false);
  }

  final void updateLimit() {
    limit = Math.min(allowance, Resizer.crowdedAt(tier, index, table(), churn));
  }

  final long sizeInBytes() {
    return ownBytes() + bytesWith(table());
  }

  /** Needs no lock: a statistic may lag. */
  final void addKicksTo(long[] histogram) {
    int[] inserts = insertsByKicks;
    for (int kicks = 0; inserts != null && kicks < inserts.length; kicks++) {
      histogram[kicks] += inserts[kicks];
    }
  }

  /** The histogram to keep beside a table. */
  private int @Nullable [] histogramFor(Table table) {
    if (table.slots() < MIN_COUNTED_SLOTS) {
      return null;
    }
    return insertsByKicks != null ? insertsByKicks : new int[KICK_LENGTHS];
  }

  /** Takes what {@link Table#insert} returned when there was room. */
  private WriteResult counted(int kicks) {
    if (kicks == Table.PRESENT) {
      return WriteResult.PRESENT;
    }
    int[] inserts = insertsByKicks;
    if (inserts != null && ++inserts[Math.min(kicks, inserts.length - 1)] == 1 << 26) {
      for (int length = 0; length < inserts.length; length++) {
        // Halving keeps the proportions, and rounding up keeps the longest chain.
        inserts[length] = (inserts[length] + 1) / 2;
      }
    }
    return WriteResult.STORED;
  }

  protected static long bytesWith(Table table) {
    return table.sizeInBytes() + histogramBytes(table.slots());
  }
}
