package dev.brood.bench.measure;

import static dev.brood.bench.measure.Operation.ADD;
import static dev.brood.bench.measure.Operation.TEXT_ADD;

import dev.brood.bench.contender.Entrant;

/**
 * A timed fill of an empty filter, in slices so that contenders can take turns. On one thread the
 * middle tenth of each slice is text, so both kinds of key meet the table at every load, and one
 * filter serves the lookups of both.
 */
final class Fill {
  static final int SLICES = 10;
  private static final int PARTS = 20;
  private static final int TEXT_PARTS = 2;

  final Subject subject;
  private final Case longs;
  private final int chunksPerPart;
  private double longNanos;
  private double textNanos;

  Fill(Entrant entrant, int keys, int threads) {
    if (keys % (SLICES * PARTS * Task.CHUNK) != 0) {
      throw new IllegalArgumentException(keys + " keys do not divide into whole chunks");
    }
    subject = new Subject(entrant.create(keys));
    longs = new Case(entrant, keys, ADD, threads);
    chunksPerPart = keys / (SLICES * PARTS * Task.CHUNK);
  }

  void addSlice() {
    if (longs.threads() > 1) {
      longNanos += add(ADD, PARTS);
      return;
    }
    longNanos += add(ADD, (PARTS - TEXT_PARTS) / 2);
    textNanos += add(TEXT_ADD, TEXT_PARTS);
    longNanos += add(ADD, (PARTS - TEXT_PARTS) / 2);
  }

  void record(Figures figures) {
    figures.addNanos(longs, longNanos / subject.next.get());
    if (textNanos > 0) {
      Case texts = new Case(longs.entrant(), longs.keys(), TEXT_ADD, 1);
      figures.addNanos(texts, textNanos / subject.nextText.get());
    }
  }

  private double add(Operation operation, int parts) {
    int threads = longs.threads();
    return Jmh.repeat(parts * chunksPerPart / threads, threads, () -> Tasks.of(operation, subject));
  }
}
