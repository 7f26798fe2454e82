package dev.brood.io;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/** Replaces a file so that a reader, or a restart after a crash, finds the old or the new whole. */
public final class AtomicFile {
  private static final int MAX_LINKS = 40;

  private AtomicFile() {}

  /** Produces a file's bytes. */
  @FunctionalInterface
  public interface Content {
    /** Writes the bytes, leaving the stream open. */
    void writeTo(OutputStream out) throws IOException;
  }

  /**
   * Writes to a temporary file beside the target, forces it to disk and renames it. A symbolic link
   * is followed, and permissions are kept, as are owner and group where the system allows. On
   * failure the target is as it was.
   */
  public static void replace(Path file, Content content) throws IOException {
    boolean exists = Files.exists(file);
    if (exists && !Files.isRegularFile(file)) {
      throw new FileSystemException(file.toString(), null, "not a regular file");
    }
    Path target = followLinks(file.toAbsolutePath());
    Path directory = Objects.requireNonNull(target.getParent());
    if (!Files.isDirectory(directory)) {
      throw new NoSuchFileException(directory.toString(), null, "no such directory");
    }
    Path temporary = directory.resolve(".brood-" + UUID.randomUUID() + ".tmp");
    try {
      write(temporary, exists && isPosix(target) ? target : temporary, content);
      Files.move(temporary, target, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
    forceDirectory(directory);
  }

  /** Makes the creation, renaming or deletion of a directory's files durable. */
  public static void forceDirectory(Path directory) throws IOException {
    // Only POSIX systems let a directory be opened.
    if (isPosix(directory)) {
      try (FileChannel channel = FileChannel.open(directory, READ)) {
        channel.force(true);
      }
    }
  }

  private static void write(Path file, Path permissionsOf, Content content) throws IOException {
    boolean inherits = !permissionsOf.equals(file);
    // Private until it has the old file's permissions, which the umask would narrow at creation.
    FileAttribute<?>[] attributes =
        inherits
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
            }
            : new FileAttribute<?>[0];
    try (FileChannel channel = FileChannel.open(file, Set.of(CREATE_NEW, WRITE), attributes)) {
      if (inherits) {
        inheritAccess(file, Files.readAttributes(permissionsOf, PosixFileAttributes.class));
      }
      OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
      content.writeTo(out);
      out.flush();
      channel.force(true);
    }
  }

  /** Unlike {@link Path#toRealPath}, this also follows a link whose target is yet to be made. */
  private static Path followLinks(Path file) throws IOException {
    Path target = file;
    for (int links = 0; Files.isSymbolicLink(target); links++) {
      if (links == MAX_LINKS) {
        throw new FileSystemException(file.toString(), null, "too many levels of symbolic links");
      }
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    return target;
  }

  private static void inheritAccess(Path file, PosixFileAttributes old) throws IOException {
    try {
      Files.setAttribute(file, "posix:group", old.group());
      Files.setOwner(file, old.owner());
    } catch (FileSystemException notPermitted) {
      // Only root may give a file away; anyone else keeps the new one.
    }
    Files.setPosixFilePermissions(file, old.permissions());
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
