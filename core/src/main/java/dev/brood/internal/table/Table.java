package dev.brood.internal.table;

import dev.brood.internal.memory.Heap;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An exact set of a universe's values on the heap, laid out as {@link Geometry} shows. A tagged
 * table keeps four bits beside each value, in an array of its own that lookups need not touch.
 *
 * <p>One thread writes at a time, under its owner's lock. An entry that moves is written to its new
 * slot before its old one is reused, so a write that is cut short loses nothing.
 */
public final class Table extends ReadableTable {
  /** No slot holds the value, or none can be freed for it. */
  public static final int ABSENT = -1;

  /** The value was not inserted, because it is here already. */
  public static final int PRESENT = -2;

  private static final int OBJECT_BYTES = 88;
  private static final byte[] NO_TAGS = {};
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  final byte[] packed;
  final byte[] tags;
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
    return sizeInBytes(slotBytes(universe, windows), tagged ? tagBytes(windows) : 0);
  }

  private static long sizeInBytes(int slotBytes, int tagBytes) {
    return OBJECT_BYTES
        + Heap.arrayBytes(slotBytes)
        + (tagBytes > 0 ? Heap.arrayBytes(tagBytes) : 0);
  }

  static int tagBytes(int windows) {
    return windows / 2 + 1;
  }

  public long sizeInBytes() {
    return sizeInBytes(packed.length, tags.length);
  }

  public int count() {
    return count;
  }

  public boolean isTagged() {
    return tags.length > 0;
  }

  /** The slot that holds the value, or {@link #ABSENT}. */
  public int find(long value) {
    int first = firstWindow(value);
    long fingerprint = fingerprint(value, first);
    int second = secondWindow(first, fingerprint);
    long inFirst = slotsWith(first, fingerprint << 2);
    long inSecond = slotsWith(second, fingerprint << 2 | SECOND);
    if ((inFirst | inSecond) == 0) {
      return ABSENT;
    }
    // Which of the four it is would be a coin toss for a branch.
    long useSecond = (inFirst - 1) >> 63;
    return first + ((second - first) & (int) useSecond) + lowest(inFirst | (inSecond & useSecond));
  }

  /**
   * Stores a value that is not here yet. Returns how many entries moved to their other window, or
   * {@link #ABSENT} if there is no room, in which case nothing has changed.
   */
  public int insert(long value, int tag) {
    int first = firstWindow(value);
    long fingerprint = fingerprint(value, first);
    return insert(first, secondWindow(first, fingerprint), fingerprint, tag);
  }

  /** As {@link #insert}, but returns {@link #PRESENT} if the value is here. */
  public int insertIfNew(long value, int tag) {
    int first = firstWindow(value);
    long fingerprint = fingerprint(value, first);
    int second = secondWindow(first, fingerprint);
    return (slotsWith(first, fingerprint << 2) | slotsWith(second, fingerprint << 2 | SECOND)) != 0
        ? PRESENT
        : insert(first, second, fingerprint, tag);
  }

  /** Takes the lowest empty slot of the first window that has one, without a branch on which. */
  private int insert(int first, int second, long fingerprint, int tag) {
    long inFirst = emptySlots(first);
    long inSecond = emptySlots(second);
    if ((inFirst | inSecond) == 0) {
      return PathSearch.insert(this, first, second, fingerprint, tag);
    }
    long useSecond = (inFirst - 1) >> 63;
    int upper = lowest(inFirst | (inSecond & useSecond));
    int window = first + ((second - first) & (int) useSecond);
    beginWrite();
    put(window + upper, fingerprint << 2 | (useSecond & SECOND) | upper, tag);
    endInsert();
    return 0;
  }

  /**
   * {@link #insertIfNew} in the fewest instructions, for an untagged table that {@link #isPaired}.
   * It moves no entry, and may return false, with nothing changed, though there is room.
   */
  public boolean insertQuickly(long hash) {
    int first = direct ? directWindow(hash) : firstWindow(valueOf(hash));
    long fingerprint = direct ? directFingerprint(hash) : fingerprint(valueOf(hash), first);
    int firstBit = first * slotBits;
    int secondBit = secondWindow(first, fingerprint) * slotBits;
    long inFirst = zeroFlags(bitsFrom(firstBit), lowBits) & highBits;
    long inSecond = zeroFlags(bitsFrom(secondBit), lowBits) & highBits;
    if ((inFirst | inSecond) == 0 || matches(firstBit, secondBit, fingerprint << 2) != 0) {
      return false;
    }
    toggle(firstBit, inFirst, secondBit, inSecond, fingerprint, 1);
    return true;
  }

  /** Removes the value, if it is here, from a table as {@link #insertQuickly} takes it. */
  public boolean removeQuickly(long value) {
    int first = firstWindow(value);
    long fingerprint = fingerprint(value, first);
    int firstBit = first * slotBits;
    int secondBit = secondWindow(first, fingerprint) * slotBits;
    long expected = expected(fingerprint << 2, lowBits);
    long inFirst = zeroFlags(bitsFrom(firstBit) ^ expected, lowBits) & highBits;
    long inSecond =
        zeroFlags(bitsFrom(secondBit) ^ (expected + SECOND * lowBits), lowBits) & highBits;
    if ((inFirst | inSecond) == 0) {
      return false;
    }
    toggle(firstBit, inFirst, secondBit, inSecond, fingerprint, -1);
    return true;
  }

  /** Writes an entry into the lowest flagged slot of two paired windows, or takes it out. */
  private void toggle(
      int firstBit, long inFirst, int secondBit, long inSecond, long fingerprint, int change) {
    long useSecond = (inFirst - 1) >> 63;
    int toSlot = Long.numberOfTrailingZeros(inFirst | (inSecond & useSecond)) + 1 - slotBits;
    long entry = fingerprint << 2 | (useSecond & SECOND) | -toSlot >>> 31;
    beginWrite();
    flip(firstBit + ((secondBit - firstBit) & (int) useSecond), entry << toSlot);
    count += change;
    endWrite();
  }

  private void flip(int bit, long bits) {
    WORD.set(packed, bit >>> 3, word(bit >>> 3) ^ bits << (bit & 7));
  }

  public void removeAt(int slot) {
    beginWrite();
    put(slot, 0, 0);
    count--;
    endWrite();
  }

  /**
   * Removes the values whose tags are in a set, in which bit {@code t} stands for tag {@code t}.
   */
  public void removeTagged(int tagSet) {
    for (int from = 0; from <= windows; from += Long.SIZE) {
      // Marking first leaves one hard branch for 64 slots, not one for each value that goes.
      long marked = 0;
      for (int pair = Math.min(tags.length, from / 2 + 32) - 1; pair >= from / 2; pair--) {
        int two = tags[pair];
        marked = marked << 2 | (tagSet >>> (two >>> 4 & 15) & 1) << 1 | (tagSet >>> (two & 15) & 1);
      }
      for (; marked != 0; marked &= marked - 1) {
        int slot = from + Long.numberOfTrailingZeros(marked);
        if (slot <= windows && isOccupied(slot)) {
          removeAt(slot);
        }
      }
    }
  }

  public void clear() {
    beginWrite();
    Arrays.fill(packed, (byte) 0);
    Arrays.fill(tags, (byte) 0);
    count = 0;
    endWrite();
  }

  /** Ends a write that was cut short, which may have left a moving entry in two slots. */
  public void repair() {
    beginWrite();
    int values = 0;
    for (int slot = 0; slot <= windows; slot++) {
      if (isOccupied(slot)) {
        if (find(valueAt(slot)) == slot) {
          values++;
        } else {
          put(slot, 0, 0);
        }
      }
    }
    count = values;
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
    return decode(slot, entryAt(slot));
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
    return new Table(universe(), windows, packed.clone(), tags.clone(), count);
  }

  /** The same values and tags in a table of another size, or null if they do not fit it. */
  public @Nullable Table rebuilt(int newWindows) {
    Table rebuilt = new Table(universe(), newWindows, isTagged());
    for (int slot = 0; slot <= windows; slot++) {
      long entry = entryAt(slot);
      if (entry != 0 && rebuilt.insert(decode(slot, entry), tagAt(slot)) == ABSENT) {
        return null;
      }
    }
    return rebuilt;
  }

  @Override
  void read(ReadableTable[] tables, long[] hashes, long[] firsts, long[] seconds, int count) {
    Table[] own = (Table[]) tables;
    // A bound that C2 can see spares the loop its safepoint nest, and the spills that come with it.
    int bounded = Math.min(count, BlockLookup.BLOCK);
    for (int i = 0; i < bounded; i++) {
      Table table = own[(int) hashes[i] & (own.length - 1)];
      long first = table.word((int) firsts[i]);
      seconds[i] = table.word((int) seconds[i]);
      firsts[i] = first;
    }
  }

  @Override
  long word(int offset) {
    return (long) WORD.get(packed, offset);
  }

  long entryAt(int slot) {
    return bitsFrom(slot * slotBits) & (1L << slotBits) - 1;
  }

  /** Flags a window's empty slots, for {@link #lowest}; zero if there are none. */
  long emptySlots(int window) {
    return slotsEqualTo(window, 0, 0);
  }

  /** 0 if the lowest flag is that of a window's lower slot, and 1 if it is the upper one's. */
  int lowest(long flags) {
    return (int) (~flags >>> (slotBits - 1)) & UPPER;
  }

  /** The tag goes first: an entry without its own could be taken for an expired one. */
  void put(int slot, long entry, int tag) {
    if (isTagged()) {
      setTag(slot, tag);
    }
    int bit = slot * slotBits;
    long mask = ((1L << slotBits) - 1) << (bit & 7);
    WORD.set(packed, bit >>> 3, (word(bit >>> 3) & ~mask) | entry << (bit & 7));
  }

  void beginWrite() {
    VERSION.setOpaque(this, version | 1);
    VarHandle.storeStoreFence();
  }

  void endInsert() {
    count++;
    endWrite();
  }

  private void endWrite() {
    VERSION.setRelease(this, version + 1);
  }

  private long slotsWith(int window, long entry) {
    return slotsEqualTo(window, expected(entry, lowBits), entry | UPPER);
  }

  /** With wide slots, the upper one's flag is the bit above the lower one's. */
  private long slotsEqualTo(int window, long expected, long expectedIfWide) {
    int bit = window * slotBits;
    long flags = zeroFlags(bitsFrom(bit) ^ expected, lowBits) & highBits;
    return isPaired()
        ? flags
        : flags | (zeroFlags(bitsFrom(bit + slotBits) ^ expectedIfWide, 1) & highBits) << 1;
  }
}
