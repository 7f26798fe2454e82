package dev.brood.internal.tier;

import dev.brood.internal.table.Heap;
import dev.brood.internal.table.Quota;
import dev.brood.internal.table.Table;
import dev.brood.internal.table.Universe;
import dev.brood.internal.table.WriteLock;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The writers' side of one table: an exact multiset of values. The table holds each value once and
 * {@link RepeatCounts} holds the further copies.
 *
 * <p>The caller holds this shard's lock, except where a method says otherwise. Whatever an
 * operation allocates, it allocates before it changes anything, so running out of heap harms
 * nothing.
 */
final class Shard extends WriteLock {
  /** A search of 2^14 nodes goes about 14 deep. */
  static final int KICK_LENGTHS = 16;

  /** This object, its universe, its histogram and its places in the tier's arrays. */
  static final long BYTES = 48 + 24 + Heap.arrayBytes(4 * KICK_LENGTHS) + 4 * Heap.REFERENCE_BYTES;

  private final Tier tier;
  private final int index;
  private final int[] insertsByKicks = new int[KICK_LENGTHS];
  private RepeatCounts repeats;
  private volatile long repeatedCopies;
  private int rebuilds;

  Shard(Tier tier, int index, RepeatCounts repeats) {
    this.tier = tier;
    this.index = index;
    this.repeats = repeats;
    repeatedCopies = repeats.total();
  }

  /** Needs no lock. */
  Table table() {
    return Table.at(tier.tables, index);
  }

  /** Needs no lock, but may then miss a write that is under way. */
  long copies() {
    return table().count() + repeatedCopies;
  }

  /** Adds a copy, taking from the tier's capacity if the value is new. */
  Outcome add(long hash, boolean onlyIfAbsent) {
    return addIfPlain(hash, tier.quota) ? Outcome.STORED : addSlowly(hash, onlyIfAbsent);
  }

  /** Stores a new value in a free slot of a table that is as it was made, or changes nothing. */
  boolean addDirectly(long hash) {
    Table table = table();
    return table.isDirect() && table.insertDirectly(hash, tier.quota) && counted(0);
  }

  /** Stores a new value if there is room, moving entries if need be, or changes nothing. */
  boolean addIfPlain(long hash, @Nullable Quota quota) {
    Table table = table();
    return !tier.resizer.isCrowded(table) && counted(table.insertIfNew(hash, quota));
  }

  private Outcome addSlowly(long hash, boolean onlyIfAbsent) {
    Table table = table();
    long value = table.universe().valueOf(hash);
    if (table.find(value) != Table.ABSENT) {
      return onlyIfAbsent ? Outcome.PRESENT : outcome(repeat(value, 1));
    }
    if (!tier.quota.tryTake()) {
      return Outcome.NO_CAPACITY;
    }
    boolean stored = false;
    try {
      stored = insert(table, value);
      return outcome(stored);
    } finally {
      if (!stored) {
        tier.quota.release(1);
      }
    }
  }

  /** Adds copies of a value, for a caller that accounts for the tier's capacity itself. */
  boolean addCopies(long value, long copies) {
    Table table = table();
    if (table.find(value) != Table.ABSENT) {
      return repeat(value, copies);
    }
    return insert(table, value) && (copies == 1 || repeat(value, copies - 1));
  }

  boolean remove(long hash) {
    Table table = table();
    long value = table.universe().valueOf(hash);
    int slot = table.find(value);
    if (slot == Table.ABSENT) {
      return false;
    }
    if (repeatsOf(value) > 0) {
      return repeat(value, -1);
    }
    table.removeAt(slot);
    tier.quota.release(1);
    return true;
  }

  long count(long hash) {
    Table table = table();
    long value = table.universe().valueOf(hash);
    return table.find(value) == Table.ABSENT ? 0 : 1 + repeatsOf(value);
  }

  long repeatsOf(long value) {
    return repeatedCopies == 0 ? 0 : repeats.get(value);
  }

  Contents snapshot() {
    return new Contents(table().copy(), repeats.copy());
  }

  void makeRoomFor(int moreValues) {
    tier.replace(index, tier.resizer.withRoomFor(table(), table().count() + moreValues));
  }

  void trim() {
    tier.replace(index, tier.resizer.trimmed(table()));
    repeats.trim(tier.resizer);
  }

  /** Empties a shard of the first tier, in place if its table is as it was made. */
  void clear(Plan plan) {
    Table table = table();
    Universe universe = table.universe();
    int windows = Contents.windows(plan, 0, universe);
    Contents empty =
        new Contents(
            windows == table.windows() ? table : new Table(universe, windows, false),
            Contents.emptyRepeats(plan, 0, universe));
    long change = empty.sizeInBytes() - table.sizeInBytes() - repeats.sizeInBytes();
    tier.resizer.budget().adjust(change);
    tier.quota.release(table.count());
    empty.table().clear();
    tier.replace(index, empty.table());
    repeats = empty.repeats();
    repeatedCopies = 0;
  }

  long sizeInBytes() {
    return BYTES + table().sizeInBytes() + repeats.sizeInBytes();
  }

  /** Needs no lock: a statistic may lag. */
  void addKicksTo(long[] histogram) {
    for (int kicks = 0; kicks < KICK_LENGTHS; kicks++) {
      histogram[kicks] += insertsByKicks[kicks];
    }
  }

  int rebuilds() {
    return rebuilds;
  }

  void inheritCounters(Shard before) {
    System.arraycopy(before.insertsByKicks, 0, insertsByKicks, 0, KICK_LENGTHS);
    rebuilds += before.rebuilds;
  }

  private boolean insert(Table table, long value) {
    if (counted(tier.resizer.tryInsert(table, value, 0))) {
      return true;
    }
    Table grown = tier.resizer.grownWith(table, value, 0);
    if (grown == null) {
      return false;
    }
    tier.replace(index, grown);
    rebuilds++;
    return true;
  }

  private boolean counted(int kicks) {
    if (kicks != Table.ABSENT && ++insertsByKicks[Math.min(kicks, KICK_LENGTHS - 1)] == 1 << 30) {
      // Halving keeps the proportions, and rounding up keeps the longest chain.
      Arrays.setAll(insertsByKicks, length -> (insertsByKicks[length] + 1) / 2);
    }
    return kicks != Table.ABSENT;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the lock's holder writes.
  private boolean repeat(long value, long change) {
    if (!repeats.set(table().universe(), value, repeatsOf(value) + change, tier.resizer)) {
      return false;
    }
    repeatedCopies += change;
    return true;
  }

  private static Outcome outcome(boolean stored) {
    return stored ? Outcome.STORED : Outcome.NO_MEMORY;
  }
}
