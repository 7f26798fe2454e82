package dev.brood.bench.published;

import static dev.brood.bench.report.Page.format;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.brood.BucketCuckooFilter;
import dev.brood.bench.report.Page;
import dev.brood.charts.Axis;
import dev.brood.charts.Chart;
import dev.brood.charts.Point;
import dev.brood.sizing.Simulation;
import dev.brood.sizing.Simulator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/** The load at the first refusal, beside the published loads. */
final class Loads {
  /** The most buckets that tests and quick runs fill. */
  static final long SMALL = 1 << 16;

  static final int RANDOM_SECOND_BUCKET = 0;
  private static final double UNPUBLISHED = Double.NaN;

  /** A table of 2^log buckets, with its published load in percent. */
  record Trial(int log, int bucketSize, int bits, int kicks, int seeds, double published) {
    Measured measure() {
      BucketCuckooFilter.Builder builder =
          BucketCuckooFilter.builder().buckets(buckets()).bucketSize(bucketSize).maxKicks(kicks);
      Simulator simulator =
          bits == RANDOM_SECOND_BUCKET
              ? Simulator.ofBaseline(buckets(), bucketSize, kicks)
              : Simulator.ofFilters(seed -> builder.fingerprintBits(bits).seed(seed).build());
      double[] loads =
          simulator.run(seeds, 0).fills().stream().mapToDouble(Simulation.Fill::load).toArray();
      double error = seeds == 1 ? Double.NaN : Math.sqrt(StatUtils.variance(loads) / seeds);
      return new Measured(this, 100 * StatUtils.mean(loads), 100 * error);
    }

    long buckets() {
      return 1L << log;
    }
  }

  /** The mean load and its standard error, in percent. */
  record Measured(Trial setup, double load, double error) {}

  static final List<Trial> BY_SIZE =
      List.of(
          new Trial(20, 1, 16, 500, 20, 50),
          new Trial(10, 2, 16, 500, 200, 88.8),
          new Trial(16, 2, 16, 500, 10, 87.4),
          new Trial(20, 2, 16, 500, 5, 86.6),
          new Trial(24, 2, 16, 500, 4, 86.2),
          new Trial(10, 4, 16, 500, 200, 97.2),
          new Trial(16, 4, 16, 500, 10, 96.2),
          new Trial(20, 4, 16, 500, 5, 95.9),
          new Trial(24, 4, 16, 500, 1, 95.5),
          new Trial(10, 8, 16, 500, 200, 99.4),
          new Trial(16, 8, 16, 500, 10, 99.0),
          new Trial(20, 8, 16, 500, 3, 98.6),
          new Trial(24, 8, 16, 500, 1, 98.4));

  static final List<Trial> BY_KICK_LIMIT =
      List.of(
          new Trial(14, 4, RANDOM_SECOND_BUCKET, 100, 40, 93.2),
          new Trial(14, 4, RANDOM_SECOND_BUCKET, 500, 20, 96.6),
          new Trial(14, 4, RANDOM_SECOND_BUCKET, 2000, 10, 97.5),
          new Trial(14, 4, RANDOM_SECOND_BUCKET, 8000, 10, 97.8),
          new Trial(22, 4, RANDOM_SECOND_BUCKET, 100, 4, 90.7),
          new Trial(22, 4, RANDOM_SECOND_BUCKET, 500, 2, 95.5),
          new Trial(22, 4, RANDOM_SECOND_BUCKET, 2000, 1, 97.1),
          new Trial(22, 4, RANDOM_SECOND_BUCKET, 8000, 1, 97.7));

  private static final List<Trial> BY_WIDTH =
      List.of(
          new Trial(10, 4, 3, 500, 500, 88),
          new Trial(24, 4, 3, 500, 5, 46),
          new Trial(16, 4, 3, 500, 40, UNPUBLISHED),
          new Trial(16, 4, 4, 500, 20, UNPUBLISHED),
          new Trial(16, 4, 6, 500, 20, UNPUBLISHED),
          new Trial(16, 4, 12, 500, 20, UNPUBLISHED),
          new Trial(16, 4, RANDOM_SECOND_BUCKET, 500, 20, UNPUBLISHED));

  private Loads() {}

  static Part bySize(long maxBuckets) {
    List<Measured> results = measure(BY_SIZE, maxBuckets);
    List<Measured> curves = results.stream().filter(r -> r.setup.bucketSize > 1).toList();
    return part(
        results, chart(curves, "buckets", Trial::buckets, s -> "buckets of " + s.bucketSize));
  }

  static Part byKickLimit(long maxBuckets) {
    List<Measured> results = measure(BY_KICK_LIMIT, maxBuckets);
    return part(
        results, chart(results, "kick limit", Trial::kicks, s -> "2^" + s.log + " buckets"));
  }

  static Part byWidth(long maxBuckets) {
    return part(measure(BY_WIDTH, maxBuckets), null);
  }

  static List<Measured> measure(List<Trial> setups, long maxBuckets) {
    return setups.stream().filter(s -> s.buckets() <= maxBuckets).map(Trial::measure).toList();
  }

  private static Part part(List<Measured> results, @Nullable Chart chart) {
    List<List<String>> rows = new ArrayList<>();
    for (Measured result : results) {
      Trial setup = result.setup;
      double difference = result.load - setup.published;
      rows.add(
          List.of(
              "2^" + setup.log + " of " + setup.bucketSize,
              setup.bits == RANDOM_SECOND_BUCKET ? "baseline" : setup.bits + " bits",
              format("%,d", setup.kicks),
              format("%d", setup.seeds),
              format("%.2f%%", result.load) + Page.number(" ± %.2f", result.error),
              Page.number("%.1f%%", setup.published),
              Page.number(Math.abs(difference) > 0.5 ? "**%+.2f**" : "%+.2f", difference)));
    }
    return new Part(
        List.of("Buckets", "Fingerprint", "Kicks", "Seeds", "Ours", "Published", "Difference"),
        rows,
        chart);
  }

  private static Chart chart(
      List<Measured> results,
      String axis,
      ToDoubleFunction<Trial> x,
      Function<Trial, String> name) {
    Chart chart =
        new Chart(
            "Load at the first refusal: ours as lines, published as dots",
            Axis.log(axis),
            Axis.linear("load").percent());
    results.stream()
        .collect(groupingBy(result -> name.apply(result.setup), LinkedHashMap::new, toList()))
        .forEach(
            (series, group) ->
                chart
                    .line(series, points(group, x, Measured::load))
                    .scatter(series, points(group, x, result -> result.setup.published)));
    return chart;
  }

  private static List<Point> points(
      List<Measured> results, ToDoubleFunction<Trial> x, ToDoubleFunction<Measured> percent) {
    return results.stream()
        .map(r -> new Point(x.applyAsDouble(r.setup), percent.applyAsDouble(r) / 100))
        .toList();
  }
}
