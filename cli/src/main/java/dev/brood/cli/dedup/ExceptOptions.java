package dev.brood.cli.dedup;

import dev.brood.KeyRules;
import dev.brood.cli.input.FormatOptions;
import dev.brood.cli.input.Input;
import dev.brood.cli.input.records.Blanks;
import dev.brood.cli.shell.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The files whose keys {@code dedup} drops as well. */
final class ExceptOptions {
  @Option(
      names = "--except",
      paramLabel = "FILE",
      description =
          "Also drop the keys of this file, which is read like the input. May be repeated.")
  private List<Path> except = new ArrayList<>();

  @Option(
      names = "--except-lines",
      paramLabel = "FILE",
      description = "The same for a plain list of keys, whatever the input's format.")
  private List<Path> exceptLines = new ArrayList<>();

  private String notes = "";

  List<Path> files() {
    return Stream.concat(except.stream(), exceptLines.stream()).toList();
  }

  boolean hasPlainLists() {
    return !exceptLines.isEmpty();
  }

  /** The keys, held exactly whatever the rate and the window; null if no file was named. */
  @Nullable DigestSet read(
      FormatOptions format, KeyRules rules, InputStream standardInput, LongFunction<Progress> meter)
      throws IOException {
    if (files().isEmpty()) {
      return null;
    }
    DigestSet keys = new DigestSet(new Digester(new SecureRandom().nextLong(), rules));
    for (boolean isList : List.of(false, true)) {
      List<Path> paths = isList ? exceptLines : except;
      if (paths.isEmpty()) {
        continue;
      }
      FormatOptions written = isList ? format.forPlainLines() : format;
      Input input = new Input(List.of(), paths, written, Blanks.KEEP, standardInput);
      try (Progress progress = meter.apply(input.bytes())) {
        notes +=
            input
                .pipeline(rules, progress, keys::hash, keys.selectionSteps())
                .run()
                .notes("skipped");
      } catch (IOException e) {
        String advice =
            written.parts() == 1 ? "; for a plain list of keys, give --except-lines" : "";
        throw new IOException("in the exceptions: " + e.getMessage() + advice, e);
      }
    }
    return keys;
  }

  /** The end of a summary. A record that was skipped here keeps its key in the output. */
  String notes() {
    return notes.isEmpty() ? "" : "; in the exceptions: " + notes.substring("; ".length());
  }
}
