package dev.brood.internal.table;

import dev.brood.internal.memory.ScratchPool;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * Looks up a block of hashes in tables of any size and width, a stage at a time.
 *
 * <p>All the arithmetic is done before and after the reads. The loop that reads is then so short
 * that the processor keeps dozens of cache misses in flight: at 50M keys it is three times as fast
 * as one that also compares.
 *
 * <p>Versions are checked for the block as a whole. They only rise, also when a table is replaced,
 * so their sum is the same before and after only if no table changed.
 */
public final class BlockLookup {
  /** Under the 1,000 iterations past which C2 nests a loop to poll for safepoints. */
  public static final int BLOCK = 960;

  private static final ScratchPool<BlockLookup> POOL = new ScratchPool<>(BlockLookup::new);

  // Arrays of this length do not share addresses modulo 4 KiB, which would stall loads.
  private final long[] hashes = new long[BLOCK];
  private final long[] prints = new long[BLOCK];
  private final long[] windows = new long[BLOCK];
  private final long[] slotBits = new long[BLOCK];
  private final long[] topBits = new long[BLOCK];
  private final long[] firsts = new long[BLOCK];
  private final long[] seconds = new long[BLOCK];
  private final long[] firstWords = new long[BLOCK];
  private final long[] secondWords = new long[BLOCK];
  private final long[] matches = new long[BLOCK];
  private int count;

  private BlockLookup() {}

  /** How many of the keys that are left to take next, so that 1,000 do not end in a block of 40. */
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
   */
  public boolean search(ReadableTable[] tables) {
    long before = versionSum(tables, ~1L);
    boolean paired = locate(tables);
    BlockMath.secondWindows(firsts, prints, windows, seconds, count);
    BlockMath.multiply(firsts, slotBits, count);
    BlockMath.multiply(seconds, slotBits, count);
    try {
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
    long[] marks = matches;
    int bounded = Math.min(count, BLOCK);
    BlockMath.toOneIfNonZero(marks, bounded);
    long found = 0;
    for (int i = 0; i < bounded; i++) {
      answers[at + i] = ((int) marks[i] & 1) == 1;
      found += marks[i];
    }
    POOL.giveBack(this);
    return (int) found;
  }

  /** Returns whether every table that it met has paired slots. */
  private boolean locate(ReadableTable[] tables) {
    long tops = 0;
    int bounded = Math.min(count, BLOCK);
    for (int i = 0; i < bounded; i++) {
      ReadableTable table = tables[(int) hashes[i] & (tables.length - 1)];
      long value = table.valueOf(hashes[i]);
      int first = table.firstWindow(value);
      firsts[i] = first;
      prints[i] = table.fingerprint(value, first);
      windows[i] = table.windows;
      slotBits[i] = table.slotBits;
      long top = 1L << (table.slotBits - 1);
      topBits[i] = top;
      tops |= top;
    }
    return tops >>> Geometry.MAX_PAIRED_BITS == 0;
  }

  private void compare(ReadableTable[] tables, boolean paired, int upper) {
    read(tables, hashes, firsts, seconds, firstWords, secondWords, count);
    long[] lowBits = windows;
    BlockMath.lowBits(topBits, paired ? 2 : 0, lowBits, count);
    BlockMath.align(firstWords, firsts, count);
    BlockMath.align(secondWords, seconds, count);
    BlockMath.flagEqual(firstWords, prints, upper, lowBits, count);
    BlockMath.flagEqual(secondWords, prints, upper | Geometry.SECOND, lowBits, count);
    BlockMath.keepFlags(firstWords, secondWords, lowBits, topBits, matches, count);
  }

  private static void read(
      ReadableTable[] tables,
      long[] hashes,
      long[] firsts,
      long[] seconds,
      long[] firstWords,
      long[] secondWords,
      int count) {
    // A bound that C2 can see spares the loop its safepoint nest, and the spills that come with it.
    int bounded = Math.min(count, BLOCK);
    for (int i = 0; i < bounded; i++) {
      ReadableTable table = tables[(int) hashes[i] & (tables.length - 1)];
      firstWords[i] = table.word((int) firsts[i] >>> 3);
      secondWords[i] = table.word((int) seconds[i] >>> 3);
    }
  }

  /** Sums over all tables or over the hashes' tables, whichever are fewer. */
  private long versionSum(ReadableTable[] tables, long mask) {
    long sum = 0;
    if (tables.length <= count) {
      for (ReadableTable table : tables) {
        sum += table.version & mask;
      }
    } else {
      for (int i = 0; i < count; i++) {
        sum += tables[(int) hashes[i] & (tables.length - 1)].version & mask;
      }
    }
    VarHandle.acquireFence();
    return sum;
  }
}
