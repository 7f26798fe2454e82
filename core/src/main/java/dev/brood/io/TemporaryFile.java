package dev.brood.io;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The hidden file that a save writes before it renames it.
 *
 * <p>Its writer holds a lock on it, which the system drops when the writer dies. So a temporary
 * file that can be locked is abandoned, and the directory's next writer deletes it. No name is used
 * twice, so where locks are not shared (between some NFS clients) the worst result is a save that
 * fails and leaves the old file.
 */
final class TemporaryFile implements Closeable {
  private static final String PREFIX = ".brood-";
  private static final String SUFFIX = ".tmp";

  /** This process never probes its own files: closing any channel to a file drops its lock. */
  private static final String OWN_PREFIX = PREFIX + UUID.randomUUID() + "-";

  /** Directories with more files are searched once, or saving them all would take n² steps. */
  private static final int CROWDED_FILES = 1000;

  private static final Set<Path> CROWDED = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel channel;
  private boolean renamed;

  private TemporaryFile(Path directory, AtomicFile.Access access) throws IOException {
    path = directory.resolve(OWN_PREFIX + UUID.randomUUID() + SUFFIX);
    if (AtomicFile.cleansUpOnExit) {
      // This acts after all shutdown hooks have ended, so a hook can still save.
      path.toFile().deleteOnExit();
    }
    channel = FileChannel.open(path, Set.of(CREATE_NEW, WRITE), access.attributesFor(path));
  }

  static TemporaryFile create(Path directory, AtomicFile.Access access) throws IOException {
    while (true) {
      TemporaryFile file = new TemporaryFile(directory, access);
      if (file.claim()) {
        return file;
      }
      file.close();
    }
  }

  /** False if another writer took the file for abandoned before it was locked. */
  private boolean claim() {
    try {
      return channel.tryLock() != null && Files.exists(path);
    } catch (OverlappingFileLockException probedFromAnotherClassLoader) {
      return false;
    } catch (IOException noLocksHere) {
      return true;
    }
  }

  void inheritAccess(PosixFileAttributes old) throws IOException {
    try {
      Files.setAttribute(path, "posix:group", old.group());
      Files.setOwner(path, old.owner());
    } catch (FileSystemException notPermitted) {
      // Only root may give a file away; anyone else keeps the new one.
    }
    try {
      Files.setPosixFilePermissions(path, old.permissions());
    } catch (FileSystemException notSupported) {
      // On CIFS and FAT, the mount decides every file's mode.
    }
  }

  void write(AtomicFile.Content content) throws IOException {
    OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
    content.writeTo(out);
    out.flush();
    channel.force(true);
  }

  void renameTo(Path target) throws IOException {
    Files.move(path, target, ATOMIC_MOVE);
    renamed = true;
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } catch (IOException e) {
      // The bytes are either on disk already or not wanted.
    }
    if (!renamed) {
      Files.deleteIfExists(path);
    }
  }

  /** Deletes what killed writers left in the directory, as far as it may. */
  static void deleteAbandoned(Path directory) {
    if (CROWDED.contains(directory)) {
      return;
    }
    int count = 0;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
      for (Path file : files) {
        count++;
        String name = file.getFileName().toString();
        if (name.startsWith(PREFIX) && name.endsWith(SUFFIX) && !name.startsWith(OWN_PREFIX)) {
          deleteIfUnlocked(file);
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      // A directory that cannot be listed can still be written to.
    }
    if (count > CROWDED_FILES) {
      CROWDED.add(directory);
    }
  }

  private static void deleteIfUnlocked(Path file) {
    if (Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      try (FileChannel probe = FileChannel.open(file, READ)) {
        if (probe.tryLock(0, Long.MAX_VALUE, /* shared= */ true) != null) {
          Files.delete(file);
        }
      } catch (IOException | OverlappingFileLockException e) {
        // It is another user's, in use, or gone already.
      }
    }
  }
}
