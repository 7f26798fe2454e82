package dev.brood.cli.filter;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.brood.cli.shell.Errors;
import dev.brood.cli.shell.Progress;
import dev.brood.io.AtomicFile;
import dev.brood.io.AtomicFile.Access;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;

/**
 * Keeps hashes on disk until their number is known. The file lies beside the filter, since the
 * temporary directory is often memory, and on Unix it has no name, so no crash leaves it behind.
 */
final class HashSpool implements HashSink, Closeable {
  private static final int BUFFER_HASHES = 1 << 15;

  private final Path filterFile;
  private final FileChannel file;
  private final ByteBuffer buffer =
      ByteBuffer.allocateDirect(BUFFER_HASHES * Long.BYTES).order(ByteOrder.nativeOrder());
  private long size;

  HashSpool(Path filterFile) throws IOException {
    this.filterFile = filterFile;
    try {
      Path spool =
          AtomicFile.targetOf(filterFile).resolveSibling(".brood-" + UUID.randomUUID() + ".spool");
      file =
          FileChannel.open(
              spool,
              Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE),
              Access.OWNER_ONLY.attributesFor(spool));
    } catch (IOException e) {
      throw Errors.in(filterFile, e);
    }
  }

  @Override
  public void add(long[] hashes, int count) throws IOException {
    try {
      for (int done = 0; done < count; done += BUFFER_HASHES) {
        int taken = Math.min(BUFFER_HASHES, count - done);
        buffer.clear().limit(taken * Long.BYTES).asLongBuffer().put(hashes, done, taken);
        while (buffer.hasRemaining()) {
          file.write(buffer);
        }
      }
    } catch (IOException e) {
      throw Errors.in(filterFile, e);
    }
    size += count;
  }

  void replay(HashSink sink, Progress progress) throws IOException {
    long[] hashes = new long[BUFFER_HASHES];
    file.position(0);
    for (long done = 0; done < size; done += BUFFER_HASHES) {
      int taken = (int) Math.min(BUFFER_HASHES, size - done);
      buffer.clear().limit(taken * Long.BYTES);
      while (buffer.hasRemaining()) {
        if (file.read(buffer) < 0) {
          throw new EOFException("the temporary file beside " + filterFile + " was cut short");
        }
      }
      buffer.flip().asLongBuffer().get(hashes, 0, taken);
      sink.add(hashes, taken);
      progress.advance(taken);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
