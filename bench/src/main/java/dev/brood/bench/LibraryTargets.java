package dev.brood.bench;

import static dev.brood.bench.contender.Entrant.BROOD;
import static dev.brood.bench.contender.Entrant.BUCKET;
import static dev.brood.bench.contender.Entrant.CUCKOO16;
import static dev.brood.bench.contender.Entrant.FLOOR;
import static dev.brood.bench.contender.Entrant.GUAVA;
import static dev.brood.bench.contender.Entrant.WINDOW;
import static dev.brood.bench.measure.Operation.ADD;
import static dev.brood.bench.measure.Operation.ADD_ALL;
import static dev.brood.bench.measure.Operation.BATCH_ABSENT;
import static dev.brood.bench.measure.Operation.BATCH_HALF;
import static dev.brood.bench.measure.Operation.BATCH_STORED;
import static dev.brood.bench.measure.Operation.BYTES_CYCLE;
import static dev.brood.bench.measure.Operation.CHURN;
import static dev.brood.bench.measure.Operation.LOOKUP_ABSENT;
import static dev.brood.bench.measure.Operation.LOOKUP_HALF;
import static dev.brood.bench.measure.Operation.LOOKUP_STORED;
import static dev.brood.bench.measure.Operation.TEXT_ABSENT;
import static dev.brood.bench.measure.Operation.TEXT_HALF;
import static dev.brood.bench.measure.Operation.TEXT_STORED;

import dev.brood.bench.contender.Entrant;
import dev.brood.bench.measure.Case;
import dev.brood.bench.measure.Figures;
import dev.brood.bench.measure.Operation;
import dev.brood.bench.report.Page;
import dev.brood.bench.report.Targets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The project's targets for the library, judged by a run's figures. */
record LibraryTargets(Figures figures, int small, int large) {
  static final List<Operation> SINGLE = List.of(LOOKUP_ABSENT, LOOKUP_HALF, LOOKUP_STORED);
  static final String THREE_FIGURES =
      "Three figures are for absent keys / half of each / stored keys, and all must meet the target.";

  private static final List<Operation> BATCH = List.of(BATCH_ABSENT, BATCH_HALF, BATCH_STORED);
  private static final List<Operation> TEXT = List.of(TEXT_ABSENT, TEXT_HALF, TEXT_STORED);
  private static final double SCALING = 1.8;

  void appendTo(Page page) {
    page.heading("Targets");
    page.paragraph("At " + large / 1_000_000 + "M keys and 0.1% unless stated. " + THREE_FIGURES);
    Targets targets = new Targets();
    lookups(targets);
    scaling(targets, "Single lookups", LOOKUP_HALF);
    scaling(targets, "Batch lookups", BATCH_HALF);
    writes(targets);
    space(targets);
    targets.appendTo(page);
  }

  /** The first's times over the second's, operation by operation. */
  static double[] ratios(
      Figures figures,
      int keys,
      Entrant over,
      List<Operation> its,
      Entrant under,
      List<Operation> theirs) {
    return IntStream.range(0, its.size())
        .mapToDouble(
            i ->
                figures.nanos(new Case(over, keys, its.get(i), 1))
                    / figures.nanos(new Case(under, keys, theirs.get(i), 1)))
        .toArray();
  }

  private void lookups(Targets targets) {
    targets.atLeast(
        "Single lookup at least 4 times as fast as Guava's",
        4,
        ratios(figures, large, GUAVA, SINGLE, BROOD, SINGLE));
    targets.atLeast(
        "Single lookup level with `Cuckoo16`'s",
        1,
        ratios(figures, large, CUCKOO16, SINGLE, BROOD, SINGLE));
    targets.atLeast(
        "Lookup of 32-character text at least 3 times as fast as Guava's",
        3,
        ratios(figures, large, GUAVA, TEXT, BROOD, TEXT));
    for (int goal : new int[] {2, 3}) {
      targets.atLeast(
          "Batch lookup at least " + goal + " times as fast as `Cuckoo16`'s lookup",
          goal,
          ratios(figures, large, CUCKOO16, SINGLE, BROOD, BATCH));
    }
    targets.atLeast(
        "At 1M keys, batch lookup at least 3.5 times as fast as `Cuckoo16`'s lookup",
        3.5,
        ratios(figures, small, CUCKOO16, SINGLE, BROOD, BATCH));
    targets.atMost(
        "Batch lookup takes at most 1.3 times two random reads",
        1.3,
        ratios(figures, large, BROOD, BATCH, FLOOR, List.of(BATCH_HALF, BATCH_HALF, BATCH_HALF)));
    for (int keys : List.of(large, small)) {
      String size = keys == small ? "At 1M keys, the" : "The";
      targets.atLeast(
          size + " 16-bit bucket filter's lookup at least 0.8 times as fast as `Cuckoo16`'s",
          0.8,
          ratios(figures, keys, CUCKOO16, SINGLE, BUCKET, SINGLE));
      targets.atMost(
          size + " sliding window's lookup takes at most twice a plain one",
          2,
          ratios(figures, keys, WINDOW, SINGLE, BROOD, SINGLE));
    }
  }

  private void scaling(Targets targets, String what, Operation operation) {
    String target = what + " on two threads at least 1.8 times as fast as on one";
    double gain = nanos(BROOD, operation, 1) / nanos(BROOD, operation, 2);
    double floorGain = nanos(FLOOR, BATCH_HALF, 1) / nanos(FLOOR, BATCH_HALF, 2);
    if (gain < SCALING && floorGain < SCALING) {
      targets.unjudged(target, Page.format("not judged: random reads gain %.2f", floorGain), gain);
    } else {
      targets.atLeast(target, SCALING, gain);
    }
  }

  private void writes(Targets targets) {
    double add = nanos(BROOD, ADD, 1);
    double build = nanos(CUCKOO16, ADD, 1);
    targets.atLeast(
        "Single add at least 1.5 times as fast as Guava's", 1.5, nanos(GUAVA, ADD, 1) / add);
    targets.atLeast("Single add level with `Cuckoo16`'s", 1, build / add);
    for (int goal : new int[] {3, 5}) {
      targets.atLeast(
          "`addAll` on two threads at least " + goal + " times as fast as `Cuckoo16`'s build",
          goal,
          build / nanos(BROOD, ADD_ALL, 2));
    }
  }

  private void space(Targets targets) {
    double[] allocated =
        Stream.of(LOOKUP_HALF, BATCH_HALF, CHURN, BYTES_CYCLE)
            .mapToDouble(operation -> figures.allocation(new Case(BROOD, large, operation, 1)))
            .filter(Double::isFinite)
            .toArray();
    // The smallest object takes 16 bytes, so this is less than one in 3,000 operations.
    targets.atMost(
        "Lookups, adds and removes of long and byte keys allocate nothing (bytes each)",
        0.005,
        Arrays.stream(allocated).max().orElse(Double.NaN));
    targets.atMost("At most 12.75 bits a key", 12.75, figures.bitsPerKey(BROOD, large));
    targets.atMost(
        "A sliding window takes at most 22 bits for each key of the window",
        22,
        figures.bitsPerKey(WINDOW, large));
  }

  private double nanos(Entrant entrant, Operation operation, int threads) {
    return figures.nanos(new Case(entrant, large, operation, threads));
  }
}
