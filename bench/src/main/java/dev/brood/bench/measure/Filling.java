package dev.brood.bench.measure;

import static dev.brood.bench.measure.Operation.ADD;
import static dev.brood.bench.measure.Operation.TEXT_ADD;
import static dev.brood.bench.measure.Task.CHUNK;

import dev.brood.bench.contender.Entrant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * The filling of one filter, in slices so that contenders can take turns. The ways of adding take
 * turns too, a chunk each, so every one of them meets the table at every load. Where text is
 * needed, a tenth of the keys are texts, and one filter serves the lookups of both kinds.
 */
final class Filling {
  static final int SLICES = 10;
  private static final int CHUNKS_PER_TEXT = 10;

  final Subject subject;
  private final Entrant entrant;
  private final int keys;
  private final int threads;
  private final boolean withText;

  /** The timed ways of adding long keys, and then {@code TEXT_ADD}. */
  private final List<Operation> ways;

  private final AtomicLongArray nanos;
  private final AtomicLongArray chunks;

  /** Prepares a fill for these benchmarks, which must agree in their entrant and size. */
  Filling(List<Case> cases, int threads) {
    entrant = cases.get(0).entrant();
    keys = cases.get(0).keys();
    this.threads = threads;
    if (keys % (SLICES * CHUNKS_PER_TEXT * CHUNK) != 0) {
      throw new IllegalArgumentException(keys + " keys do not divide into whole chunks");
    }
    subject = new Subject(entrant.create(keys));
    withText = cases.stream().anyMatch(c -> c.operation().usesText());
    ways = new ArrayList<>(cases.stream().map(Case::operation).filter(Operation::fills).toList());
    ways.remove(TEXT_ADD);
    if (ways.isEmpty()) {
      ways.add(ADD);
    }
    ways.add(TEXT_ADD);
    nanos = new AtomicLongArray(ways.size());
    chunks = new AtomicLongArray(ways.size());
  }

  /** Times the next slice. */
  void addSlice() {
    IntStream.range(0, threads).parallel().forEach(thread -> addShareOfSlice());
  }

  /** Adds every key in the fastest way, with no timing. */
  void addInBulk() {
    int texts = withText ? keys / SLICES / CHUNKS_PER_TEXT : 0;
    long[] longs = new long[keys / SLICES - texts];
    Task addTexts = Tasks.of(TEXT_ADD, subject);
    for (int slice = 0; slice < SLICES; slice++) {
      subject.contender.addInBulk(Keys.consecutive(longs, subject.next.getAndAdd(longs.length)));
      for (int chunk = 0; chunk < texts / CHUNK; chunk++) {
        addTexts.runOnce();
      }
    }
  }

  void record(Figures figures) {
    for (int way = 0; way < ways.size(); way++) {
      if (chunks.get(way) > 0) {
        String name = new Case(entrant, keys, ways.get(way), threads).name();
        figures.addNanos(name, (double) nanos.get(way) / chunks.get(way) / CHUNK / threads);
      }
    }
  }

  private void addShareOfSlice() {
    List<Task> tasks = ways.stream().map(way -> Tasks.of(way, subject)).toList();
    int text = ways.size() - 1;
    int longChunks = 0;
    for (int chunk = 0; chunk < keys / SLICES / CHUNK / threads; chunk++) {
      boolean isText = withText && chunk % CHUNKS_PER_TEXT == CHUNKS_PER_TEXT / 2;
      int way = isText ? text : longChunks++ % text;
      nanos.addAndGet(way, tasks.get(way).timeOnce());
      chunks.incrementAndGet(way);
    }
  }
}
