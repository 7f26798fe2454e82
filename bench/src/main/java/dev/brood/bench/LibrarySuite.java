package dev.brood.bench;

import static dev.brood.bench.contender.Entrant.BLOCKED_BLOOM;
import static dev.brood.bench.contender.Entrant.BROOD;
import static dev.brood.bench.contender.Entrant.BUCKET;
import static dev.brood.bench.contender.Entrant.CUCKOO16;
import static dev.brood.bench.contender.Entrant.CUCKOOFILTER4J;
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
import static dev.brood.bench.measure.Operation.REMOVE;
import static dev.brood.bench.measure.Operation.TEXT_ABSENT;
import static dev.brood.bench.measure.Operation.TEXT_ADD;
import static dev.brood.bench.measure.Operation.TEXT_BATCH;
import static dev.brood.bench.measure.Operation.TEXT_HALF;
import static dev.brood.bench.measure.Operation.TEXT_STORED;

import dev.brood.bench.contender.Entrant;
import dev.brood.bench.contender.Neighbours;
import dev.brood.bench.measure.Case;
import dev.brood.bench.measure.Contest;
import dev.brood.bench.measure.Figures;
import dev.brood.bench.measure.Operation;
import dev.brood.bench.report.Output;
import dev.brood.bench.report.Page;
import dev.brood.bench.report.Tables;
import dev.brood.charts.Axis;
import dev.brood.charts.Chart;
import dev.brood.charts.Point;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Brood beside its peers, on a filter that fits the processor's cache and one that does not. */
final class LibrarySuite {
  private static final int SMALL = 1_000_000;
  private static final List<Entrant> FILTERS =
      List.of(BROOD, BUCKET, WINDOW, GUAVA, CUCKOOFILTER4J, CUCKOO16, BLOCKED_BLOOM);

  private final Run run;
  private final int large;
  private final Path apartSamples;

  LibrarySuite(Run run) {
    this.run = run;
    large = run.quick() ? 2_000_000 : 50_000_000;
    apartSamples = run.scratch("apart.tsv");
  }

  List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    for (int keys : List.of(SMALL, large)) {
      for (Operation operation : Operation.values()) {
        oneThread(operation).forEach(who -> cases.add(new Case(who, keys, operation, 1)));
        twoThreads(operation).forEach(who -> cases.add(new Case(who, keys, operation, 2)));
      }
    }
    return run.select(cases);
  }

  /** CuckooFilter4J gets its own JVM, as it would spoil the profile of Guava's hashing code. */
  void measureApart() throws IOException {
    Figures figures = new Figures();
    Contest.run(
        cases().stream().filter(c -> c.entrant() == CUCKOOFILTER4J).toList(),
        run.effort(),
        figures);
    figures.save(apartSamples);
  }

  /** Measures the rest, after {@link #measureApart}. */
  void measureAndReport() throws IOException {
    List<Case> cases = cases();
    Figures figures = Figures.load(apartSamples);
    Neighbours.exercise();
    Contest.run(
        cases.stream().filter(c -> c.entrant() != CUCKOOFILTER4J).toList(), run.effort(), figures);
    figures.save(run.scratch("library" + Output.JDK + ".tsv"));

    Page page = new Page("Library benchmarks", run.command("library"));
    new LibraryTargets(figures, SMALL, large).appendTo(page);
    if (run.names().isEmpty()) {
      String name = "speed-space" + Output.JDK;
      run.output().draw(page, "Lookup time against bits a key", name, speedAgainstSpace(figures));
    }
    new Tables(figures, cases, large).appendTimes(page);
    new Tables(figures, cases, SMALL).appendTimes(page);
    new Tables(figures, cases, large).appendAllocation(page);
    run.output().write("library", page);
  }

  private static List<Entrant> oneThread(Operation operation) {
    return switch (operation) {
      case LOOKUP_ABSENT, LOOKUP_HALF, LOOKUP_STORED, ADD -> FILTERS;
      case TEXT_ABSENT, TEXT_HALF, TEXT_STORED, TEXT_ADD ->
          List.of(BROOD, GUAVA, CUCKOOFILTER4J, CUCKOO16, BLOCKED_BLOOM);
      case BATCH_HALF -> List.of(BROOD, FLOOR);
      case BATCH_ABSENT, BATCH_STORED, TEXT_BATCH, BYTES_CYCLE -> List.of(BROOD);
      case REMOVE, CHURN -> List.of(BROOD, BUCKET, CUCKOOFILTER4J);
      case ADD_ALL -> List.of();
    };
  }

  private static List<Entrant> twoThreads(Operation operation) {
    return switch (operation) {
      case LOOKUP_HALF -> FILTERS;
      case BATCH_HALF -> List.of(BROOD, FLOOR);
      case ADD -> List.of(BROOD, GUAVA);
      case REMOVE, CHURN -> List.of(BROOD, CUCKOOFILTER4J);
      case ADD_ALL -> List.of(BROOD);
      default -> List.of();
    };
  }

  private Chart speedAgainstSpace(Figures figures) {
    String title = "Speed against space: " + large / 1_000_000 + "M keys, half of lookups stored";
    return new Chart(
            title,
            Axis.linear("bits a key (in brackets, the measured false-positive rate)"),
            Axis.log("nanoseconds a lookup (lower is faster)"))
        .scatter(
            "Brood",
            List.of(
                point(figures, BROOD, LOOKUP_HALF, "Brood"),
                point(figures, BROOD, BATCH_HALF, "Brood, batch")))
        .scatter(
            "peers",
            List.of(GUAVA, CUCKOOFILTER4J, CUCKOO16, BLOCKED_BLOOM).stream()
                .map(peer -> point(figures, peer, LOOKUP_HALF, peer.title()))
                .toList());
  }

  private Point point(Figures figures, Entrant entrant, Operation operation, String label) {
    return new Point(
        figures.bitsPerKey(entrant, large),
        figures.nanos(new Case(entrant, large, operation, 1)),
        Page.format("%s (%.2f%%)", label, 100 * figures.rate(entrant, large)));
  }
}
