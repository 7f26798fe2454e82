package dev.brood.charts;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** An axis fitted to data and to a stretch of pixels. It runs from its first tick to its last. */
record Scale(Axis axis, List<Double> ticks, double startPixel, double endPixel) {
  private static final int ABOUT_TICKS = 8;

  static Scale fit(Axis axis, DoubleSummaryStatistics data, double startPixel, double endPixel) {
    double min = data.getCount() == 0 ? 1 : data.getMin();
    double max = data.getCount() == 0 ? 1 : data.getMax();
    if (max - min <= 1e-9 * Math.abs(max)) {
      double margin = max == 0 ? 1 : Math.abs(max) / 2;
      min -= margin;
      max += margin;
    }
    List<Double> ticks =
        axis.logarithmic()
            ? logTicks(min, max)
            : axis.zeroed()
                ? linearTicks(Math.min(0, min), Math.max(0, max))
                : linearTicks(min, max);
    return new Scale(axis, ticks, startPixel, endPixel);
  }

  double pixel(double value) {
    double start = position(ticks.get(0));
    double share = (position(value) - start) / (position(ticks.get(ticks.size() - 1)) - start);
    return startPixel + share * (endPixel - startPixel);
  }

  private double position(double value) {
    return axis.logarithmic() ? Math.log10(value) : value;
  }

  private static List<Double> linearTicks(double min, double max) {
    double least = (max - min) / ABOUT_TICKS;
    double decade = Math.pow(10, Math.floor(Math.log10(least)));
    double step = decade * (least > 5 * decade ? 10 : least > 2 * decade ? 5 : 2);
    List<Double> ticks = new ArrayList<>();
    for (long i = floor(min / step); i <= -floor(-max / step); i++) {
      ticks.add(i * step);
    }
    return ticks;
  }

  private static List<Double> logTicks(double min, double max) {
    double decades = Math.log10(max) - Math.log10(min);
    double[] multiples = decades < 3 ? new double[] {1, 2, 5} : new double[] {1};
    int stride = 1 + (int) (decades / 11);
    List<Double> ticks = new ArrayList<>();
    for (long exponent = floor(Math.log10(min)); ; exponent += stride) {
      for (double multiple : multiples) {
        double tick = multiple * Math.pow(10, (double) exponent);
        if (tick <= min * (1 + 1e-10)) {
          ticks.clear();
        }
        ticks.add(tick);
        if (tick >= max * (1 - 1e-10)) {
          return ticks;
        }
      }
    }
  }

  /** Forgives the rounding error of a value that lies on a tick. */
  private static long floor(double value) {
    return (long) Math.floor(value + 1e-11);
  }
}
