package dev.brood.internal.table;

import static dev.brood.internal.table.BlockMath.BLOCK;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Looks up blocks of hashes in tables that all have their planned shape, so that a hash alone says
 * where to read. The first {@code narrowTables} have slots one bit narrower than the rest.
 *
 * <p>All the arithmetic is done before and after the reads, by {@link BlockMath}. The loop that
 * reads is then so short that the processor keeps dozens of cache misses in flight: at 50M keys it
 * is three times as fast as one that also compares.
 *
 * <p>Versions are checked for the block as a whole. They only rise, so their sum is the same before
 * and after only if no table changed.
 */
public final class DirectTables {
  /** Returned when a writer got in the way; the block's cache lines have been fetched by then. */
  public static final int DISTURBED = -1;

  private final Table[] tables;
  private final byte[][] packed;
  private final int windows;
  private final int wideBits;
  private final int narrowTables;

  private DirectTables(Table[] tables) {
    this.tables = tables;
    packed = Arrays.stream(tables).map(table -> table.packed).toArray(byte[][]::new);
    windows = tables[0].windows;
    wideBits = tables[tables.length - 1].slotBits;
    narrowTables = (int) Arrays.stream(tables).filter(table -> table.slotBits < wideBits).count();
  }

  /** A view of a tier's tables as they are now, or null if one is not in its planned shape. */
  public static @Nullable DirectTables of(Table[] tables) {
    return Arrays.stream(tables).allMatch(table -> table.direct)
        ? new DirectTables(tables.clone())
        : null;
  }

  /** Answers up to a block of hashes; returns how many are found, or {@link #DISTURBED}. */
  public int lookUp(long[] source, int from, int count, boolean[] answers, int at) {
    long[][] scratch = BlockMath.scratch();
    long[] hashes = scratch[0];
    long[] narrow = scratch[1];
    long[] prints = scratch[2];
    long[] firsts = scratch[3];
    long[] seconds = scratch[4];
    long[] firstScales = scratch[5];
    long[] secondScales = scratch[6];
    System.arraycopy(source, from, hashes, 0, count);

    BlockMath.markBelow(hashes, tables.length - 1, narrowTables, narrow, count);
    BlockMath.fingerprints(hashes, windows, wideBits - 2, prints, count);
    if (narrowTables > 0) {
      BlockMath.fingerprints(hashes, windows, wideBits - 3, firsts, count);
      BlockMath.blend(prints, firsts, narrow, count);
    }
    BlockMath.firstWindows(hashes, windows, firsts, count);
    BlockMath.secondWindows(firsts, prints, windows, seconds, count);
    BlockMath.toByteOffsets(firsts, wideBits, narrow, firstScales, count);
    BlockMath.toByteOffsets(seconds, wideBits, narrow, secondScales, count);

    long before = versionSum(hashes, count, ~1L);
    read(packed, hashes, firsts, seconds, count);
    VarHandle.acquireFence();
    if (versionSum(hashes, count, ~0L) != before) {
      return DISTURBED;
    }

    long[] lowBits = hashes;
    BlockMath.select(narrow, 1L << wideBits | 1, 1L << (wideBits - 1) | 1, lowBits, count);
    BlockMath.toBorrows(firsts, firstScales, prints, 0, lowBits, count);
    BlockMath.toBorrows(seconds, secondScales, prints, Geometry.SECOND, lowBits, count);
    BlockMath.toMatches(firsts, seconds, lowBits, wideBits, narrow, count);
    return emit(firsts, count, answers, at);
  }

  /** Replaces each byte offset with the word there. */
  private static void read(
      byte[][] packed, long[] hashes, long[] firsts, long[] seconds, int count) {
    // A bound that C2 can see spares the loop its safepoint nest, and the spills that come with it.
    int bounded = Math.min(count, BLOCK);
    for (int i = 0; i < bounded; i++) {
      byte[] slots = packed[(int) hashes[i] & (packed.length - 1)];
      firsts[i] = Table.word(slots, (int) firsts[i]);
      seconds[i] = Table.word(slots, (int) seconds[i]);
    }
  }

  /** Sums over all tables or over the hashes' tables, whichever are fewer. */
  private long versionSum(long[] hashes, int count, long mask) {
    long sum = 0;
    if (tables.length <= count) {
      for (Table table : tables) {
        sum += table.version() & mask;
      }
    } else {
      for (int i = 0; i < count; i++) {
        sum += tables[(int) hashes[i] & (tables.length - 1)].version() & mask;
      }
    }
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
