package dev.brood.bench;

import static dev.brood.bench.contender.Entrant.BROOD;
import static dev.brood.bench.contender.Entrant.GROWN;
import static dev.brood.bench.contender.Entrant.GUAVA;
import static dev.brood.bench.contender.Entrant.NO_ESTIMATE;
import static dev.brood.bench.measure.Operation.ADD;
import static dev.brood.bench.measure.Operation.BATCH_HALF;
import static dev.brood.bench.measure.Operation.LOOKUP_ABSENT;
import static dev.brood.bench.measure.Operation.LOOKUP_HALF;
import static dev.brood.bench.measure.Operation.LOOKUP_STORED;

import dev.brood.CuckooFilter;
import dev.brood.bench.contender.Contender;
import dev.brood.bench.contender.Entrant;
import dev.brood.bench.contender.Neighbours;
import dev.brood.bench.measure.Bulk;
import dev.brood.bench.measure.Case;
import dev.brood.bench.measure.Contest;
import dev.brood.bench.measure.Figures;
import dev.brood.bench.measure.Operation;
import dev.brood.bench.report.Page;
import dev.brood.bench.report.Tables;
import dev.brood.charts.Axis;
import dev.brood.charts.Chart;
import dev.brood.charts.Point;
import java.io.IOException;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What growing costs: in time beside filters made for their size, and in space and rate. */
final class GrowthSuite {
  private static final int STEPS_PER_DECADE = 20;

  private final Selection run;
  private final int keys;
  private final int lastPowerOfTen;
  private final Figures figures = new Figures();

  private record GrowthPoint(long keys, double bits, double rate, double expectedRate) {}

  GrowthSuite(Selection run) {
    this.run = run;
    keys = run.quick() ? 1_000_000 : 10_000_000;
    lastPowerOfTen = run.quick() ? 6 : 8;
  }

  void measureAndReport() throws IOException {
    List<Case> cases = new ArrayList<>(List.of(new Case(GUAVA, keys, ADD)));
    for (Entrant entrant : List.of(BROOD, NO_ESTIMATE, GROWN)) {
      for (Operation operation :
          List.of(LOOKUP_ABSENT, LOOKUP_HALF, LOOKUP_STORED, BATCH_HALF, ADD)) {
        cases.add(new Case(entrant, keys, operation));
      }
    }
    Neighbours.exercise();
    Contest.run(cases, run.effort(), figures);
    List<GrowthPoint> steps = grow();

    Page page = new Page("Growth", run.command("growth"));
    page.heading("Space and rate with no estimate");
    page.paragraph(summary(steps));
    draw(page, steps);
    new Tables(figures, cases, keys).appendTimes(page);
    run.output().write("growth", page);
  }

  private List<GrowthPoint> grow() {
    System.err.println("growing to 10^" + lastPowerOfTen + " keys");
    CuckooFilter filter = CuckooFilter.builder().falsePositiveRate(Contender.RATE).build();
    List<GrowthPoint> steps = new ArrayList<>();
    for (int step = 4 * STEPS_PER_DECADE; step <= lastPowerOfTen * STEPS_PER_DECADE; step++) {
      long size = Math.round(Math.pow(10, (double) step / STEPS_PER_DECADE));
      Bulk.fillTo(filter, size);
      double rate = Bulk.lookUp(filter, 0, run.effort().probes() / 2).shareOfYes();
      double bits = 8.0 * filter.sizeInBytes() / size;
      steps.add(new GrowthPoint(size, bits, rate, filter.expectedFalsePositiveRate()));
    }
    return steps;
  }

  private String summary(List<GrowthPoint> steps) {
    DoubleSummaryStatistics bits =
        steps.stream().mapToDouble(GrowthPoint::bits).summaryStatistics();
    double worstRate = steps.stream().mapToDouble(GrowthPoint::rate).max().orElseThrow();
    return Page.format(
        "A filter with a rate of 0.1%% and no estimate was measured at %d sizes from 10^4 to 10^%d"
            + " keys.\nIt took %.1f bits a key on average, and %.1f at most. Its highest measured"
            + " rate was %s.",
        steps.size(), lastPowerOfTen, bits.getAverage(), bits.getMax(), Page.percent(worstRate));
  }

  private void draw(Page page, List<GrowthPoint> steps) throws IOException {
    Axis size = Axis.log("keys");
    Chart bits =
        new Chart(
                "Space while growing with no estimate, at 0.1%",
                size, Axis.linear("bits a key").fromZero())
            .line("growing", points(steps, GrowthPoint::bits))
            .dashed("made for that size", points(steps, GrowthSuite::bitsIfMadeFor));
    run.output().draw(page, "Bits a key against size", "growth-bits", bits.toSvg());
    Chart rate =
        new Chart(
                "False-positive rate while growing with no estimate",
                size,
                Axis.linear("rate").fromZero().percent())
            .line("expected", points(steps, GrowthPoint::expectedRate))
            .scatter("measured", points(steps, GrowthPoint::rate))
            .dashed("asked for", points(steps, step -> Contender.RATE));
    run.output().draw(page, "Measured rate against size", "growth-rate", rate.toSvg());
  }

  private static double bitsIfMadeFor(GrowthPoint step) {
    CuckooFilter.Builder builder = CuckooFilter.builder().falsePositiveRate(Contender.RATE);
    return 8.0 * builder.expectedKeys(step.keys()).sizeInBytes() / step.keys();
  }

  private static List<Point> points(List<GrowthPoint> steps, ToDoubleFunction<GrowthPoint> y) {
    return steps.stream()
        .map(step -> new Point((double) step.keys(), y.applyAsDouble(step)))
        .toList();
  }
}
