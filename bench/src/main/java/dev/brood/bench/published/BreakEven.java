package dev.brood.bench.published;

import static dev.brood.bench.published.Part.percent;

import dev.brood.BucketCuckooFilter;
import dev.brood.charts.Axis;
import dev.brood.charts.Chart;
import dev.brood.charts.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The rate below which a bucket filter is smaller than a Bloom filter, from real tables. */
final class BreakEven {
  private static final int BUCKETS = 1 << 16;
  private static final long PROBES = 4_000_000;

  record TableShape(boolean semiSorted, double load, double published) {
    /** Measured rate and bits a key for each width. The bits are the table's, as Bloom's are. */
    List<Point> measure() {
      List<Point> points = new ArrayList<>();
      for (int bits = 7; bits <= 14; bits++) {
        BucketCuckooFilter.Builder builder =
            BucketCuckooFilter.builder().fingerprintBits(bits).maxKicks(2000).seed(bits);
        long overhead = (semiSorted ? builder.semiSorted() : builder).buckets(1).sizeInBytes();
        BucketCuckooFilter filter = builder.buckets(BUCKETS).build();
        LongStream.range(0, Math.round(load * 4 * BUCKETS)).forEach(filter::add);
        double wrong = (double) LongStream.range(-PROBES, 0).filter(filter::mightContain).count();
        points.add(
            new Point(wrong / PROBES, 8.0 * (filter.sizeInBytes() - overhead) / filter.size()));
      }
      return points;
    }

    String layout() {
      return semiSorted ? "semi-sorted" : "plain";
    }
  }

  static final List<TableShape> SETUPS =
      List.of(
          new TableShape(false, 0.955, 0.0046),
          new TableShape(true, 0.955, 0.0295),
          new TableShape(false, 0.90, 0.0013),
          new TableShape(true, 0.90, 0.0139));

  private BreakEven() {}

  static Part part() {
    Chart chart =
        new Chart(
            "Bucket filters against Bloom; dots are the published crossings",
            Axis.log("measured false-positive rate").percent(),
            Axis.linear("bits a key"));
    chart.dashed("Bloom", List.of(bloom(0.1), bloom(0.0004)));
    List<List<String>> rows = new ArrayList<>();
    for (TableShape setup : SETUPS) {
      List<Point> points = setup.measure();
      String load = percent(setup.load, 1);
      String name = setup.layout() + ", load " + load;
      chart.line(name, points).scatter(name, List.of(bloom(setup.published)));
      rows.add(
          List.of(setup.layout(), load, percent(crossing(points), 2), percent(setup.published, 2)));
    }
    return new Part(List.of("Layout", "Load", "Ours", "Published"), rows, chart);
  }

  /** Interpolates between the last width that is larger than Bloom and the first that is not. */
  static double crossing(List<Point> points) {
    int wider = 1;
    while (excess(points.get(wider)) > 0) {
      wider++;
    }
    Point above = points.get(wider - 1);
    Point below = points.get(wider);
    double share = excess(above) / (excess(above) - excess(below));
    return above.x() * Math.pow(below.x() / above.x(), share);
  }

  private static double excess(Point point) {
    return point.y() - bloom(point.x()).y();
  }

  private static Point bloom(double rate) {
    return new Point(rate, -Math.log(rate) / (Math.log(2) * Math.log(2)));
  }
}
