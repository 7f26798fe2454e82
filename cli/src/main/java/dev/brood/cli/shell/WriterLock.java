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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets one process at a time read, change and replace a file. Replacing it would drop a lock on the
 * file itself, so the lock is on a hidden file beside it, which the holder deletes when done. The
 * system releases the lock of a process that dies.
 */
public final class WriterLock implements Closeable {
  /** Keeps these from the garbage collector, which would close their channels. */
  private static final Set<WriterLock> HELD_UNTIL_EXIT = ConcurrentHashMap.newKeySet();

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

  /**
   * Has the JVM delete the hidden file as it exits, so that Ctrl-C and SIGTERM leave none. The lock
   * must then outlast {@link #close}, or the file deleted could be the next writer's.
   */
  void holdUntilExit() {
    HELD_UNTIL_EXIT.add(this);
    lockFile.toFile().deleteOnExit();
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
    if (HELD_UNTIL_EXIT.contains(this)) {
      return;
    }
    try (locked;
        witness) {
      Files.deleteIfExists(lockFile);
    }
  }
}
