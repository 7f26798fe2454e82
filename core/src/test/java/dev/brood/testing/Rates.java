package dev.brood.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.apache.commons.math3.distribution.BinomialDistribution;

/** Judges measured rates by an exact binomial test, so that no tolerance is guessed. */
public final class Rates {
  /** The chance that a correct filter fails one judgement. */
  private static final double SIGNIFICANCE = 1e-7;

  /** Tests store numbers from 0 up, so they never store this one or those just above it. */
  private static final long FIRST_ABSENT = 1L << 60;

  private Rates() {}

  /** How many of so many numbers that were never stored a lookup answers with yes. */
  public static long falsePositives(LongPredicate lookup, int probes) {
    return LongStream.range(FIRST_ABSENT, FIRST_ABSENT + probes).filter(lookup).count();
  }

  /** Probes numbers that were never stored, and fails if significantly too many get a yes. */
  public static void assertHolds(LongPredicate lookup, int probes, double rate) {
    assertAtMost(falsePositives(lookup, probes), probes, rate);
  }

  /** Fails if so many hits are significantly more than the rate gives. */
  public static void assertAtMost(long hits, int trials, double rate) {
    assertThat(1 - chanceOfAtMost(hits - 1, trials, rate))
        .as("the chance of %d or more hits in %d trials at rate %s", hits, trials, rate)
        .isGreaterThan(SIGNIFICANCE);
  }

  /** Fails if so many hits are significantly more or fewer than the rate gives. */
  public static void assertNear(long hits, int trials, double rate) {
    assertAtMost(hits, trials, rate);
    assertThat(chanceOfAtMost(hits, trials, rate))
        .as("the chance of %d or fewer hits in %d trials at rate %s", hits, trials, rate)
        .isGreaterThan(SIGNIFICANCE);
  }

  private static double chanceOfAtMost(long hits, int trials, double rate) {
    return new BinomialDistribution(null, trials, rate)
        .cumulativeProbability(Math.toIntExact(hits));
  }
}
