package dev.brood.server.disk;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.brood.io.AtomicFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.security.SecureRandom;

/**
 * A log that is being written. It is extended with zeros ahead of its frames. A full disk thus
 * shows before a change is made, and most syncs have no file size to update.
 */
final class LogFile implements Closeable {
  /** Also the most that is written at once, since the JDK copies it to a native buffer. */
  private static final int BLOCK_BYTES = 64 << 10;

  private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(BLOCK_BYTES);

  final LogHeader header;
  private final FileChannel channel;
  private long length;
  private long allocated;
  private long synced;

  private LogFile(LogHeader header, FileChannel channel, long length) {
    this.header = header;
    this.channel = channel;
    this.length = length;
    allocated = length;
    synced = length;
  }

  static LogFile create(Path file, long generation, long previousLength) throws IOException {
    LogHeader header = new LogHeader(generation, previousLength, new SecureRandom().nextLong());
    AtomicFile.replaceDurably(
        file, AtomicFile.Access.OWNER_ONLY, out -> out.write(header.encode()));
    return new LogFile(header, FileChannel.open(file, WRITE), LogHeader.BYTES);
  }

  /**
   * Continues a log after its last whole frame, which a killed server may not have synced. The
   * header is written again, so that it names the version of the records to come.
   */
  static LogFile resume(Path file, LogHeader header, long length) throws IOException {
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      channel.write(ByteBuffer.wrap(header.encode()), 0);
      channel.truncate(length).force(true);
    }
    return new LogFile(header, FileChannel.open(file, WRITE), length);
  }

  long length() {
    return length;
  }

  long synced() {
    return synced;
  }

  /** The bytes that can be appended without asking the disk for more. */
  long room() {
    return allocated - length;
  }

  /** Adds to the room. If the disk fills, the room keeps what it has gained. */
  void extend(long bytes) throws IOException {
    for (long end = allocated + bytes; allocated < end; ) {
      allocated +=
          channel.write(ZEROS.slice(0, (int) Math.min(BLOCK_BYTES, end - allocated)), allocated);
    }
  }

  /** Appends a frame: records, after room for its head, which this fills in. */
  void append(ByteBuffer frame) throws IOException {
    int size = frame.limit();
    int records = size - LogHeader.FRAME_BYTES;
    frame.putInt(0, records).putLong(LogHeader.SYNCED_AT, synced);
    frame.putInt(LogHeader.CHECKSUM_AT, LogHeader.checksum(frame.slice(size - records, records)));
    frame.putInt(LogHeader.CHECK_AT, header.frameCheck(length, frame, 0));
    for (int done = 0; done < size; ) {
      done += channel.write(frame.slice(done, Math.min(BLOCK_BYTES, size - done)), length + done);
    }
    length += size;
    allocated = Math.max(allocated, length);
  }

  /** The one call that another thread makes. */
  void force() throws IOException {
    channel.force(false);
  }

  void markSynced(long upTo) {
    synced = Math.max(synced, upTo);
  }

  /** Gives back the room ahead of the frames. */
  void trim() throws IOException {
    channel.truncate(length);
    allocated = length;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
