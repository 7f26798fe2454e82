package dev.brood.internal.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * How a container frames its sections; all numbers are little-endian.
 *
 * <pre>
 * container = header, section*, index, footer
 * section   = length (4), ~length (4), payload, CRC-32C of the payload (4)
 * index     = a section that lists length (4) and CRC (4) of each earlier one
 * footer    = number of sections before the index (4), "BEND"
 * </pre>
 *
 * The index comes last so that a writer streams. It exposes sections that were swapped or dropped,
 * and lets a mapped reader find a section without touching the others.
 */
final class Framing {
  static final int MAX_PAYLOAD = 1 << 27;
  static final int PREFIX = 8;
  static final int OVERHEAD = PREFIX + 4;
  static final int INDEX_ENTRY = 8;
  static final int FOOTER = 8;
  static final int END_MARK = 0x444E4542;

  private Framing() {}

  static int checksum(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    ByteBuffer rest = bytes.duplicate();
    if (rest.isDirect()) {
      // If a mapped file is cut short meanwhile, a copy throws, but a checksum in place ends the
      // JVM.
      byte[] piece = new byte[Math.min(rest.remaining(), 8192)];
      while (rest.hasRemaining()) {
        int length = Math.min(rest.remaining(), piece.length);
        rest.get(piece, 0, length);
        crc.update(piece, 0, length);
      }
    } else {
      crc.update(rest);
    }
    return (int) crc.getValue();
  }

  static byte[] pair(int first, int second) {
    return Fields.allocate(8).putInt(first).putInt(second).array();
  }

  static int payloadLength(ByteBuffer prefix, String part) throws IOException {
    int length = prefix.getInt(0);
    if (length != ~prefix.getInt(4) || length < 0 || length > MAX_PAYLOAD) {
      throw Fields.damaged("the length of " + part + " is invalid");
    }
    return length;
  }

  static void verify(ByteBuffer bytes, int checksum, String part) throws IOException {
    if (checksum(bytes) != checksum) {
      throw Fields.damaged("checksum mismatch in " + part);
    }
  }

  static IOException truncated(String part) {
    return new IOException("truncated file: it ends within " + part);
  }
}
