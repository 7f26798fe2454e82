package dev.brood.cli.dedup;

import static dev.brood.cli.shell.Units.formatCount;

import dev.brood.cli.input.Blanks;
import dev.brood.cli.input.FormatOptions;
import dev.brood.cli.input.Input;
import dev.brood.cli.input.Pipeline;
import dev.brood.cli.input.RecordPrinter;
import dev.brood.cli.input.RuleOptions;
import dev.brood.cli.input.Totals;
import dev.brood.cli.shell.Progress;
import dev.brood.cli.shell.Subcommand;
import dev.brood.cli.shell.Units;
import dev.brood.cli.shell.WriterLock;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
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
      "  brood dedup huge.log --rate 1e-6"
    })
public final class DedupCommand extends Subcommand {
  private static final InstantSource CLOCK = InstantSource.system();

  @Parameters(paramLabel = "FILE", description = "Standard input if there is none, or for -.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--rate",
      paramLabel = "RATE",
      converter = Units.Rate.class,
      description = "Use a far smaller filter, which may drop this share of distinct lines.")
  private double rate = Settings.EXACT;

  @Option(
      names = "--keys",
      paramLabel = "COUNT",
      converter = Units.Count.class,
      description = "With --rate: the lines to expect, which makes the filter smaller still.")
  private long expectedLines;

  @Option(
      names = "--window",
      paramLabel = "COUNT|TIME",
      converter = Window.Converter.class,
      description = "Forget a line so many printed lines later (1M), or so long after (10min).")
  private Window window = Window.FOREVER;

  @Option(
      names = "--state",
      paramLabel = "FILE",
      description = "Carry on from this file, and save to it after a run that succeeds.")
  private @Nullable Path statePath;

  @Mixin private FormatOptions format;
  @Mixin private RuleOptions rules;

  @Override
  public Integer call() throws IOException {
    Settings settings = new Settings(rate, window, rules.rules());
    if (expectedLines > 0 && (settings.isExact() || window.lines() > 0)) {
      throw new IllegalArgumentException("--keys needs --rate, and no --window of lines");
    }
    Input input = new Input(List.of(), files, format, Blanks.KEEP, streams().in());
    if (statePath == null) {
      summarize(printNew(input, Memory.create(settings, expectedLines, CLOCK), pipeline -> {}));
    } else {
      input.requireApartFrom(statePath);
      carryOn(input, new StateFile(statePath, settings));
    }
    return 0;
  }

  /** Saves only after every line is written, so that a crash can repeat lines but not lose any. */
  private void carryOn(Input input, StateFile state) throws IOException {
    try (StopSignal signal = new StopSignal()) {
      WriterLock lock = lock(state.file());
      try (lock) {
        Memory memory =
            state.exists()
                ? state.load(CLOCK)
                : Memory.create(state.settings(), expectedLines, CLOCK);
        // Ctrl-C also kills the reader of a pipe, along with the lines that it has yet to handle.
        String summary =
            printNew(input, memory, streams().outIsFinal() ? signal::stops : pipeline -> {});
        signal.drained();
        streams().forceOut();
        state.save(memory);
        summarize(summary);
      }
    }
  }

  /** Returns the summary. */
  private String printNew(Input input, Memory memory, Consumer<Pipeline> beforeRunning)
      throws IOException {
    RecordPrinter printer = new RecordPrinter(streams().out());
    try (Progress progress = readingProgress(input.bytes(), true)) {
      Pipeline pipeline = memory.pipeline(input, rules.rules(), progress, printer);
      beforeRunning.accept(pipeline);
      Totals totals = pipeline.run();
      long dropped = totals.records() - printer.printed();
      return "printed "
          + formatCount(printer.printed())
          + " of "
          + formatCount(totals.records(), "line")
          + " and dropped "
          + formatCount(dropped, "repeat")
          + (rate == Settings.EXACT ? "" : lossNote(printer.printed(), dropped))
          + totals.emptyKeysNote("also printed");
    }
  }

  /** A new line is dropped with a chance of at most the rate, so this bounds the mean loss. */
  private String lossNote(long printed, long dropped) {
    double loss = Math.min((double) dropped, printed * rate / (1 - rate));
    String rounded = new BigDecimal(loss, new MathContext(2)).stripTrailingZeros().toPlainString();
    return "; up to about " + rounded + " distinct lines may have been dropped with them";
  }
}
