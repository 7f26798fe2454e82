package dev.brood.cli.dedup;

import dev.brood.cli.input.WholeFile;
import dev.brood.cli.input.text.Compression;
import dev.brood.cli.shell.InputFiles;
import dev.brood.cli.shell.Progress;
import dev.brood.io.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that send the lines to files, and which inputs go to which. */
final class Destination {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to this file, compressed if it ends in .gz, .zst, .xz, .bz2 or .lz4.")
  private @Nullable Path file;

  @Option(
      names = "--output-dir",
      paramLabel = "DIR",
      description = "Write a file for each input, under its name and with its compression.")
  private @Nullable Path directory;

  /** One output file, and the inputs whose lines go there. */
  record Target(Path file, Compression compression, List<WholeFile> inputs) {}

  /** None if the lines go to standard output. No target is a file that the run reads. */
  List<Target> targets(List<WholeFile> inputs, List<Path> otherFiles) throws IOException {
    if (file != null && directory != null) {
      throw new IllegalArgumentException("give --output or --output-dir, not both");
    }
    List<Target> targets = new ArrayList<>();
    if (file != null && !file.equals(InputFiles.STANDARD_INPUT)) {
      targets.add(new Target(file, Compression.named(file), inputs));
    } else if (directory != null) {
      Set<Path> names = new HashSet<>();
      for (WholeFile input : inputs) {
        Path name = input.file().getFileName();
        if (input.bytes() == Progress.UNKNOWN) {
          throw new IllegalArgumentException(
              "--output-dir needs files, but " + input.name() + " is a stream; give -o FILE");
        } else if (!names.add(name)) {
          throw new IllegalArgumentException(
              "two inputs are named "
                  + name
                  + ", and would share an output; give each directory a run and an --output-dir of its own, with one --state");
        }
        targets.add(
            new Target(directory.resolve(name), Compression.of(input.file()), List.of(input)));
      }
      if (Files.exists(directory) && !Files.isDirectory(directory)) {
        throw new IOException(directory + ": not a directory");
      }
      Files.createDirectories(directory);
    }
    if (!targets.isEmpty()) {
      requireApart(
          targets,
          Stream.concat(inputs.stream().map(WholeFile::file), otherFiles.stream()).toList());
    }
    return targets;
  }

  /** The file that writing to a path would change, which need not exist yet. */
  static Path real(Path file) throws IOException {
    Path target = AtomicFile.targetOf(file);
    return target.resolveSibling(".").toRealPath().resolve(target.getFileName());
  }

  private static void requireApart(List<Target> targets, List<Path> read) throws IOException {
    Set<Path> taken = new HashSet<>();
    for (Path file : read) {
      if (Files.isRegularFile(file) || !Files.exists(file)) {
        taken.add(real(file));
      }
    }
    for (Target target : targets) {
      if (!taken.add(real(target.file))) {
        throw new IOException(target.file + " is also an input, and would be overwritten");
      }
    }
  }
}
