package dev.brood.internal.table;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The readers' side of a table, wherever its bytes lie.
 *
 * <p>Readers take no lock. What was read counts only between {@link #beginRead} and a true from
 * {@link #isUnchangedSince}. A table that has been replaced is never written again, so a reader
 * still inside it gets the answer that was right at the moment of replacement. A version is:
 *
 * <pre>
 * | replacements (32) | writes that moved entries (20) | all writes (11) | one is under way (1) |
 * </pre>
 *
 * Only a move can hide a key. But a store across two cache lines can be seen in part, as an entry
 * that nobody added, and an add-if-absent must not believe that. A quick remove needs no version:
 * what it shows is a match that then goes, as the removed key's own does.
 */
public abstract sealed class ReadableTable extends Geometry permits Table, MappedTable {
  static final long ONE_MOVE = 1 << 12;
  static final VarHandle VERSION;

  static {
    try {
      VERSION = MethodHandles.lookup().findVarHandle(ReadableTable.class, "version", long.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  long version;

  ReadableTable(Universe universe, int windows) {
    super(universe, windows);
  }

  /** The table that a hash's lowest bits pick, of a power of two of them. */
  public static <T extends ReadableTable> T of(T[] tables, long hash) {
    return at(tables, (int) hash & (tables.length - 1));
  }

  /** An acquiring read, which pairs with the release in {@link #takePlace}. */
  public static <T extends ReadableTable> T at(T[] tables, int index) {
    T table = tables[index];
    VarHandle.acquireFence();
    return table;
  }

  /** Publishes this table in place of another, with a higher version than that one ever had. */
  public final void takePlace(ReadableTable[] tables, int index) {
    version = (replacements(tables[index].version) + 1) << 32;
    VarHandle.releaseFence();
    tables[index] = this;
  }

  /** A version's high half, which rises when a table is replaced. */
  static long replacements(long version) {
    return version >>> 32;
  }

  /** The eight bytes from an offset into the packed slots, little-endian. */
  abstract long word(int offset);

  /**
   * Reads the words at each hash's {@linkplain BlockMath place}, in tables of this one's class.
   * Each class has its own loop, as a test of the class within it would double its time.
   */
  abstract void read(
      ReadableTable[] tables,
      long[] hashes,
      long[] places,
      long[] firsts,
      long[] seconds,
      int count);

  public final long beginRead() {
    return (long) VERSION.getAcquire(this) & ~1L;
  }

  public final boolean isUnchangedSince(long before) {
    VarHandle.acquireFence();
    return version == before;
  }

  /** Not zero if the hash's value is here. No branch depends on what is read. */
  public final long peek(long hash) {
    return peek(hash, isPaired());
  }

  /** As {@link #peek(long)} for a table that {@link #isPaired}, in less compiled code. */
  public final long peekPaired(long hash) {
    return peek(hash, true);
  }

  /** Dividing in direct tables too would make their lookups in cache a fifth slower. */
  private long peek(long hash, boolean paired) {
    int first;
    long fingerprint;
    if (direct) {
      first = directWindow(hash);
      fingerprint = directFingerprint(hash);
    } else {
      long value = valueOf(hash);
      first = firstWindow(value);
      fingerprint = fingerprint(value, first);
    }
    int firstBit = first * slotBits;
    int secondBit = secondWindow(first, fingerprint) * slotBits;
    long matches = matchesAt(firstBit, secondBit, fingerprint << 2);
    return paired
        ? matches
        : matches | matchesAt(firstBit + slotBits, secondBit + slotBits, fingerprint << 2 | UPPER);
  }

  final long bitsFrom(int bit) {
    // Spelled out, because C2 does not always have the profile to inline the virtual call.
    long word =
        this instanceof Table heap ? heap.word(bit >>> 3) : ((MappedTable) this).word(bit >>> 3);
    return word >>> (bit & 7);
  }

  private long matchesAt(int firstBit, int secondBit, long entry) {
    return matches(bitsFrom(firstBit), bitsFrom(secondBit), entry);
  }

  final long matches(long firstSlots, long secondSlots, long entry) {
    long expected = expected(entry, lowBits);
    long inFirst = zeroFlags(firstSlots ^ expected, lowBits);
    long inSecond = zeroFlags(secondSlots ^ (expected + SECOND * lowBits), lowBits);
    return (inFirst | inSecond) & highBits;
  }
}
