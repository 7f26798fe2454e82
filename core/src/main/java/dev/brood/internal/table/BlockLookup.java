package dev.brood.internal.table;

import dev.brood.internal.memory.ScratchPool;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * Looks up a block of hashes in tables of any size and width, a stage at a time:
 *
 * <ol>
 *   <li>give each key the parameters of its table;
 *   <li>work out its fingerprint and where its two windows lie;
 *   <li>read the windows;
 *   <li>compare. With wide slots, 3 and 4 are done for the lower slots and again for the upper.
 * </ol>
 *
 * Stages 2 and 4 are the vectorised loops of {@link BlockMath}. The loop that reads is then so
 * short that the processor keeps dozens of cache misses in flight: at 50M keys it is three times as
 * fast as one that also compares.
 *
 * <p>Versions are checked for the block as a whole. They only rise, also when a table is replaced,
 * so their sum is the same before and after only if no table changed.
 */
public final class BlockLookup {
  /** Past 1,000 iterations, C2 nests a loop to poll for safepoints. */
  public static final int BLOCK = 1_000;

  private static final ScratchPool<BlockLookup> POOL = new ScratchPool<>(BlockLookup::new);

  // Arrays of this length do not share addresses modulo 4 KiB, which would stall loads.
  private final long[] hashes = new long[BLOCK];
  private final long[] windows = new long[BLOCK];
  private final long[] slotBits = new long[BLOCK];
  private final long[] topBits = new long[BLOCK];
  private final long[] prints = new long[BLOCK];
  private final long[] firsts = new long[BLOCK];
  private final long[] seconds = new long[BLOCK];
  private final long[] firstWords = new long[BLOCK];
  private final long[] secondWords = new long[BLOCK];
  private final long[] matches = new long[BLOCK];
  private int count;

  private BlockLookup() {}

  /** How many of the keys that are left to take next, so that the last block is not a tiny one. */
  public static int nextBlock(int left, int most) {
    return left <= most ? left : (left - 1) / ((left - 1) / most + 1) + 1;
  }

  /** Starts on up to a block of hashes, none of which is found yet. */
  public static BlockLookup start(long[] source, int from, int count) {
    BlockLookup lookup = POOL.borrow();
    lookup.count = count;
    System.arraycopy(source, from, lookup.hashes, 0, count);
    Arrays.fill(lookup.matches, 0, count, 0);
    return lookup;
  }

  /**
   * Marks the hashes that are in a tier's tables. Returns false if a writer got in the way; the
   * marks are then worthless, but the block's cache lines have been fetched.
   *
   * @param fetchTags whether to fetch the tags of the windows too, for a write that follows
   */
  public boolean search(ReadableTable[] tables, boolean fetchTags) {
    long before = versionSum(tables, ~1L);
    int narrowTables = narrowTablesIfDirect(tables);
    boolean paired = narrowTables >= 0 ? locateDirectly(tables, narrowTables) : locate(tables);
    BlockMath.secondWindows(firsts, prints, windows, seconds, count);
    try {
      if (fetchTags) {
        fetchTags((Table[]) tables);
      }
      BlockMath.multiply(firsts, slotBits, count);
      BlockMath.multiply(seconds, slotBits, count);
      compare(tables, paired, 0);
      if (!paired) {
        BlockMath.add(firsts, slotBits, count);
        BlockMath.add(seconds, slotBits, count);
        compare(tables, false, Geometry.UPPER);
      }
    } catch (IndexOutOfBoundsException replacedByASmallerTable) {
      return false;
    }
    VarHandle.acquireFence();
    return versionSum(tables, ~0L) == before;
  }

  /** Gives the answers and ends the lookup; returns how many are true. */
  public int finish(boolean[] answers, int at) {
    BlockMath.toOneIfNonZero(matches, count);
    int found = emit(matches, count, answers, at);
    POOL.giveBack(this);
    return found;
  }

  /**
   * Stages 1 and 2, up to the first window. Returns whether all slots are paired. If a tier has
   * narrow tables, whose universe is a bit shorter, its first is one and its last is not.
   */
  private boolean locate(ReadableTable[] tables) {
    ReadableTable wide = tables[tables.length - 1];
    int droppedBits = Math.max(0, wide.valueBits() - 31);
    long[] narrow = seconds;
    long[] divisors = firstWords;
    long[] reciprocals = secondWords;
    long tops = 0;
    int bounded = Math.min(count, BLOCK);
    for (int i = 0; i < bounded; i++) {
      ReadableTable table = tables[(int) hashes[i] & (tables.length - 1)];
      long top = 1L << (table.slotBits - 1);
      tops |= top;
      topBits[i] = top;
      slotBits[i] = table.slotBits;
      windows[i] = table.windows;
      narrow[i] = table.baseBits - (long) wide.baseBits;
      divisors[i] = table.fingerprints;
      reciprocals[i] = table.reciprocalRoundedDown(BlockMath.RECIPROCAL_BITS + droppedBits);
    }
    BlockMath.values(hashes, wide, prints, count);
    if (tables[0].baseBits < wide.baseBits) {
      BlockMath.values(hashes, tables[0], firsts, count);
      BlockMath.blend(prints, firsts, narrow, count);
    }
    BlockMath.divide(prints, divisors, reciprocals, droppedBits, firsts, count);
    return tops >>> Geometry.MAX_PAIRED_BITS == 0;
  }

  /** As {@link #locate}, with no parameter to fetch and no division. */
  private boolean locateDirectly(ReadableTable[] tables, int narrowTables) {
    ReadableTable wide = tables[tables.length - 1];
    long[] narrow = seconds;
    BlockMath.markBelow(hashes, tables.length - 1, narrowTables, narrow, count);
    BlockMath.select(narrow, wide.slotBits, wide.slotBits - 1, slotBits, count);
    BlockMath.select(narrow, 1L << (wide.slotBits - 1), 1L << (wide.slotBits - 2), topBits, count);
    Arrays.fill(windows, 0, count, wide.windows);
    BlockMath.fingerprints(hashes, wide, prints, count);
    if (narrowTables > 0) {
      BlockMath.fingerprints(hashes, tables[0], firsts, count);
      BlockMath.blend(prints, firsts, narrow, count);
    }
    BlockMath.firstWindows(hashes, wide.windows, firsts, count);
    return wide.isPaired();
  }

  /**
   * How many tables are narrow; or -1 if one is not direct, the narrow ones do not all come first
   * (a later tier repeats the first one's pattern), or there are too many to look at for this
   * block.
   */
  private int narrowTablesIfDirect(ReadableTable[] tables) {
    if (tables.length > count) {
      return -1;
    }
    int wideBits = tables[tables.length - 1].baseBits;
    int narrow = 0;
    for (int index = 0; index < tables.length; index++) {
      ReadableTable table = tables[index];
      if (!table.direct || (table.baseBits < wideBits && narrow++ != index)) {
        return -1;
      }
    }
    return narrow;
  }

  private void fetchTags(Table[] tables) {
    int bounded = Math.min(count, BLOCK);
    for (int i = 0; i < bounded; i++) {
      byte[] tags = tables[(int) hashes[i] & (tables.length - 1)].tags;
      // Storing the result keeps the compiler from dropping the reads.
      firstWords[i] = tags[(int) firsts[i] >>> 1] ^ tags[(int) seconds[i] >>> 1];
    }
  }

  private void compare(ReadableTable[] tables, boolean paired, int upper) {
    BlockMath.byteOffsets(firsts, firstWords, count);
    BlockMath.byteOffsets(seconds, secondWords, count);
    tables[0].read(tables, hashes, firstWords, secondWords, count);
    long[] lowBits = windows;
    BlockMath.lowBits(topBits, paired ? 2 : 0, lowBits, count);
    BlockMath.align(firstWords, firsts, count);
    BlockMath.align(secondWords, seconds, count);
    BlockMath.flagEqual(firstWords, prints, upper, lowBits, count);
    BlockMath.flagEqual(secondWords, prints, upper | Geometry.SECOND, lowBits, count);
    BlockMath.keepFlags(firstWords, secondWords, lowBits, topBits, matches, count);
  }

  /** Sums over all tables or over those that the block uses, whichever are fewer. */
  private long versionSum(ReadableTable[] tables, long mask) {
    long sum = 0;
    if (tables.length <= count) {
      for (ReadableTable table : tables) {
        sum += table.version & mask;
      }
    } else {
      // The universes are read from these two, which a mapped filter may not have opened yet.
      sum = (tables[0].version & mask) + (tables[tables.length - 1].version & mask);
      for (int i = 0; i < count; i++) {
        sum += tables[(int) hashes[i] & (tables.length - 1)].version & mask;
      }
    }
    VarHandle.acquireFence();
    return sum;
  }

  private static int emit(long[] matches, int count, boolean[] answers, int at) {
    long found = 0;
    for (int i = 0; i < count; i++) {
      answers[at + i] = ((int) matches[i] & 1) == 1;
      found += matches[i];
    }
    return (int) found;
  }
}
