package dev.brood.bench.measure;

import dev.brood.CuckooFilter;
import dev.brood.ReadableFilter;
import java.util.SplittableRandom;

/** Fills and samples filters of any size through the batch calls. Making keys is not timed. */
public final class Bulk {
  private static final int KEYS_PER_ADD = 50_000_000;

  private Bulk() {}

  /** What a run of lookups answered, and how long it took. */
  public record Sample(double shareOfYes, double nanosPerKey) {}

  /** Adds the next keys until the filter has that many, and returns the nanoseconds taken. */
  public static long fillTo(CuckooFilter filter, long size) {
    long nanos = 0;
    long[] keys = {};
    for (long next = filter.size(); next < size; next += keys.length) {
      int count = (int) Math.min(KEYS_PER_ADD, size - next);
      keys = Keys.consecutive(count == keys.length ? keys : new long[count], next);
      long start = System.nanoTime();
      filter.addAll(keys);
      nanos += System.nanoTime() - start;
    }
    return nanos;
  }

  /** Looks up random keys, of which that share are among those that {@link #fillTo} added. */
  public static Sample lookUp(ReadableFilter filter, double storedShare, int probes) {
    SplittableRandom random = new SplittableRandom();
    long stored = filter.size();
    long[] keys = new long[Task.CHUNK];
    boolean[] answers = new boolean[keys.length];
    long yes = 0;
    long nanos = 0;
    long done = 0;
    for (; done < probes; done += keys.length) {
      Keys.draw(keys, random, storedShare, 0, stored);
      long start = System.nanoTime();
      yes += filter.mightContainEach(keys, answers);
      nanos += System.nanoTime() - start;
    }
    return new Sample((double) yes / done, (double) nanos / done);
  }
}
