package dev.brood.cli.filter;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;

/** Counts hashes, and estimates how many of them are distinct. */
final class HashCounter implements HashSink {
  /** 64 KB of registers, for a standard error of 0.3%. */
  private static final int SKETCH_PRECISION = 16;

  /** Five standard errors, since a fixed-size layout cannot make up for a low estimate. */
  private static final double MARGIN = 1.015;

  private final UltraLogLog sketch = UltraLogLog.create(SKETCH_PRECISION);
  private long total;

  @Override
  public void add(long[] hashes, int count) {
    for (int i = 0; i < count; i++) {
      sketch.add(hashes[i]);
    }
    total += count;
  }

  long total() {
    return total;
  }

  /** At least the number of distinct hashes, almost surely; and exactly that if none repeats. */
  long distinctBound() {
    return Math.min(total, (long) (sketch.getDistinctCountEstimate() * MARGIN) + 8);
  }

  /** About what share of the hashes had come before. */
  double shareOfRepeats() {
    return distinctBound() == total ? 0 : 1 - sketch.getDistinctCountEstimate() / total;
  }
}
