package dev.brood.cli.input;

import dev.brood.cli.input.Sources.SourcePlace;
import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.cli.input.records.RecordCounts;
import dev.brood.cli.input.text.BadLineException;
import dev.brood.cli.shell.Errors;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a command's steps over the input on several cores, with the results in input order.
 *
 * <p>Each thread takes its own batch through every step, so the bytes stay in one core's cache.
 * Reading numbers the batches. The concurrent step needs no turn; each ordered step admits batches
 * one at a time by number, so different ordered steps overlap. Bad input is reported in its turn,
 * after all the records before it.
 */
public final class Pipeline {
  /** Past this the ordered steps set the pace. */
  private static final int MAX_THREADS = 4;

  private final Sources sources;
  private final RecordCounts totals;
  private final BatchStep concurrent;
  private final List<BatchStep> ordered;
  private final CompletableFuture<RecordCounts> outcome = new CompletableFuture<>();

  // Guarded by this. The last turn is that of the pipeline's own accounting.
  private final long[] turns;
  private long batchesRead;
  private boolean ended;

  // Touched only in the last turn.
  private int fileNumber;
  private long linesInFile;

  Pipeline(Sources sources, RecordCounts totals, BatchStep concurrent, List<BatchStep> ordered) {
    this.sources = sources;
    this.totals = totals;
    this.concurrent = concurrent;
    this.ordered = ordered;
    turns = new long[ordered.size() + 1];
  }

  /** Reads the whole of a command's input, which must have keys if it has records. */
  public RecordCounts run() throws IOException {
    runPart();
    totals.requireKeys();
    return totals;
  }

  /** Returns when the input has ended or a step has failed, even if a thread waits for input. */
  public void runPart() throws IOException {
    for (int i = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()); i > 0; i--) {
      Thread thread = new Thread(this::work, "brood-input");
      thread.setDaemon(true);
      thread.start();
    }
    try {
      outcome.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      } else if (e.getCause() instanceof Error cause) {
        throw cause;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Acts as if the input ended here: batches under way are finished, and no more are begun. */
  public synchronized void stop() {
    ended = true;
    announce();
  }

  private void work() {
    try {
      Batch batch = new Batch();
      while (process(batch)) {
        batch.clear();
      }
    } catch (Throwable e) {
      outcome.completeExceptionally(e);
      stop();
    }
  }

  private boolean process(Batch batch) throws IOException, InterruptedException {
    IOException badInput = null;
    BatchStep parser = null;
    SourcePlace origin;
    long number;
    synchronized (sources) {
      try {
        if (hasEnded() || (parser = sources.read(batch)) == null) {
          stop();
          return false;
        }
      } catch (IOException e) {
        badInput = e;
      }
      origin = sources.origin();
      number = takeNumber(badInput != null);
    }
    if (number < 0) {
      return false;
    }
    try {
      if (parser != null) {
        parser.accept(batch);
      }
    } catch (IOException e) {
      badInput = e;
    }
    int size = batch.size();
    concurrent.accept(batch);
    for (int step = 0; step < ordered.size(); step++) {
      if (!awaitTurn(step, number)) {
        return false;
      }
      ordered.get(step).accept(batch);
      // Keeping the turn holds back the batches after bad input.
      if (badInput == null) {
        passTurn(step);
      }
    }
    if (!awaitTurn(ordered.size(), number)) {
      return false;
    }
    account(batch, size, origin, badInput);
    passTurn(ordered.size());
    return true;
  }

  private void account(Batch batch, int size, SourcePlace origin, @Nullable IOException badInput)
      throws IOException {
    if (origin.number() != fileNumber) {
      fileNumber = origin.number();
      linesInFile = origin.linesBefore();
    }
    if (badInput instanceof BadLineException e) {
      throw Errors.in(origin.name() + ": line " + (linesInFile + e.line), e);
    } else if (badInput != null) {
      throw Errors.in(origin.name(), badInput);
    }
    linesInFile += batch.lines;
    totals.add(batch, size);
  }

  private synchronized boolean hasEnded() {
    return ended;
  }

  /** Negative once the run has ended. */
  private synchronized long takeNumber(boolean last) {
    long number = ended ? -1 : batchesRead++;
    ended |= last;
    return number;
  }

  private synchronized boolean awaitTurn(int step, long number) throws InterruptedException {
    while (!outcome.isDone() && turns[step] != number) {
      wait();
    }
    return !outcome.isDone();
  }

  private synchronized void passTurn(int step) {
    turns[step]++;
    announce();
  }

  private synchronized void announce() {
    if (ended && turns[ordered.size()] == batchesRead) {
      outcome.complete(totals);
    }
    notifyAll();
  }
}
