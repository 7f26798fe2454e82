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
 * bits: a whole window when slots have up to 28.
 */
public class Geometry {
  public static final int MAX_WINDOWS = 1 << 24;

  static final int UPPER = 1;
  static final int SECOND = 2;
  static final int MAX_PAIRED_BITS = 28;
  private static final int MAX_FINGERPRINT_BITS = 55;
  private static final long OFFSET_MULTIPLIER = 0x9E3779B97F4A7C15L;

  final Universe universe;
  final int windows;
  final int slotBits;

  /** The lowest and the highest bit of each slot of a paired window. */
  private final long lowBits;

  private final long highBits;

  /** Whether a hash's own digits are its window and fingerprint, and one read holds a window. */
  final boolean direct;

  /** Both follow from the slot's width; storing them takes five instructions out of a lookup. */
  private final byte fingerprintBits;

  private final byte fingerprintShift;
  private final long fingerprints;
  private final long reciprocal;
  private final int reciprocalShift;

  Geometry(Universe universe, int windows) {
    this.universe = universe;
    this.windows = windows;
    fingerprints = fingerprints(universe, windows);
    slotBits = slotBits(universe, windows);
    fingerprintBits = (byte) (slotBits - 2);
    fingerprintShift = (byte) (Long.SIZE - fingerprintBits);
    lowBits = 1 | 1L << slotBits;
    highBits = lowBits << (slotBits - 1);
    direct = windows == universe.windows() && universe.extraBits() == 0 && isPaired();
    int log = Long.SIZE - Long.numberOfLeadingZeros(fingerprints - 1);
    reciprocal = reciprocal(fingerprints, 62 + log);
    reciprocalShift = log - 2;
  }

  /** The fewest windows whose slots still fit one read. */
  public static int minWindows(Universe universe) {
    return (int) Math.max(3, ceilDiv(universe.size(), (1L << MAX_FINGERPRINT_BITS) - 1));
  }

  static int slotBits(Universe universe, int windows) {
    return 2 + Long.SIZE - Long.numberOfLeadingZeros(fingerprints(universe, windows));
  }

  /** The length of the packed slots, with their padding. */
  static int slotBytes(Universe universe, int windows) {
    return (int) ceilDiv((windows + 1L) * slotBits(universe, windows), 8) + 7;
  }

  static long ceilDiv(long dividend, long divisor) {
    return (dividend + divisor - 1) / divisor;
  }

  public final Universe universe() {
    return universe;
  }

  public final int windows() {
    return windows;
  }

  public final int slots() {
    return windows + 1;
  }

  final boolean isPaired() {
    return slotBits <= MAX_PAIRED_BITS;
  }

  final int directWindow(long hash) {
    return (int) Universe.window(hash, windows);
  }

  final long directFingerprint(long hash) {
    return (Universe.scaledRest(hash, windows, fingerprintBits) >>> fingerprintShift) + 1;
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

  final long valueOf(int slot, long entry) {
    int window = slot - (int) (entry & UPPER);
    int back = (int) offset(entry >>> 2, windows) & -(int) (entry >>> 1 & 1);
    return wrap(window - back) * fingerprints + (entry >>> 2) - 1;
  }

  /** Whether this geometry could have put the entry in that slot. */
  final boolean isValid(int slot, long entry) {
    int window = slot - (int) (entry & UPPER);
    long fingerprint = entry >>> 2;
    return window >= 0
        && window < windows
        && fingerprint >= 1
        && fingerprint <= fingerprints
        && valueOf(slot, entry) < universe.size();
  }

  /** Tests two paired windows, each shifted down to bit 0, for a fingerprint without branching. */
  final boolean matches(long first, long second, long fingerprint) {
    long wanted = (4 * fingerprint + 1) * lowBits - 1;
    long zeros = borrows(first ^ wanted) | borrows(second ^ (wanted + 2 * lowBits));
    return Branchless.isNonZero(zeros & highBits);
  }

  /** The top bit of each empty slot of a paired window; exact for the lowest that is set. */
  final long emptySlots(long window) {
    return borrows(window) & highBits;
  }

  /** Only a slot of zeros, or one above it, borrows into its own top bit. */
  private long borrows(long window) {
    return (window - lowBits) & ~window;
  }

  /** The XOR matters: offsets linear in the fingerprint would tie the windows into a lattice. */
  static long offset(long fingerprint, long windows) {
    long mixed = fingerprint * OFFSET_MULTIPLIER;
    return (((mixed ^ mixed >>> 32) & 0xFFFFFFFFL) * windows) >>> 32;
  }

  private int wrap(int window) {
    return window + (windows & window >> 31);
  }

  private static long fingerprints(Universe universe, int windows) {
    return Math.max(3, ceilDiv(universe.size(), windows));
  }

  /** {@code ceil(2^exponent / divisor)}, which divides every value under 2^62 exactly. */
  private static long reciprocal(long divisor, int exponent) {
    long quotient = 0;
    long remainder = 1;
    for (int i = 0; i < exponent; i++) {
      remainder <<= 1;
      quotient = quotient << 1 | remainder / divisor;
      remainder %= divisor;
    }
    return remainder == 0 ? quotient : quotient + 1;
  }
}
