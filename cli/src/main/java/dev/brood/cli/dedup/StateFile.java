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
import java.util.Objects;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;

/** The file of {@code --state}, as docs/formats/dedup-state.md specifies it. */
final class StateFile {
  private static final int VERSION = 2;

  private final Path file;
  private final DedupMode mode;
  private final Access access;

  /** Whether this run has saved, so that {@link #previous} holds the state from before it. */
  private boolean hasSaved;

  StateFile(Path file, DedupMode mode, Access access) {
    this.file = file;
    this.mode = mode;
    this.access = access;
  }

  /** The directory from which the state names other files, so that they can move together. */
  Path base() throws IOException {
    return Objects.requireNonNull(Destination.real(file).getParent());
  }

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

  DedupState load(int keyParts) throws IOException {
    Checksum checksum = new CRC32C();
    try (DataInputStream in =
        new DataInputStream(
            new CheckedInputStream(
                new BufferedInputStream(Files.newInputStream(file), 1 << 16), checksum))) {
      int version = readVersion(in);
      KeyRules rules = new KeyRules(in.readBoolean(), in.readBoolean());
      DedupMode saved =
          new DedupMode(in.readDouble(), new DedupWindow(in.readLong(), in.readLong()), rules);
      verify(in, checksum);
      if (!saved.equals(mode)) {
        throw new IOException(
            "it was made with " + saved.asOptions() + "; give the same options, or another file");
      }
      DedupState state = new DedupState(SeenLines.readFrom(in, mode), 0);
      if (version > 1) {
        state.readHistory(in);
      }
      verify(in, checksum);
      if (in.read() >= 0) {
        throw new IOException("the state is damaged: more bytes follow its end");
      }
      state.requireKeys(keyParts);
      return state;
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }

  /**
   * Unless the run only repeated the last, the state before it becomes the {@link #previous} one.
   */
  void save(DedupState state, boolean isRerun) throws IOException {
    try {
      AtomicFile.replace(
          file,
          access,
          out -> {
            write(state, out);
            // Last, so that a full disk leaves the state as it was.
            out.flush();
            if (!hasSaved && !isRerun) {
              keepAsPrevious();
            }
          });
      hasSaved |= !isRerun;
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }

  /** Once a run has printed a new line, the last run's previous state would go back two. */
  void forgetPrevious() throws IOException {
    if (!hasSaved) {
      Files.deleteIfExists(previous());
    }
  }

  boolean hasSaved() {
    return hasSaved;
  }

  /** After a failure, makes going back change nothing. A link would be the same file to cp. */
  void copyToPrevious(Throwable failure) {
    try {
      copyToPrevious();
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
  }

  private void copyToPrevious() throws IOException {
    forgetPrevious();
    if (!hasSaved && exists()) {
      AtomicFile.replace(previous(), Access.OWNER_ONLY, out -> Files.copy(file, out));
    }
  }

  private void keepAsPrevious() throws IOException {
    forgetPrevious();
    if (!exists()) {
      AtomicFile.replace(previous(), access, out -> {});
      return;
    }
    try {
      Files.createLink(previous(), AtomicFile.targetOf(file));
    } catch (FileSystemException | UnsupportedOperationException noHardLinks) {
      copyToPrevious();
    }
  }

  private void write(DedupState state, OutputStream stream) throws IOException {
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
    state.seen.writeTo(out);
    state.writeHistory(out);
    out.writeInt((int) checksum.getValue());
  }

  private static int readVersion(DataInputStream in) throws IOException {
    if (!Signature.DEDUP_STATE.starts(in)) {
      throw new IOException("not a state file of brood dedup");
    }
    int version = in.readUnsignedShort();
    if (version < 1 || version > VERSION) {
      throw new IOException("unknown state version " + version + ": it needs a newer Brood");
    }
    return version;
  }

  private static void verify(DataInputStream in, Checksum checksum) throws IOException {
    int expected = (int) checksum.getValue();
    if (in.readInt() != expected) {
      throw new IOException("the state is damaged: a checksum does not match");
    }
  }
}
