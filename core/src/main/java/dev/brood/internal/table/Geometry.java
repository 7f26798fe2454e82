package dev.brood.internal.table;

/**
 * Where a table of overlapping windows keeps a value (Schmitz, Zentgraf and Rahmann, arXiv
 * 2505.05847). Everything here is part of the file format.
 *
 * <p>Window {@code w} is slots {@code w} and {@code w + 1}. With {@code F} fingerprints, value
 * {@code v} has first window {@code v / F}, fingerprint {@code v % F + 1} and second window {@code
 * (first + offset(fingerprint)) % windows}. Slots are packed from the lowest bit up:
 *
 * <pre>
 * | fingerprint | in its second window (1) | in that window's upper slot (1) |    zero is empty
 * </pre>
 *
 * A slot and its position give back the value, so a table can be rebuilt at any size. Seven bytes
 * of padding let any slot be fetched by one unaligned 64-bit read, which holds at least 57 useful
 * bits. Slots of up to 28 bits are <i>paired</i>: one read holds a whole window. Wider ones take a
 * read each.
 */
public class Geometry {
  public static final int MAX_WINDOWS = 1 << 24;

  static final int UPPER = 1;
  static final int SECOND = 2;
  static final int MAX_PAIRED_BITS = 28;
  private static final int MAX_FINGERPRINT_BITS = 55;
  private static final long OFFSET_MULTIPLIER = 0x9E3779B97F4A7C15L;

  // The universe, field by field: that spares each lookup a load and each table an object.
  final int baseWindows;
  final byte baseBits;
  final byte extraBits;

  /** Both follow from those; storing them takes nine instructions out of a lookup. */
  final long valuesPerWindow;

  final byte restShift;

  final int windows;
  final byte slotBits;

  /** The lowest and the highest bit of each slot that one read holds. */
  final long lowBits;

  final long highBits;

  /** Whether a hash's own digits are its window and fingerprint. */
  final boolean direct;

  final long fingerprints;
  final long reciprocal;
  final byte reciprocalShift;

  Geometry(Universe universe, int windows) {
    baseWindows = universe.windows();
    baseBits = (byte) universe.bits();
    extraBits = (byte) universe.extraBits();
    valuesPerWindow = universe.size() / baseWindows;
    restShift = (byte) (Long.SIZE - baseBits - extraBits);
    this.windows = windows;
    fingerprints = fingerprints(universe, windows);
    slotBits = (byte) slotBits(universe, windows);
    lowBits = isPaired() ? 1 | 1L << slotBits : 1;
    highBits = lowBits << (slotBits - 1);
    direct = windows == baseWindows && extraBits == 0;
    int log = Long.SIZE - Long.numberOfLeadingZeros(fingerprints - 1);
    reciprocal = reciprocal(fingerprints, 62 + log);
    reciprocalShift = (byte) (log - 2);
  }

  /** The fewest windows whose slots still fit one read. */
  public static int minWindows(Universe universe) {
    return (int) Math.max(3, windowsForFingerprints(universe, MAX_FINGERPRINT_BITS));
  }

  /** The fewest windows whose fingerprints have at most so many bits. */
  public static long windowsForFingerprints(Universe universe, int bits) {
    return ceilDiv(universe.size(), (1L << bits) - 1);
  }

  public static int fingerprintBits(Universe universe, int windows) {
    return Long.SIZE - Long.numberOfLeadingZeros(fingerprints(universe, windows));
  }

  /** The length of the packed slots, with their padding. */
  static int slotBytes(Universe universe, int windows) {
    return (int) ceilDiv((windows + 1L) * slotBits(universe, windows), 8) + 7;
  }

  public final Universe universe() {
    return new Universe(baseWindows, baseBits, extraBits);
  }

  public final int windows() {
    return windows;
  }

  public final int slots() {
    return windows + 1;
  }

  public final long valueOf(long hash) {
    return Universe.valueOf(hash, baseWindows, baseBits, valuesPerWindow, restShift);
  }

  /** At most {@code 2^exponent / fingerprints}, and less by at most 1. */
  final long reciprocalRoundedDown(int exponent) {
    return (reciprocal - 1) >>> (Long.SIZE + reciprocalShift - exponent);
  }

  /** No value has more bits. */
  final int valueBits() {
    return Integer.SIZE - Integer.numberOfLeadingZeros(baseWindows) + baseBits + extraBits;
  }

  public final boolean isPaired() {
    return slotBits <= MAX_PAIRED_BITS;
  }

  final int directWindow(long hash) {
    return (int) Universe.window(hash, windows);
  }

  final long directFingerprint(long hash) {
    return Universe.fingerprint(hash, windows, baseBits, restShift);
  }

  final int firstWindow(long value) {
    return (int) (Math.multiplyHigh(value, reciprocal) >> reciprocalShift);
  }

  final long fingerprint(long value, int firstWindow) {
    return value - firstWindow * fingerprints + 1;
  }

  final int secondWindow(int firstWindow, long fingerprint) {
    return wrap(firstWindow + (int) offset(fingerprint, windows) - windows);
  }

  /** The window that the entry in a slot would move to. */
  final int otherWindow(int slot, long entry) {
    int offset = (int) offset(entry >>> 2, windows);
    // Forward from a first window, back from a second; a branch here would be a coin toss.
    int inSecond = -(int) (entry >>> 1 & 1);
    int step = (offset - windows & ~inSecond) | (-offset & inSecond);
    return wrap(slot - (int) (entry & UPPER) + step);
  }

  /** The value that an entry stands for in a slot. */
  final long decode(int slot, long entry) {
    int window = slot - (int) (entry & UPPER);
    int back = (int) offset(entry >>> 2, windows) & -(int) (entry >>> 1 & 1);
    return wrap(window - back) * fingerprints + (entry >>> 2) - 1;
  }

  /** Whether this geometry could have put the entry in that slot. */
  final boolean isValid(int slot, long entry, long universeSize) {
    int window = slot - (int) (entry & UPPER);
    long fingerprint = entry >>> 2;
    return window >= 0
        && window < windows
        && fingerprint >= 1
        && fingerprint <= fingerprints
        && decode(slot, entry) < universeSize;
  }

  /**
   * What a read from a slot holds if that slot has the entry, and a paired slot above it has the
   * same entry marked as upper.
   */
  static long expected(long entry, long lowBits) {
    return (entry + 1) * lowBits - 1;
  }

  /**
   * Sets the top bit of each slot that is all zeros, since subtracting 1 borrows through it. A slot
   * above such a one may be flagged too, so only the lowest flag is exact. Other bits are noise.
   */
  static long zeroFlags(long slots, long lowBits) {
    return (slots - lowBits) & ~slots;
  }

  /**
   * The XOR matters: offsets linear in the fingerprint would tie the windows into a lattice. Short
   * offsets, which keep both windows near each other, make lookups no faster.
   */
  static long offset(long fingerprint, long windows) {
    long mixed = fingerprint * OFFSET_MULTIPLIER;
    return (((mixed ^ mixed >>> 32) & 0xFFFFFFFFL) * windows) >>> 32;
  }

  private int wrap(int window) {
    return window + (windows & window >> 31);
  }

  private static int slotBits(Universe universe, int windows) {
    return 2 + fingerprintBits(universe, windows);
  }

  private static long fingerprints(Universe universe, int windows) {
    return Math.max(3, ceilDiv(universe.size(), windows));
  }

  private static long ceilDiv(long dividend, long divisor) {
    return (dividend + divisor - 1) / divisor;
  }

  /** {@code ceil(2^exponent / divisor)}, which divides every value under 2^62 exactly. */
  private static long reciprocal(long divisor, int exponent) {
    long quotient = 0;
    long remainder = 1;
    // Long division, by as many bits at a time as a remainder leaves free in a word.
    for (int left = exponent, step; left > 0; left -= step) {
      step = Math.min(left, Long.numberOfLeadingZeros(divisor) - 1);
      quotient = (quotient << step) + (remainder << step) / divisor;
      remainder = (remainder << step) % divisor;
    }
    return remainder == 0 ? quotient : quotient + 1;
  }
}
