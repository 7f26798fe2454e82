package dev.brood.bench.measure;

/**
 * How long to measure.
 *
 * @param rounds turns that each benchmark gets on a full filter, after one to warm up
 * @param roundMillis the length of a turn
 * @param fillKeys a smaller filter is filled repeatedly, until about this many keys are added
 * @param probes absent keys from which a rate is measured
 */
public record Effort(int rounds, int roundMillis, int fillKeys, int probes) {
  public static final Effort FULL = new Effort(7, 48, 5_000_000, 4_000_000);
  public static final Effort QUICK = new Effort(3, 16, 2_000_000, 500_000);
}
