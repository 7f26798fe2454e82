package dev.brood.cli.dedup;

import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.RecordPrinter;
import dev.brood.cli.input.records.BatchStep;
import java.io.IOException;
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

  /** Something to do before the first new line is printed. */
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

  long excepted() {
    return excepted.get();
  }
}
