package dev.brood.cli.shell;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.brood.io.AtomicFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Lets one process at a time read, change and replace a file. Replacing it would drop a lock on the
 * file itself, so the lock is on a hidden file beside it, which the holder deletes when done. The
 * system releases the lock of a process that dies.
 */
public final class WriterLock implements Closeable {
  private final Path lockFile;
  private final FileChannel locked;
  private final FileChannel witness;

  private WriterLock(Path lockFile, FileChannel locked, FileChannel witness) {
    this.lockFile = lockFile;
    this.locked = locked;
    this.witness = witness;
  }

  static WriterLock acquire(Path file, Runnable beforeWaiting) throws IOException {
    Path target = AtomicFile.targetOf(file);
    Path lockFile = target.resolveSibling("." + target.getFileName() + ".lock");
    try {
      for (boolean first = true; ; first = false) {
        FileChannel locked = FileChannel.open(lockFile, CREATE, WRITE);
        if (locked.tryLock() == null) {
          if (first) {
            beforeWaiting.run();
          }
          locked.lock();
        }
        // The last holder may have deleted the file that we waited on. Closing the witness would
        // release the lock, so it stays open.
        FileChannel witness = FileChannel.open(lockFile, CREATE, WRITE);
        if (isLockedByUs(witness)) {
          return new WriterLock(lockFile, locked, witness);
        }
        witness.close();
        locked.close();
      }
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }

  private static boolean isLockedByUs(FileChannel channel) throws IOException {
    try {
      channel.tryLock();
      return false;
    } catch (OverlappingFileLockException e) {
      return true;
    }
  }

  @Override
  public void close() throws IOException {
    try (locked;
        witness) {
      Files.deleteIfExists(lockFile);
    }
  }
}
