package dev.brood.cli.dedup;

import dev.brood.cli.dedup.Destination.Target;
import dev.brood.cli.input.FormatOptions;
import dev.brood.cli.input.Input;
import dev.brood.cli.input.RuleOptions;
import dev.brood.cli.input.WholeFile;
import dev.brood.cli.input.log.GrowingLog;
import dev.brood.cli.input.records.Blanks;
import dev.brood.cli.shell.InputFiles;
import dev.brood.cli.shell.Progress;
import dev.brood.cli.shell.Subcommand;
import dev.brood.cli.shell.Units;
import dev.brood.cli.shell.WriterLock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code brood dedup}. */
@Command(
    description = "Print each line the first time that it appears.",
    footer = {
      "  brood dedup urls.txt",
      "  tail -f app.log | brood dedup --window 10min",
      "  brood dedup today.jsonl.gz --field event.id --state seen.state",
      "  brood dedup users.csv --column email --repeats",
      "  brood dedup shards/*.jsonl.zst --field text --output-dir clean --state seen.state",
      "  brood dedup app.log --growing --state seen.state -o clean.log",
      "  brood dedup new.txt --except old.txt",
      "  brood dedup huge.log --rate 1e-6"
    })
public final class DedupCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "Standard input if there is none, or for -.")
  private List<Path> files = new ArrayList<>();

  @Mixin private Destination destination;

  @Option(
      names = "--repeats",
      description = "Print the lines that would be dropped instead, and save no state.")
  private boolean printsRepeats;

  @Option(names = "--rows", description = "Compare whole rows of a table, which may span lines.")
  private boolean comparesRows;

  @Mixin private ExceptOptions except;

  @Option(
      names = "--rate",
      paramLabel = "RATE",
      converter = Units.Rate.class,
      description = "Use a far smaller filter, which may drop this share of distinct lines.")
  private double rate = DedupMode.EXACT;

  @Option(
      names = "--keys",
      paramLabel = "COUNT",
      converter = Units.Count.class,
      description = "With --rate: the lines to expect, which makes the filter smaller still.")
  private long expectedLines;

  @Option(
      names = "--window",
      paramLabel = "COUNT|TIME",
      converter = WindowLength.Converter.class,
      description = "Forget a line so many printed lines later (1M), or so long after (10min).")
  private WindowLength window = WindowLength.FOREVER;

  @Option(
      names = "--state",
      paramLabel = "FILE",
      description =
          "Carry on from this file, and save to it after a run that succeeds. The state before the"
              + " run stays in FILE.previous.")
  private @Nullable Path statePath;

  @Option(
      names = "--growing",
      description =
          "With --state: the files are logs. Read only what is new, through rotation, and leave an unfinished line for the next run.")
  private boolean growing;

  @Mixin private FormatOptions format;
  @Mixin private RuleOptions rules;

  @Override
  public Integer call() throws IOException {
    DedupMode mode = new DedupMode(rate, window, rules.rules());
    if (comparesRows) {
      format.compareRows();
    }
    if (!except.files().isEmpty()) {
      format.matchOtherSources();
    }
    Input input = new Input(List.of(), files, format, Blanks.KEEP, streams().in());
    List<Path> read = new ArrayList<>(input.files().stream().map(WholeFile::file).toList());
    read.addAll(except.files());
    validate(mode, input, read);
    InputFiles sources = InputFiles.of(read, streams());
    sources.requireApartFromStandardOutput();
    if (statePath == null) {
      run(input, mode, targets(input, sources, read), null);
      return 0;
    }
    StateFile state = new StateFile(statePath, mode, InputFiles.of(files, streams()).access());
    sources.requireApartFrom(statePath);
    streams().requireOutApartFrom(statePath);
    streams().requireOutApartFrom(state.previous());
    read.addAll(List.of(statePath, state.previous()));
    List<Target> targets = targets(input, sources, read);
    WriterLock lock = printsRepeats ? null : lock(statePath);
    try (lock) {
      state.requireRoomForPrevious();
      run(input, mode, targets, state);
    }
    return 0;
  }

  private void validate(DedupMode mode, Input input, List<Path> read) {
    String problem = null;
    if (expectedLines > 0 && (mode.isExact() || window.lines() > 0)) {
      problem = "--keys needs --rate, and no --window of lines";
    } else if (growing && (statePath == null || input.bytes() == Progress.UNKNOWN)) {
      problem = "--growing needs --state, and files rather than a stream";
    } else if (growing && !format.endsLinesWithOneByte()) {
      problem = "--growing cannot follow a log in this encoding";
    } else if (read.lastIndexOf(InputFiles.STANDARD_INPUT) >= input.files().size()
        && Collections.frequency(read, InputFiles.STANDARD_INPUT) > 1) {
      problem = "standard input cannot hold both the lines and the exceptions";
    } else if (except.hasPlainLists() && (format.parts() > 1 || comparesRows)) {
      problem = "--except-lines has keys of one part; give --except, with a file like the input";
    }
    if (problem != null) {
      throw new IllegalArgumentException(problem);
    } else if (growing) {
      GrowingLog.requireNoneRotated(files);
    }
  }

  private List<Target> targets(Input input, InputFiles sources, List<Path> read)
      throws IOException {
    List<Target> targets = destination.targets(input.files(), read);
    if (targets.size() == 1) {
      // This also knows the file behind standard input.
      sources.requireApartFrom(targets.get(0).file());
    }
    return targets;
  }

  private void run(Input input, DedupMode mode, List<Target> targets, @Nullable StateFile file)
      throws IOException {
    boolean carriesOn = file != null && file.exists();
    int keyParts = comparesRows ? DedupState.WHOLE_ROWS : Math.max(1, format.parts());
    DedupState state =
        file != null && carriesOn
            ? file.load(keyParts)
            : new DedupState(SeenLines.create(mode, expectedLines), keyParts);
    format.headers().keepIn(state.headers);
    StateFile saved = printsRepeats ? null : file;
    Path base = file == null ? Path.of("").toAbsolutePath() : file.base();
    if (saved != null) {
      OutputFiles.recover(state.outputs, base);
    }
    DigestSet exceptions =
        except.read(format, mode.rules(), streams().in(), bytes -> readingProgress(bytes, false));
    Sieve sieve = new Sieve(state, exceptions, printsRepeats, file != null);
    DedupRun run =
        new DedupRun(input, mode.rules(), sieve, state, saved, growing ? base : null, streams());
    OutputFiles outputs =
        targets.isEmpty()
            ? null
            : new OutputFiles(saved == null ? new HashMap<>() : state.outputs, base);
    // What a log once held may be nowhere else by now, so not even a new state replaces it.
    if (outputs != null && (carriesOn || growing)) {
      outputs.requireKnown(targets);
    }
    try (Progress progress =
        readingProgress(growing ? Progress.UNKNOWN : input.bytes(), outputs == null)) {
      if (outputs == null) {
        run.toStandardOutput(progress);
      } else {
        run.toFiles(targets, outputs, progress);
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      if (saved != null) {
        saved.copyToPrevious(e);
      }
      throw e;
    }
    boolean isHasty =
        saved != null && !saved.hasSaved() && outputs == null && sieve.repeats(input.totals()) > 0;
    summarize(
        sieve.summary(input.totals(), rate)
            + except.notes()
            + run.notes()
            + (saved != null && isHasty ? saved.rerunNote() : ""));
  }
}
