package dev.brood.cli.filter;

import static dev.brood.cli.shell.Units.formatCount;

import dev.brood.MappedCuckooFilter;
import dev.brood.ReadableFilter;
import dev.brood.cli.input.Input;
import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.cli.input.records.RecordCounts;
import dev.brood.cli.input.records.RecordPrinter;
import dev.brood.cli.shell.Errors;
import dev.brood.cli.shell.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code brood check}. */
@Command(
    description = {
      "Print the lines whose key may be in a filter.",
      "Exits with 0 if a line was selected, 1 if none was, and 2 on an error."
    },
    footer = {
      "  brood check words.brood --key cuckoo",
      "  brood check words.brood -v essay-words.txt",
      "  brood check blocked.brood orders.csv --column email"
    })
public final class CheckCommand extends KeyedCommand {
  /**
   * Java itself exits with 1 when it fails, so the launcher asks for another status and maps it.
   */
  private static final int NONE_SELECTED = Integer.getInteger("brood.noneSelectedStatus", 1);

  /** Loading verifies the whole file, and up to here takes no time worth saving. */
  private static final long ALWAYS_LOADED_BYTES = 4 << 20;

  @Option(
      names = {"-v", "--invert-match"},
      description = "Select the lines that are certainly absent, or have no key, instead.")
  private boolean invert;

  @Option(
      names = {"-c", "--count"},
      description = "Print only the number of selected lines.")
  private boolean countOnly;

  private final AtomicLong present = new AtomicLong();
  private final AtomicLong keyless = new AtomicLong();

  @Override
  public Integer call() throws IOException {
    Input input = input();
    streams().requireOutApartFrom(filterFile);
    if (!countOnly) {
      keyFiles().requireApartFromStandardOutput();
    }
    ReadableFilter opened = FilterFiles.open(filterFile);
    ReadableFilter filter =
        opened instanceof MappedCuckooFilter && isWorthLoading(opened.sizeInBytes(), input.bytes())
            ? FilterFiles.load(filterFile)
            : opened;
    requireFitting(filter);
    List<BatchStep> output = countOnly ? List.of() : List.of(new RecordPrinter(streams().out()));
    RecordCounts totals;
    try (Progress progress = readingProgress(input.bytes(), !countOnly)) {
      totals =
          input
              .pipeline(filter.hasher().rules(), progress, batch -> select(filter, batch), output)
              .run();
    }
    long absent = totals.records() - present.get();
    long selected = invert ? absent + keyless.get() : present.get();
    if (countOnly) {
      print(selected + "\n");
    }
    summarize(
        "checked "
            + formatCount(totals.records(), "key")
            + ": "
            + formatCount(present.get())
            + " probably present, "
            + formatCount(absent)
            + " certainly absent"
            + totals.notes(invert ? "also selected" : "skipped"));
    return selected > 0 ? 0 : NONE_SELECTED;
  }

  /** A loaded filter has the faster batch lookup; a mapped one opens at once and needs no heap. */
  private static boolean isWorthLoading(long bytes, long inputBytes) {
    boolean manyKeys = inputBytes == Progress.UNKNOWN || inputBytes > bytes / 4;
    return bytes <= ALWAYS_LOADED_BYTES
        || (manyKeys && bytes < Runtime.getRuntime().maxMemory() / 3);
  }

  private void select(ReadableFilter filter, Batch batch) throws IOException {
    new KeyConversion(filter).accept(batch);
    boolean[] selected = batch.selected();
    try {
      present.addAndGet(filter.mightContainEachHash(batch.hashes(), 0, batch.size(), selected, 0));
    } catch (UncheckedIOException e) {
      throw Errors.in(filterFile, Objects.requireNonNull(e.getCause()));
    }
    if (invert) {
      batch.invertSelection();
      keyless.addAndGet(batch.extras());
    } else {
      batch.dropExtras();
    }
  }
}
