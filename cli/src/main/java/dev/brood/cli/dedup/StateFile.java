package dev.brood.cli.dedup;

import dev.brood.KeyRules;
import dev.brood.cli.shell.Errors;
import dev.brood.cli.shell.Signature;
import dev.brood.io.AtomicFile;
import dev.brood.io.AtomicFile.Access;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;

/** The file of {@code --state}, as docs/formats/dedup-state.md specifies it. */
record StateFile(Path file, DedupMode mode) {
  private static final int VERSION = 1;

  boolean exists() throws IOException {
    return Signature.hasContent(file);
  }

  /** Where the state before a run is kept, so that the run can be repeated. */
  Path previous() throws IOException {
    Path target = Files.isSymbolicLink(file) ? AtomicFile.targetOf(file) : file;
    return target.resolveSibling(target.getFileName() + ".previous");
  }

  /** Refuses, before any line is printed, a run whose save would overwrite something else. */
  void requireRoomForPrevious() throws IOException {
    Path previous = previous();
    AtomicFile.targetOf(previous);
    if (!Signature.DEDUP_STATE.isSafeToReplace(previous)) {
      throw new IOException(
          previous + " is not a state, but a run would keep one there; choose another --state");
    }
  }

  SeenLines load() throws IOException {
    Checksum checksum = new CRC32C();
    try (DataInputStream in =
        new DataInputStream(
            new CheckedInputStream(
                new BufferedInputStream(Files.newInputStream(file), 1 << 16), checksum))) {
      DedupMode saved = readMode(in);
      verify(in, checksum);
      if (!saved.equals(mode)) {
        throw new IOException(
            "it was made with " + saved.asOptions() + "; give the same options, or another file");
      }
      SeenLines seen = SeenLines.readFrom(in, mode);
      verify(in, checksum);
      if (in.read() >= 0) {
        throw new IOException("the state is damaged: more bytes follow its end");
      }
      return seen;
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }

  /** With {@code keepPrevious}, the state that is replaced becomes the {@link #previous} one. */
  void save(SeenLines seen, Access access, boolean keepPrevious) throws IOException {
    try {
      AtomicFile.replace(
          file,
          access,
          out -> {
            write(seen, out);
            // Last, so that a full disk leaves both files as they were.
            out.flush();
            if (keepPrevious) {
              keepAsPrevious(access);
            }
          });
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }

  private void keepAsPrevious(Access access) throws IOException {
    Path previous = previous();
    Files.deleteIfExists(previous);
    if (!exists()) {
      AtomicFile.replace(previous, access, out -> {});
      return;
    }
    try {
      Files.createLink(previous, AtomicFile.targetOf(file));
    } catch (FileSystemException | UnsupportedOperationException noHardLinks) {
      AtomicFile.replace(previous, Access.OWNER_ONLY, out -> Files.copy(file, out));
    }
  }

  private void write(SeenLines seen, OutputStream stream) throws IOException {
    Checksum checksum = new CRC32C();
    DataOutputStream out = new DataOutputStream(new CheckedOutputStream(stream, checksum));
    out.write(Signature.DEDUP_STATE.bytes());
    out.writeShort(VERSION);
    out.writeBoolean(mode.rules().ignoreCase());
    out.writeBoolean(mode.rules().trim());
    out.writeDouble(mode.rate());
    out.writeLong(mode.window().lines());
    out.writeLong(mode.window().millis());
    out.writeInt((int) checksum.getValue());
    seen.writeTo(out);
    out.writeInt((int) checksum.getValue());
  }

  private static DedupMode readMode(DataInputStream in) throws IOException {
    if (!Signature.DEDUP_STATE.starts(in)) {
      throw new IOException("not a state file of brood dedup");
    }
    int version = in.readUnsignedShort();
    if (version != VERSION) {
      throw new IOException("unknown state version " + version + ": it needs a newer Brood");
    }
    KeyRules rules = new KeyRules(in.readBoolean(), in.readBoolean());
    return new DedupMode(in.readDouble(), new Window(in.readLong(), in.readLong()), rules);
  }

  private static void verify(DataInputStream in, Checksum checksum) throws IOException {
    int expected = (int) checksum.getValue();
    if (in.readInt() != expected) {
      throw new IOException("the state is damaged: a checksum does not match");
    }
  }
}
