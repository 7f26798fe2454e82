package dev.brood.internal.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;

/**
 * A container mapped into memory. Opening checks the header, index and footer; a section is checked
 * when it is asked for, so opening costs the same however large the sections are.
 */
public final class MappedContainer {
  private static final int SEGMENT_SHIFT = 30;

  private final Header header;
  private final long size;
  private final ByteBuffer index;
  private final long[] offsets;

  /** Segments start 1 GiB apart and overlap by the largest section, so none is ever split. */
  private final ByteBuffer[] segments;

  /** Refuses another kind first: its file may hold more than one container. */
  public MappedContainer(Path file, Kind kind) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      header = Header.decode(Channels.newInputStream(channel).readNBytes(Header.BYTES));
      header.require(kind);
      size = channel.size();
      segments = new ByteBuffer[(int) (size >>> SEGMENT_SHIFT) + 1];
      for (int i = 0; i < segments.length; i++) {
        long start = (long) i << SEGMENT_SHIFT;
        long reach = (1L << SEGMENT_SHIFT) + Framing.MAX_PAYLOAD + Framing.OVERHEAD;
        segments[i] = channel.map(MapMode.READ_ONLY, start, Math.min(reach, size - start));
      }
    }
    ByteBuffer footer = slice(size - Framing.FOOTER, Framing.FOOTER);
    if (footer.getInt(4) != Framing.END_MARK) {
      throw new IOException("truncated or damaged file: it does not end with the end mark");
    }
    long indexLength = Integer.toUnsignedLong(footer.getInt(0)) * Framing.INDEX_ENTRY;
    long indexOffset = size - Framing.FOOTER - Framing.OVERHEAD - indexLength;
    if (indexLength > Framing.MAX_PAYLOAD || indexOffset < Header.BYTES) {
      throw Fields.damaged("the footer is invalid");
    }
    index = payload(indexOffset, (int) indexLength, "the index");
    offsets = offsets(index, indexOffset);
  }

  public Header header() {
    return header;
  }

  public long sizeInBytes() {
    return size;
  }

  public int sections() {
    return offsets.length;
  }

  /** A section's verified payload, in place. */
  public ByteBuffer section(int number) throws IOException {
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
    if (Framing.payloadLength(slice(offset, Framing.PREFIX), part) != length) {
      throw Fields.damaged("the length of " + part + " is invalid");
    }
    ByteBuffer payload = slice(offset + Framing.PREFIX, length);
    Framing.verify(payload, storedChecksum(offset, length), part);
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
