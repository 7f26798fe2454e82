package dev.brood.cli.dedup;

import dev.brood.KeyRules;
import dev.brood.cli.dedup.Destination.Target;
import dev.brood.cli.dedup.OutputFiles.InputKind;
import dev.brood.cli.dedup.OutputFiles.Printed;
import dev.brood.cli.input.Input;
import dev.brood.cli.input.Pipeline;
import dev.brood.cli.input.WholeFile;
import dev.brood.cli.input.log.GrowingLog;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.cli.input.records.ContentSource;
import dev.brood.cli.input.records.RecordPrinter;
import dev.brood.cli.shell.Errors;
import dev.brood.cli.shell.InputFiles;
import dev.brood.cli.shell.Progress;
import dev.brood.cli.shell.Streams;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * Takes the input through a sieve to standard output or to files, and saves the state if there is a
 * file for it. The state is saved only after the lines, so a crash cannot lose any.
 */
final class DedupRun {
  /** The least time between two commits of a run with many outputs. Tests shorten it. */
  private static final long COMMIT_NANOS =
      TimeUnit.SECONDS.toNanos(Long.getLong("brood.commitSeconds", 60));

  private final Input input;
  private final KeyRules rules;
  private final Sieve sieve;
  private final DedupState state;
  private final @Nullable StateFile saved;
  private final Streams streams;
  private final StringBuilder notes = new StringBuilder();

  /** The directory from which the state names logs, or null if the inputs are not growing. */
  private final @Nullable Path logBase;

  /** A checksum of all the input. */
  private long content;

  /** Whether it goes on in a log, whose few new records need have no key. */
  private boolean resumes;

  DedupRun(
      Input input,
      KeyRules rules,
      Sieve sieve,
      DedupState state,
      @Nullable StateFile saved,
      @Nullable Path logBase,
      Streams streams) {
    this.input = input;
    this.rules = rules;
    this.sieve = sieve;
    this.state = state;
    this.saved = saved;
    this.logBase = logBase;
    this.streams = streams;
  }

  void toStandardOutput(Progress progress) throws IOException {
    try (StopSignal signal = new StopSignal()) {
      // Ctrl-C also kills the reader of a pipe, along with the lines that it has yet to handle.
      boolean stops = saved != null && logBase == null && streams.outIsFinal();
      long header = logBase != null && streams.outHasContent() ? state.lastHeader : 0;
      Printed printed =
          print(input.files(), streams.out(), header, progress, stops ? signal : null);
      content = printed.content();
      state.lastHeader = printed.lastHeader();
      signal.drained();
      requireKeys();
      if (saved != null) {
        streams.forceOut();
        save();
      }
    }
  }

  void toFiles(List<Target> targets, OutputFiles outputs, Progress progress) throws IOException {
    try (StopSignal signal = new StopSignal();
        outputs) {
      // What came through a pipe cannot be read again.
      boolean hasStream = input.bytes() == Progress.UNKNOWN;
      boolean stops = saved != null && hasStream;
      InputKind kind =
          logBase != null ? InputKind.LOGS : hasStream ? InputKind.STREAMS : InputKind.FILES;
      if (!stops) {
        outputs.cleanUpOnExit();
      }
      outputs.clean(targets);
      long due = System.nanoTime() + COMMIT_NANOS;
      for (Target target : targets) {
        if (System.nanoTime() - due >= 0 && input.totals().hasKeys()) {
          long start = System.nanoTime();
          outputs.commit(this::save);
          // Saving a large state takes at most a tenth of the run.
          due = start + Math.max(COMMIT_NANOS, 10 * (System.nanoTime() - start));
        }
        List<Path> files = target.inputs().stream().map(WholeFile::file).toList();
        long checksum =
            outputs.write(
                target,
                kind,
                InputFiles.of(files, streams).access(),
                (unread, out, header) ->
                    print(unread, out, header, progress, stops ? signal : null));
        content = 31 * content + checksum;
      }
      signal.drained();
      requireKeys();
      outputs.commit(this::save);
      notes.append(outputs.notes());
    }
  }

  /** The end of a summary. */
  String notes() {
    return notes.toString();
  }

  private Printed print(
      List<WholeFile> files,
      OutputStream out,
      long header,
      Progress progress,
      @Nullable StopSignal signal)
      throws IOException {
    List<ContentSource> sources = new ArrayList<>();
    Map<String, GrowingLog> logs = new LinkedHashMap<>();
    for (WholeFile file : files) {
      if (logBase == null) {
        sources.add(file);
        continue;
      }
      // A link may lead to another file each day, so only its directory is resolved.
      Path directory = file.file().toAbsolutePath().resolveSibling(".").toRealPath();
      Function<Path, String> naming =
          each -> logBase.relativize(directory.resolve(each.getFileName())).toString();
      String name = naming.apply(file.file());
      Predicate<Path> isOutput = sibling -> state.outputs.containsKey(naming.apply(sibling));
      GrowingLog log = new GrowingLog(file.file(), state.logs.get(name), isOutput);
      if (logs.putIfAbsent(name, log) == null) {
        sources.addAll(log.sources());
      }
    }
    Checksum checksum = new CRC32C();
    RecordPrinter printer = new RecordPrinter(out, header);
    long newLines = sieve.newLines();
    List<BatchStep> steps =
        sieve.orderedSteps(printer, saved == null ? () -> {} : saved::forgetPrevious);
    Pipeline pipeline =
        input.pipeline(
            sources, saved == null ? null : checksum, rules, progress, sieve::prepare, steps);
    if (signal != null) {
      signal.stops(pipeline);
    }
    pipeline.runPart();
    logs.forEach(
        (name, log) -> {
          resumes |= state.logs.put(name, log.position()) != null;
          notes.append(log.notes());
          // Not part of the summary, which cron's -q would hide.
          log.gap().ifPresent(gap -> streams.err().println(Errors.oneLine("brood: " + gap)));
        });
    return new Printed(checksum.getValue(), printer.lastHeader(), sieve.newLines() > newLines);
  }

  private void requireKeys() throws IOException {
    if (!resumes) {
      input.totals().requireKeys();
    }
  }

  /**
   * A hasty rerun reads the same input or finds a log unchanged, and must not cost the way back.
   */
  private void save() throws IOException {
    if (saved != null) {
      boolean isIdle = logBase != null && content == 0;
      boolean isRerun = sieve.newLines() == 0 && (isIdle || state.lastInput == content);
      state.lastInput = isIdle ? state.lastInput : content;
      saved.save(state, isRerun);
    }
  }
}
