package dev.brood.server.fuzz;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Makes the checksums of altered files right again, following the documented formats. */
final class Checksums {
  private Checksums() {}

  /**
   * Keeps the sections that fit, takes the last for the index, and writes index and footer anew.
   */
  static byte[] repairFilterFile(byte[] input) {
    if (input.length < 32) {
      return input;
    }
    ByteBuffer file = ByteBuffer.wrap(Arrays.copyOf(input, 2 * input.length + 32));
    ByteBuffer index = ByteBuffer.allocate(input.length).order(ByteOrder.LITTLE_ENDIAN);
    file.order(ByteOrder.LITTLE_ENDIAN).putInt(28, crc(file.slice(0, 28)));
    int at = 32;
    while (true) {
      int length = file.getInt(at);
      if (length < 0 || at + 12L + length + 8 >= input.length) {
        break;
      }
      int crc = crc(file.slice(at + 8, length));
      file.putInt(at + 4, ~length).putInt(at + 8 + length, crc);
      index.putInt(length).putInt(crc);
      at += 12 + length;
    }
    int length = index.flip().limit();
    file.position(at).putInt(length).putInt(~length).put(index.duplicate()).putInt(crc(index));
    file.putInt(length / 8).putInt(0x444E4542);
    return Arrays.copyOf(file.array(), file.position());
  }

  static byte[] repairLog(byte[] input) {
    if (input.length < 40) {
      return input;
    }
    ByteBuffer log = ByteBuffer.wrap(input.clone());
    log.putInt(36, crc(log.slice(0, 36)));
    for (int at = 40; at + 20 <= input.length; ) {
      int length = log.getInt(at);
      boolean fits = length >= 0 && at + 20L + length <= input.length;
      if (fits) {
        log.putInt(at + 12, crc(log.slice(at + 20, length)));
      }
      ByteBuffer checked = ByteBuffer.allocate(32).putLong(log.getLong(28)).putLong(at);
      log.putInt(at + 16, crc(checked.put(log.slice(at, 16)).flip()));
      at = fits ? at + 20 + length : input.length;
    }
    return log.array();
  }

  static byte[] repairSnapshot(byte[] input) {
    ByteBuffer file = ByteBuffer.wrap(input.clone());
    int end = input.length - 4;
    return end < 0 ? input : file.putInt(end, crc(file.slice(0, end))).array();
  }

  private static int crc(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }
}
