package dev.brood.cli.shell;

import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;

import dev.brood.io.AtomicFile.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The regular files that a command reads, which its output must neither overwrite nor expose. */
public final class InputFiles {
  /** The name that stands for standard input, or as an output for standard output. */
  public static final Path STANDARD_INPUT = Path.of("-");

  private final List<Path> files = new ArrayList<>();
  private final Streams streams;

  /** Takes file arguments as typed: {@code -}, or none at all, means standard input. */
  public static InputFiles of(List<Path> arguments, Streams streams) {
    return new InputFiles(arguments.isEmpty() ? List.of(STANDARD_INPUT) : arguments, streams);
  }

  /** No files, as when all keys are given as options. */
  public static InputFiles none(Streams streams) {
    return new InputFiles(List.of(), streams);
  }

  private InputFiles(List<Path> arguments, Streams streams) {
    this.streams = streams;
    for (Path argument : arguments) {
      if (argument.equals(STANDARD_INPUT)) {
        streams.inFile().ifPresent(files::add);
      } else if (Files.isRegularFile(argument)) {
        files.add(argument);
      }
    }
  }

  /** Refuses to let a command replace one of these files. */
  public void requireApartFrom(Path output) throws IOException {
    for (Path file : files) {
      if (Streams.isSameFile(file, output)) {
        throw new IOException(output + " is also an input, and would be overwritten");
      }
    }
  }

  /** Refuses to let a command print into one of these files, which it would read without end. */
  public void requireApartFromStandardOutput() throws IOException {
    for (Path file : files) {
      streams.requireOutApartFrom(file);
    }
  }

  /** The access for a new file that is made from these: private, unless anyone may read them. */
  public Access access() throws IOException {
    for (Path file : files) {
      PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
      if (view != null
          && !view.readAttributes().permissions().containsAll(Set.of(GROUP_READ, OTHERS_READ))) {
        return Access.OWNER_ONLY;
      }
    }
    return Access.DEFAULT;
  }
}
