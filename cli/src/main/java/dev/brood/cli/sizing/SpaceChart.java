package dev.brood.cli.sizing;

import dev.brood.charts.Axis;
import dev.brood.charts.Chart;
import dev.brood.charts.Point;
import dev.brood.cli.shell.Units;
import dev.brood.sizing.Comparison;
import dev.brood.sizing.Estimate;
import dev.brood.sizing.Sizer;
import dev.brood.sizing.Structure;
import java.util.List;
import java.util.stream.IntStream;

/** Bits a key against the rate asked for, around one estimate. */
final class SpaceChart {
  private static final int POINTS_A_DECADE = 40;

  /** Counting Bloom would flatten the rest, and the other variants would crowd them. */
  private static final List<Structure> SHOWN =
      List.of(
          Structure.BROOD,
          Structure.BUCKETS_POWER_OF_TWO,
          Structure.BUCKETS_ANY_SIZE,
          Structure.BUCKETS_SEMI_SORTED,
          Structure.BLOOM,
          Structure.XOR,
          Structure.BINARY_FUSE_4);

  private SpaceChart() {}

  static Chart around(Estimate asked) {
    int decades = Math.min(15, Math.max(6, (int) Math.ceil(-Math.log10(asked.askedRate()))));
    List<Comparison> byRate =
        IntStream.rangeClosed(POINTS_A_DECADE, decades * POINTS_A_DECADE)
            .mapToObj(i -> Sizer.memoryFor(asked.keys(), Math.pow(10, -1.0 * i / POINTS_A_DECADE)))
            .toList();
    Chart chart =
        new Chart(
            "Memory for " + Units.formatCount(asked.keys(), "key"),
            Axis.log("false-positive rate asked for").percent(),
            Axis.linear("bits a key").fromZero());
    for (Structure structure : SHOWN) {
      chart.line(structure.label(), curve(byRate, structure));
    }
    for (Structure floor : List.of(Structure.FLOOR_WITH_REMOVAL, Structure.FLOOR_FIXED_SET)) {
      chart.dashed(floor.label(), curve(byRate, floor));
    }
    return chart.scatter(asked.structure().label(), List.of(point(asked)));
  }

  private static List<Point> curve(List<Comparison> byRate, Structure structure) {
    return byRate.stream()
        .flatMap(at -> at.get(structure).stream())
        .map(SpaceChart::point)
        .toList();
  }

  private static Point point(Estimate estimate) {
    return new Point(estimate.askedRate(), estimate.bitsPerKey());
  }
}
