package dev.brood.bench.published;

import static dev.brood.bench.published.Part.percent;
import static dev.brood.bench.report.Page.format;

import dev.brood.charts.Axis;
import dev.brood.charts.Chart;
import dev.brood.charts.Point;
import dev.brood.sizing.Estimate;
import dev.brood.sizing.Sizer;
import dev.brood.sizing.Structure;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/** What rounding a table up to a power of two costs at 0.1%, over log-spaced capacities. */
final class Rounding {
  private static final int STEPS = 700;
  private static final List<Long> CAPACITIES =
      IntStream.rangeClosed(0, STEPS)
          .mapToObj(i -> Math.round(1000 * Math.pow(16_000, (double) i / STEPS)))
          .toList();

  private Rounding() {}

  static Part part() {
    Chart chart =
        new Chart("Memory at 0.1%", Axis.log("capacity"), Axis.linear("bits a key").fromZero());
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("the 2014 library, published", "68%", "", "", ""));
    for (Structure structure :
        List.of(
            Structure.BROOD,
            Structure.BUCKETS_POWER_OF_TWO,
            Structure.BUCKETS_ANY_SIZE,
            Structure.BUCKETS_SEMI_SORTED)) {
      List<Estimate> sizes = sizes(structure);
      double[] bits = sizes.stream().mapToDouble(Estimate::bitsPerKey).toArray();
      double[] large =
          sizes.stream()
              .filter(e -> e.keys() >= 100_000)
              .mapToDouble(Estimate::bitsPerKey)
              .toArray();
      List<Point> points =
          sizes.stream().map(e -> new Point((double) e.keys(), e.bitsPerKey())).toList();
      // A solid line for this layout would hide the default filter's.
      if (structure == Structure.BUCKETS_SEMI_SORTED) {
        chart.dashed(structure.label(), points);
      } else {
        chart.line(structure.label(), points);
      }
      rows.add(
          List.of(
              structure.label(),
              percent(medianLoad(sizes), 1),
              format("%.1f", StatUtils.percentile(bits, 50)),
              format("%.1f", StatUtils.max(bits)),
              format("%.1f", StatUtils.max(large))));
    }
    return new Part(
        List.of("", "Median load", "Median bits a key", "Worst", "Worst from 100,000 keys"),
        rows,
        chart);
  }

  static List<Estimate> sizes(Structure structure) {
    return CAPACITIES.stream()
        .map(keys -> Sizer.memoryFor(keys, 0.001).get(structure).orElseThrow())
        .toList();
  }

  static double medianLoad(List<Estimate> sizes) {
    return StatUtils.percentile(sizes.stream().mapToDouble(Estimate::load).toArray(), 50);
  }
}
