package dev.brood.cli.dedup;

import static dev.brood.cli.shell.Units.formatCount;

import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.cli.input.records.RecordCounts;
import dev.brood.cli.input.records.RecordPrinter;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The steps that decide which records of a run are printed, and their counts. */
final class Sieve {
  private final DedupState state;
  private final @Nullable DigestSet exceptions;
  private final boolean printsRepeats;
  private final boolean watchesFragments;
  private final AtomicLong excepted = new AtomicLong();
  private long newLines;

  /** A change to the state's files. */
  interface FileAction {
    void run() throws IOException;
  }

  Sieve(
      DedupState state,
      @Nullable DigestSet exceptions,
      boolean printsRepeats,
      boolean watchesFragments) {
    this.state = state;
    this.exceptions = exceptions;
    this.printsRepeats = printsRepeats;
    this.watchesFragments = watchesFragments;
  }

  /** The concurrent step. Excepted keys are not remembered, as a later run may not except them. */
  void prepare(Batch batch) {
    if (printsRepeats) {
      batch.dropExtras();
    }
    if (exceptions != null) {
      excepted.addAndGet(exceptions.selectHeld(batch));
      batch.removeSelected(printsRepeats);
    }
    state.seen.hash(batch);
  }

  List<BatchStep> orderedSteps(RecordPrinter printer, FileAction beforeFirstNewLine) {
    List<BatchStep> steps = new ArrayList<>(state.seen.selectionSteps());
    steps.add(
        batch -> {
          if (watchesFragments) {
            state.fragments.reselect(batch, state.seen.longsAHash());
          }
          for (int i = 0; newLines == 0 && i < batch.size(); i++) {
            if (batch.selected()[i]) {
              beforeFirstNewLine.run();
              break;
            }
          }
          if (printsRepeats) {
            batch.invertSelection();
          }
          long before = printer.printed();
          printer.accept(batch);
          long printed = printer.printed() - before;
          newLines += printsRepeats ? batch.size() - printed : printed;
        });
    return steps;
  }

  long newLines() {
    return newLines;
  }

  long repeats(RecordCounts read) {
    return read.records() - excepted.get() - newLines;
  }

  /** The start of a run's summary. */
  String summary(RecordCounts read, double rate) {
    long repeats = repeats(read);
    String lines = formatCount(read.records(), "line");
    String dropped =
        formatCount(repeats, "repeat")
            + (exceptions == null ? "" : " and " + formatCount(excepted.get(), "excepted line"));
    return printsRepeats
        ? ("printed " + dropped + " among " + lines)
            + lossNote(rate, repeats, "printed")
            + read.notes("skipped")
        : ("printed " + formatCount(newLines) + " of " + lines + " and dropped " + dropped)
            + lossNote(rate, repeats, "dropped")
            + read.notes("also printed");
  }

  /** A new line passes for a repeat with a chance of at most the rate, which bounds the mean. */
  private String lossNote(double rate, long repeats, String done) {
    if (rate == DedupMode.EXACT) {
      return "";
    }
    double loss = Math.min((double) repeats, newLines * rate / (1 - rate));
    String rounded = new BigDecimal(loss, new MathContext(2)).stripTrailingZeros().toPlainString();
    return "; up to about " + rounded + " distinct lines may have been " + done + " with them";
  }
}
