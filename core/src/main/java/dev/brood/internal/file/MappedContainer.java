package dev.brood.internal.file;

import dev.brood.internal.Require;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;

/**
 * A container read in place, from a mapped file or a buffer. Opening checks the header, index and
 * footer; a section is checked when it is asked for, so opening costs the same however large the
 * sections are.
 *
 * <p>Checked bytes can still be overwritten, so four <i>seams</i> are watched. A seam is the eight
 * bytes where a section's checksum meets what follows it. The last one, after the index, sums up
 * every section: it is the first to go when a file is truncated, and differs in any other container
 * that reaches it. The others catch a writer that starts from the front without truncating, and has
 * not yet reached the end or never will.
 */
public final class MappedContainer {
  private static final int SEGMENT_SHIFT = 30;
  private static final long SEGMENT_REACH =
      (1L << SEGMENT_SHIFT) + Framing.MAX_PAYLOAD + Framing.OVERHEAD;

  private final Header header;
  private final long size;
  private final ByteBuffer index;
  private final long[] offsets;

  /** The sections that belong to the header, and that callers do not count. */
  private final int skipped;

  private final Seam beforeFirstTable;
  private final Seam afterPlan;
  private final Seam beforeLastTable;
  private final Seam afterIndex;

  /** Segments start 1 GiB apart and overlap by the largest section, so none is ever split. */
  private final ByteBuffer[] segments;

  private interface Ranges {
    ByteBuffer range(long start, int length) throws IOException;
  }

  private record Seam(LongBuffer word, long original) {
    long difference() {
      return word.get(0) ^ original;
    }
  }

  /** Maps a file that holds one container and nothing else. */
  public static MappedContainer map(Path file, Kind kind) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      return map(channel, 0, channel.size(), kind);
    }
  }

  /** Maps the container that fills a range of a file. */
  public static MappedContainer map(Path file, long offset, long length, Kind kind)
      throws IOException {
    Require.atLeast("the offset", offset, 0);
    Require.atLeast("the length", length, 0);
    try (FileChannel channel = FileChannel.open(file)) {
      if (length > channel.size() - offset) {
        throw Framing.truncated("the " + length + " bytes from offset " + offset);
      }
      return map(channel, offset, length, kind);
    }
  }

  private static MappedContainer map(FileChannel channel, long offset, long size, Kind kind)
      throws IOException {
    return new MappedContainer(
        (start, length) -> channel.map(MapMode.READ_ONLY, offset + start, length), size, kind);
  }

  /** Reads the container that fills a buffer from its position to its limit. */
  public static MappedContainer wrap(ByteBuffer buffer, Kind kind) throws IOException {
    ByteBuffer bytes = buffer.slice();
    return new MappedContainer(
        (start, length) -> bytes.slice((int) start, length), bytes.capacity(), kind);
  }

  private MappedContainer(Ranges source, long size, Kind kind) throws IOException {
    this.size = size;
    segments = new ByteBuffer[(int) (size >>> SEGMENT_SHIFT) + 1];
    for (int i = 0; i < segments.length; i++) {
      long from = (long) i << SEGMENT_SHIFT;
      segments[i] = source.range(from, (int) Math.min(SEGMENT_REACH, size - from));
    }
    byte[] first = new byte[(int) Math.min(size, Header.BYTES)];
    segments[0].get(0, first);
    Header start = Header.decode(first);
    // Before the footer is read: a file of another kind may hold more than one container.
    start.require(kind);
    ByteBuffer footer = slice(size - Framing.FOOTER, Framing.FOOTER);
    if (footer.getInt(4) != Framing.END_MARK) {
      throw new IOException("truncated or damaged file: it does not end with the end mark");
    }
    long indexLength = Integer.toUnsignedLong(footer.getInt(0)) * Framing.INDEX_ENTRY;
    long indexOffset = size - Framing.FOOTER - Framing.OVERHEAD - indexLength;
    if (indexLength > Framing.MAX_PAYLOAD || indexOffset < Header.BYTES) {
      throw Fields.damaged("the footer is invalid");
    }
    afterIndex = seamAt(size - Framing.FOOTER);
    // A copy, so that the sections of a file that replaces this one do not pass as its own.
    index = Fields.allocate((int) indexLength);
    index.put(payload(indexOffset, (int) indexLength, "the index"));
    offsets = offsets(index, indexOffset);
    skipped = start.awaitsNotes() ? 1 : 0;
    header = skipped == 0 ? start : start.withNotes(new Fields(section(-1)));
    beforeFirstTable = seamBefore(skipped + 2);
    afterPlan = seamBefore(skipped + 1);
    beforeLastTable = seamBefore(offsets.length - 2);
  }

  public Header header() {
    return header;
  }

  public long sizeInBytes() {
    return size;
  }

  public int sections() {
    return offsets.length - skipped;
  }

  /** A section's verified payload, in place. */
  public ByteBuffer section(int counted) throws IOException {
    int number = skipped + counted;
    if (number >= offsets.length) {
      throw Fields.damaged("section " + number + " is missing");
    }
    int length = index.getInt(number * Framing.INDEX_ENTRY);
    int listed = index.getInt(number * Framing.INDEX_ENTRY + 4);
    ByteBuffer payload = payload(offsets[number], length, "section " + number);
    if (storedChecksum(offsets[number], length) != listed) {
      throw Fields.damaged("section " + number + " differs from its index");
    }
    return payload;
  }

  /**
   * Whether the bytes read so far were still this container's. Two seams catch all but a file that
   * is shorter, written without truncation, and either tiny or nearly the same as this one. Those
   * take the {@code thorough} check, which makes a single lookup out of cache a third slower.
   */
  public boolean isUnchanged(boolean thorough) {
    // Keeps these reads after the caller's own, and inside the caller's loop.
    VarHandle.acquireFence();
    return (beforeFirstTable.difference() | afterIndex.difference()) == 0
        && (!thorough || (afterPlan.difference() | beforeLastTable.difference()) == 0);
  }

  private Seam seamBefore(int section) {
    return section >= 0 && section < offsets.length ? seamAt(offsets[section]) : afterIndex;
  }

  private Seam seamAt(long offset) {
    LongBuffer word = slice(offset - Integer.BYTES, Long.BYTES).asLongBuffer();
    return new Seam(word, word.get(0));
  }

  private static long[] offsets(ByteBuffer index, long end) throws IOException {
    long[] offsets = new long[index.capacity() / Framing.INDEX_ENTRY];
    long offset = Header.BYTES;
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] = offset;
      offset += Framing.OVERHEAD + Integer.toUnsignedLong(index.getInt(i * Framing.INDEX_ENTRY));
    }
    if (offset != end) {
      throw Fields.damaged("its length differs from its index");
    }
    return offsets;
  }

  private ByteBuffer payload(long offset, int length, String part) throws IOException {
    if (Framing.payloadLength(slice(offset, Framing.PREFIX)) != length || length < 0) {
      throw Framing.badLength(part);
    }
    ByteBuffer payload = slice(offset + Framing.PREFIX, length);
    if (Framing.checksum(payload) != storedChecksum(offset, length)) {
      throw Framing.badChecksum(part);
    }
    return payload;
  }

  private int storedChecksum(long offset, int length) {
    return slice(offset + Framing.PREFIX + length, 4).getInt();
  }

  private ByteBuffer slice(long offset, int length) {
    return segments[(int) (offset >>> SEGMENT_SHIFT)]
        .slice((int) (offset & ((1 << SEGMENT_SHIFT) - 1)), length)
        .order(ByteOrder.LITTLE_ENDIAN);
  }
}
