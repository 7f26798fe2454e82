package dev.brood.cli.dedup;

import dev.brood.cli.shell.Errors;
import dev.brood.cli.shell.Signature;
import dev.brood.io.AtomicFile;
import dev.brood.io.AtomicFile.Access;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The file of {@code --state}, and beside it the state from before the run. */
final class StateFile {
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
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file), 1 << 16)) {
      DedupState state = StateFormat.read(in, mode);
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
            StateFormat.write(state, mode, out);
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

  /** The end of the summary of a run that only repeated the last. */
  String rerunNote() throws IOException {
    return Files.exists(previous())
        ? "; the last run read the same input; to repeat it, copy %s to %s"
            .formatted(previous(), file)
        : "";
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
}
