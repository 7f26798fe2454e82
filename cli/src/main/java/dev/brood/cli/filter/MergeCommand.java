package dev.brood.cli.filter;

import dev.brood.CuckooFilter;
import dev.brood.cli.shell.Progress;
import dev.brood.cli.shell.Subcommand;
import dev.brood.cli.shell.Units;
import dev.brood.cli.shell.WriterLock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code brood merge}. */
@Command(
    description = "Join filters that were built as parts into one.",
    footer = {
      "  brood build east.txt --parts 2 --seed 7 -o east.brood",
      "  brood build west.txt --parts 2 --seed 7 -o west.brood",
      "  brood merge east.brood west.brood -o all.brood"
    })
public final class MergeCommand extends Subcommand {
  @Parameters(paramLabel = "FILTER", arity = "1..*", description = "The parts.")
  private List<Path> parts = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT",
      description = "The filter file to write. It may be one of the parts.")
  @SuppressWarnings("NullAway.Init")
  private Path output;

  @Option(
      names = "--rate",
      paramLabel = "RATE",
      converter = Units.Rate.class,
      description = "Accept a result up to this rate, if it would pass that of the parts.")
  private @Nullable Double acceptedRate;

  @Override
  public Integer call() throws IOException {
    WriterLock lock = lock(output);
    try (lock) {
      String saved = FilterFiles.save(mergeParts(), output);
      summarize("merged " + Units.formatCount(parts.size(), "filter") + "; " + saved);
    }
    return 0;
  }

  private CuckooFilter mergeParts() throws IOException {
    try (Progress progress = progress("merging", parts.size() - 1)) {
      CuckooFilter whole = load(parts.get(0));
      for (Path part : parts.subList(1, parts.size())) {
        merge(whole, part);
        progress.advance(1);
      }
      return whole;
    }
  }

  private void merge(CuckooFilter whole, Path part) throws IOException {
    try {
      if (acceptedRate == null) {
        whole.merge(load(part));
      } else {
        whole.merge(load(part), acceptedRate);
      }
    } catch (IllegalArgumentException e) {
      // What follows the semicolon is advice for the library's callers.
      String cause = String.valueOf(e.getMessage()).replaceFirst(";.*", "");
      throw new IllegalArgumentException(
          "%s: %s; build each part with --parts %d and the same --seed, --rate and --keys%s"
              .formatted(
                  part,
                  cause,
                  parts.size(),
                  cause.startsWith("cannot") ? "" : ", or accept a higher rate with --rate"),
          e);
    }
  }

  private static CuckooFilter load(Path part) throws IOException {
    if (FilterFiles.load(part) instanceof CuckooFilter cuckoo) {
      return cuckoo;
    }
    throw new IOException(part + ": only filters of the default layout can be merged");
  }
}
