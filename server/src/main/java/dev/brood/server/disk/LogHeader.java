package dev.brood.server.disk;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * The start of a log, and the layout of the frames that follow it; docs/formats/server-data.md has
 * both. A frame is one commit. Its head has a check over the log's salt and the frame's offset, so
 * neither a key's name nor a stale block can pass for a frame.
 */
record LogHeader(long generation, long previousLength, long salt) {
  static final int BYTES = FileType.BYTES + 28;
  static final int FRAME_BYTES = 20;
  static final int SYNCED_AT = 4;
  static final int CHECKSUM_AT = 12;
  static final int CHECK_AT = 16;

  static LogHeader read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(BYTES);
      FileType.LOG.require(bytes);
      ByteBuffer fields = ByteBuffer.wrap(bytes).position(FileType.BYTES);
      if (bytes.length < BYTES
          || fields.getInt(BYTES - 4) != checksum(fields.slice(0, BYTES - 4))) {
        throw new IOException("its header is damaged");
      }
      return new LogHeader(fields.getLong(), fields.getLong(), fields.getLong());
    }
  }

  byte[] encode() {
    ByteBuffer out = ByteBuffer.allocate(BYTES).put(FileType.LOG.encode());
    out.putLong(generation).putLong(previousLength).putLong(salt);
    return out.putInt(checksum(out.slice(0, BYTES - 4))).array();
  }

  /** The check of a frame that lies at this offset of the log, and at this index of the buffer. */
  int frameCheck(long offset, ByteBuffer buffer, int index) {
    ByteBuffer checked = ByteBuffer.allocate(2 * Long.BYTES + CHECK_AT);
    return checksum(
        checked.putLong(salt).putLong(offset).put(buffer.slice(index, CHECK_AT)).flip());
  }

  /** Consumes the buffer. */
  static int checksum(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }
}
