package dev.brood.internal.table;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An exact set of a universe's values, laid out as {@link Geometry} shows. A tagged table keeps
 * four bits beside each value, in an array of its own that lookups need not touch.
 *
 * <p>One thread writes at a time, under its owner's lock. Readers take no lock: {@code version} is
 * odd while slots change, and a read counts only if the version was even and the same on both sides
 * of it. A table that has been replaced is never written again, so a reader still inside it gets
 * the answer that was right at the moment of replacement.
 */
public final class Table extends Geometry {
  public static final int ABSENT = -1;

  private static final int OBJECT_BYTES = 88;
  private static final byte[] NO_TAGS = {};
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle VERSION;

  static {
    try {
      VERSION = MethodHandles.lookup().findVarHandle(Table.class, "version", long.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  final byte[] packed;
  final byte[] tags;
  private long version;
  private int count;

  public Table(Universe universe, int windows, boolean tagged) {
    this(
        universe,
        windows,
        new byte[slotBytes(universe, windows)],
        tagged ? new byte[tagBytes(windows)] : NO_TAGS,
        0);
  }

  Table(Universe universe, int windows, byte[] packed, byte[] tags, int count) {
    super(universe, windows);
    this.packed = packed;
    this.tags = tags.length == 0 ? NO_TAGS : tags;
    this.count = count;
  }

  /** The heap that such a table takes. */
  public static long sizeInBytes(Universe universe, int windows, boolean tagged) {
    return OBJECT_BYTES
        + Heap.arrayBytes(slotBytes(universe, windows))
        + (tagged ? Heap.arrayBytes(tagBytes(windows)) : 0);
  }

  /** The table that a hash's lowest bits pick, of a power of two of them. */
  public static Table of(Table[] tables, long hash) {
    return at(tables, (int) hash & (tables.length - 1));
  }

  /** An acquiring read, which pairs with the release in {@link #takePlace}. */
  public static Table at(Table[] tables, int index) {
    Table table = tables[index];
    VarHandle.acquireFence();
    return table;
  }

  /** Publishes this table in place of another, with a higher version than that one ever had. */
  public void takePlace(Table[] tables, int index) {
    version += tables[index].version + 2;
    VarHandle.releaseFence();
    tables[index] = this;
  }

  static int tagBytes(int windows) {
    return windows / 2 + 1;
  }

  public long sizeInBytes() {
    return sizeInBytes(universe, windows, isTagged());
  }

  public int count() {
    return count;
  }

  boolean isTagged() {
    return tags.length > 0;
  }

  public boolean isDirect() {
    return direct;
  }

  /**
   * Whether the hash's value is here, if {@link #isDirect}. The answer counts only between {@link
   * #beginRead} and a true from {@link #isUnchangedSince}.
   */
  public boolean peekDirectly(long hash) {
    return peek(directWindow(hash), directFingerprint(hash));
  }

  /** Whether the hash's value is here. Needs no lock. */
  public boolean containsHash(long hash) {
    return direct
        ? contains(directWindow(hash), directFingerprint(hash))
        : contains(universe.valueOf(hash));
  }

  /** Whether the value is here. Needs no lock. */
  public boolean contains(long value) {
    int first = firstWindow(value);
    long fingerprint = fingerprint(value, first);
    return isPaired() ? contains(first, fingerprint) : containsPatiently(first, fingerprint);
  }

  /** The value's tag, or {@link #ABSENT}. Needs no lock. */
  public int tagOf(long value) {
    for (int attempt = 0; ; Backoff.pause(attempt++)) {
      long before = beginRead();
      int slot = find(value);
      int tag = slot == ABSENT ? ABSENT : tagAt(slot);
      if (isUnchangedSince(before)) {
        return tag;
      }
    }
  }

  /** The slot that holds the value, or {@link #ABSENT}. */
  public int find(long value) {
    int first = firstWindow(value);
    long fingerprint = fingerprint(value, first);
    return find(first, secondWindow(first, fingerprint), fingerprint);
  }

  /**
   * Stores a value that is not here yet. Returns how many entries moved to their other window, or
   * {@link #ABSENT} if there is no room, in which case nothing has changed.
   */
  public int insert(long value, int tag) {
    int first = firstWindow(value);
    long fingerprint = fingerprint(value, first);
    int second = secondWindow(first, fingerprint);
    if (isPaired()) {
      long a = bitsFrom(first * slotBits);
      long b = bitsFrom(second * slotBits);
      return insert(first, second, fingerprint, tag, emptySlots(a), emptySlots(b));
    }
    return insert(first, second, fingerprint, tag, emptyWideSlots(first), emptyWideSlots(second));
  }

  /**
   * {@link #find} and {@link #insert} in one, reading each window once. Returns {@link #ABSENT},
   * with nothing changed, unless the hash's value is new, the quota has room and so has the table.
   */
  public int insertIfNew(long hash, @Nullable Quota quota) {
    if (!isPaired()) {
      return ABSENT;
    }
    int first;
    long fingerprint;
    if (direct) {
      first = directWindow(hash);
      fingerprint = directFingerprint(hash);
    } else {
      long value = universe.valueOf(hash);
      first = firstWindow(value);
      fingerprint = fingerprint(value, first);
    }
    int second = secondWindow(first, fingerprint);
    long a = bitsFrom(first * slotBits);
    long b = bitsFrom(second * slotBits);
    if (matches(a, b, fingerprint) || (quota != null && !quota.tryTake())) {
      return ABSENT;
    }
    int kicks = ABSENT;
    try {
      kicks = insert(first, second, fingerprint, 0, emptySlots(a), emptySlots(b));
      return kicks;
    } finally {
      if (kicks == ABSENT && quota != null) {
        quota.release(1);
      }
    }
  }

  /**
   * {@link #insertIfNew} in the fewest instructions, for an untagged table that {@link #isDirect}.
   * It moves no entry, and may return false, with nothing changed, even though there is room.
   */
  public boolean insertDirectly(long hash, Quota quota) {
    int first = directWindow(hash);
    long fingerprint = directFingerprint(hash);
    int bitA = first * slotBits;
    int bitB = secondWindow(first, fingerprint) * slotBits;
    long a = bitsFrom(bitA);
    long b = bitsFrom(bitB);
    long emptyA = emptySlots(a);
    long emptyB = emptySlots(b);
    if ((emptyA | emptyB) == 0 || matches(a, b, fingerprint) || !quota.tryTakeAtOnce()) {
      return false;
    }
    long inSecond = (emptyA - 1) >> 63;
    int toSlot = Long.numberOfTrailingZeros(emptyA | (emptyB & inSecond)) + 1 - slotBits;
    long entry = fingerprint << 2 | (inSecond & SECOND) | -toSlot >>> 31;
    beginWrite();
    setBits(bitA + ((bitB - bitA) & (int) inSecond), entry << toSlot);
    endInsert();
    return true;
  }

  /** Takes the lowest empty slot of the first window that has one, without a branch on which. */
  private int insert(int first, int second, long fingerprint, int tag, long emptyA, long emptyB) {
    if ((emptyA | emptyB) == 0) {
      return PathSearch.insert(this, first, second, fingerprint, tag);
    }
    long inSecond = (emptyA - 1) >> 63;
    int upper = upperIfLowerIsTaken(emptyA | (emptyB & inSecond));
    int window = first + ((second - first) & (int) inSecond);
    beginWrite();
    put(window + upper, fingerprint << 2 | (inSecond & SECOND) | upper, tag);
    endInsert();
    return 0;
  }

  public void removeAt(int slot) {
    beginWrite();
    put(slot, 0, 0);
    count--;
    endWrite();
  }

  public void clear() {
    beginWrite();
    Arrays.fill(packed, (byte) 0);
    Arrays.fill(tags, (byte) 0);
    count = 0;
    endWrite();
  }

  /** Reads each cache line once, in order, which is far cheaper than missing on each in turn. */
  public int warm() {
    int sum = 0;
    for (int i = 0; i < packed.length; i += 64) {
      sum += packed[i];
    }
    return sum;
  }

  public boolean isOccupied(int slot) {
    return entryAt(slot) != 0;
  }

  public long valueAt(int slot) {
    return valueOf(slot, entryAt(slot));
  }

  public int tagAt(int slot) {
    return isTagged() ? tags[slot >>> 1] >>> ((slot & 1) * 4) & 15 : 0;
  }

  /** One byte changes, so readers see the old tag or the new and need no new version. */
  public void setTag(int slot, int tag) {
    int shift = (slot & 1) * 4;
    tags[slot >>> 1] = (byte) ((tags[slot >>> 1] & ~(15 << shift)) | tag << shift);
  }

  public Table copy() {
    return new Table(universe, windows, packed.clone(), tags.clone(), count);
  }

  /** The same values and tags in a table of another size, or null if they do not fit it. */
  public @Nullable Table rebuilt(int newWindows) {
    Table rebuilt = new Table(universe, newWindows, isTagged());
    for (int slot = 0; slot <= windows; slot++) {
      long entry = entryAt(slot);
      if (entry != 0 && rebuilt.insert(valueOf(slot, entry), tagAt(slot)) == ABSENT) {
        return null;
      }
    }
    return rebuilt;
  }

  long entryAt(int slot) {
    return bitsFrom(slot * slotBits) & (1L << slotBits) - 1;
  }

  private long bitsFrom(int bit) {
    return word(packed, bit >>> 3) >>> (bit & 7);
  }

  static long word(byte[] packed, int offset) {
    return (long) WORD.get(packed, offset);
  }

  /** As {@link #emptySlots(long)}, for any width. */
  long emptySlotsOf(int window) {
    return isPaired() ? emptySlots(bitsFrom(window * slotBits)) : emptyWideSlots(window);
  }

  int upperIfLowerIsTaken(long emptySlots) {
    return (int) (~emptySlots >>> (slotBits - 1)) & UPPER;
  }

  /** The lower slot's flag is where a paired window has it; the upper slot's is the next bit. */
  private long emptyWideSlots(int window) {
    long lower = (entryAt(window) - 1) >>> 63;
    long upper = (entryAt(window + 1) - 1) >>> 63;
    return (lower | upper << 1) << (slotBits - 1);
  }

  void put(int slot, long entry, int tag) {
    int bit = slot * slotBits;
    long mask = ((1L << slotBits) - 1) << (bit & 7);
    long word = (long) WORD.get(packed, bit >>> 3);
    WORD.set(packed, bit >>> 3, (word & ~mask) | entry << (bit & 7));
    if (isTagged()) {
      setTag(slot, tag);
    }
  }

  private void setBits(int bit, long bits) {
    WORD.set(packed, bit >>> 3, (long) WORD.get(packed, bit >>> 3) | bits << (bit & 7));
  }

  long version() {
    return (long) VERSION.getAcquire(this);
  }

  public long beginRead() {
    return version() & ~1L;
  }

  public boolean isUnchangedSince(long before) {
    VarHandle.acquireFence();
    return version == before;
  }

  void beginWrite() {
    VERSION.setOpaque(this, version + 1);
    VarHandle.storeStoreFence();
  }

  void endInsert() {
    count++;
    endWrite();
  }

  private void endWrite() {
    VERSION.setRelease(this, version + 1);
  }

  private boolean contains(int first, long fingerprint) {
    long before = beginRead();
    boolean found = peek(first, fingerprint);
    return isUnchangedSince(before) ? found : containsPatiently(first, fingerprint);
  }

  private boolean peek(int first, long fingerprint) {
    int second = secondWindow(first, fingerprint);
    return matches(bitsFrom(first * slotBits), bitsFrom(second * slotBits), fingerprint);
  }

  private boolean containsPatiently(int first, long fingerprint) {
    int second = secondWindow(first, fingerprint);
    for (int attempt = 0; ; Backoff.pause(attempt++)) {
      long before = beginRead();
      int slot = find(first, second, fingerprint);
      if (isUnchangedSince(before)) {
        return slot != ABSENT;
      }
    }
  }

  private int find(int first, int second, long fingerprint) {
    long entry = fingerprint << 2;
    int found =
        holds(first, entry)
            | holds(first + 1, entry | UPPER) << 1
            | holds(second, entry | SECOND) << 2
            | holds(second + 1, entry | SECOND | UPPER) << 3;
    if (found == 0) {
      return ABSENT;
    }
    int place = Integer.numberOfTrailingZeros(found);
    return first + (second - first & -(place >>> 1)) + (place & UPPER);
  }

  private int holds(int slot, long entry) {
    return (int) (((entryAt(slot) ^ entry) - 1) >>> 63);
  }
}
