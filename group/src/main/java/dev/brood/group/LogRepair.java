package dev.brood.group;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * Clears away what a crash can leave in the last file of Ratis's log, and Ratis cannot go on from.
 *
 * <p>The file is a header and entries, and then zeros. An entry is its length as a varint, a
 * protocol buffer that begins with the term, and a CRC-32C of both.
 */
final class LogRepair {
  static final int HEADER_BYTES = 8;

  private static final String OPEN_FILE = "log_inprogress_";
  private static final int MAX_VARINT_BYTES = 4;
  private static final byte TERM_TAG = 8;

  private LogRepair() {}

  /** Before Ratis starts. The index is -1 if there is no snapshot. */
  static void mend(Path directory, long snapshotIndex) throws IOException {
    for (Path file : MemberDirectory.list(directory, OPEN_FILE + "*[0-9]")) {
      byte[] bytes = Files.readAllBytes(file);
      long nextIndex = Long.parseLong(file.getFileName().toString().substring(OPEN_FILE.length()));
      int end = HEADER_BYTES;
      for (int size; (size = wholeEntryAt(bytes, end)) > 0; end += size) {
        nextIndex++;
      }
      if (IntStream.range(end, bytes.length).anyMatch(at -> wholeEntryAt(bytes, at) > 0)) {
        // The bad entry may have been acknowledged, so Ratis is right to refuse it.
        return;
      }
      if (nextIndex <= snapshotIndex) {
        // The leader's snapshot had just arrived, and the entries after it would leave a gap.
        Files.delete(file);
      } else {
        // An entry that was half written was never synced, so no reply has depended on it.
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
          channel.truncate(end).force(true);
        }
      }
    }
  }

  /** The size of the entry that begins here, or 0 if no whole one does. */
  private static int wholeEntryAt(byte[] bytes, int start) {
    int body = start;
    int length = 0;
    do {
      if (body >= bytes.length || body - start == MAX_VARINT_BYTES) {
        return 0;
      }
      length |= (bytes[body] & 0x7F) << (7 * (body - start));
    } while (bytes[body++] < 0);
    int end = body + length;
    if (length == 0 || end + Integer.BYTES > bytes.length || bytes[body] != TERM_TAG) {
      return 0;
    }
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, start, end - start);
    boolean whole = (int) checksum.getValue() == ByteBuffer.wrap(bytes).getInt(end);
    return whole ? end + Integer.BYTES - start : 0;
  }
}
