package dev.brood.cli.sizing;

import static dev.brood.cli.shell.Units.formatCount;

import dev.brood.BucketCuckooFilter;
import dev.brood.CuckooFilter;
import dev.brood.FilterBuilder;
import dev.brood.cli.shell.Units;
import dev.brood.exact.ExactSet;
import dev.brood.sizing.Simulator;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which table {@code brood simulate} fills. An option that its layout lacks is refused. */
final class SimulationOptions {
  private static final long DEFAULT_BUCKETS = 1 << 16;
  private static final long DEFAULT_KEYS = 250_000;
  private static final int DEFAULT_BUCKET_SIZE = 4;

  enum SimulatedLayout {
    BUCKETS,
    SEMI_SORTED,
    WINDOWS,
    EXACT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      description =
          "buckets (the default), semi-sorted, windows (CuckooFilter) or exact (ExactSet).")
  private SimulatedLayout kind = SimulatedLayout.BUCKETS;

  @Option(
      names = "--buckets",
      paramLabel = "COUNT",
      converter = Units.Count.class,
      description = "The number of buckets. 65536 by default.")
  private @Nullable Long buckets;

  @Option(
      names = "--keys",
      paramLabel = "COUNT",
      converter = Units.Count.class,
      description = "Size a filter for so many keys instead. 250k by default for windows.")
  private @Nullable Long keys;

  @Option(names = "--bucket-size", paramLabel = "N", description = "1, 2, 4 (the default) or 8.")
  private @Nullable Integer bucketSize;

  @Option(
      names = {"--bits", "--fingerprint-bits"},
      paramLabel = "N",
      description = "The fingerprint's width, from 2 to 32.")
  private @Nullable Integer bits;

  @Option(
      names = "--rate",
      paramLabel = "RATE",
      converter = Units.Rate.class,
      description = "Take the width from this rate instead. 0.1%% by default.")
  private @Nullable Double rate;

  @Option(
      names = "--max-kicks",
      paramLabel = "N",
      description = "The kick limit. 500 by default, or 2000 with --keys.")
  private @Nullable Integer maxKicks;

  @Option(
      names = "--choices",
      paramLabel = "N",
      description = "The exact set's buckets for each value: 2 (the default), 3 or 4.")
  private @Nullable Integer choices;

  /** A simulator, and its table in words. */
  record NamedSimulator(String description, Simulator simulator) {}

  NamedSimulator table() {
    return switch (kind) {
      case BUCKETS, SEMI_SORTED -> {
        BucketCuckooFilter sample = bucketFilter(0);
        yield new NamedSimulator(
            describe(sample, sample.fingerprintBits() + "-bit fingerprints")
                + (sample.isSemiSorted() ? ", semi-sorted" : ""),
            Simulator.ofFilters(this::bucketFilter));
      }
      case WINDOWS -> windows();
      case EXACT -> exactSets();
    };
  }

  NamedSimulator baseline() {
    if (kind == SimulatedLayout.WINDOWS || kind == SimulatedLayout.EXACT) {
      throw notForThisLayout("--baseline");
    }
    BucketCuckooFilter sample = bucketFilter(0);
    return new NamedSimulator(
        describe(sample, "a fully random second bucket"),
        Simulator.ofBaseline(sample.buckets(), sample.bucketSize(), sample.maxKicks()));
  }

  private BucketCuckooFilter bucketFilter(long seed) {
    refuse("--choices", choices);
    if (keys != null && buckets != null) {
      throw new IllegalArgumentException("give --buckets or --keys, not both");
    }
    BucketCuckooFilter.Builder builder = BucketCuckooFilter.builder().seed(seed);
    builder.bucketSize(bucketSize());
    if (keys != null) {
      builder.expectedKeys(keys);
    } else {
      builder.buckets(buckets());
    }
    if (bits != null) {
      builder.fingerprintBits(bits);
    }
    if (rate != null) {
      builder.falsePositiveRate(rate);
    }
    if (maxKicks != null) {
      builder.maxKicks(maxKicks);
    }
    return (kind == SimulatedLayout.SEMI_SORTED ? builder.semiSorted() : builder).build();
  }

  private NamedSimulator windows() {
    refuse("--buckets", buckets);
    refuse("--bucket-size", bucketSize);
    refuse("--bits", bits);
    refuse("--max-kicks", maxKicks);
    refuse("--choices", choices);
    long count = Objects.requireNonNullElse(keys, DEFAULT_KEYS);
    double held = Objects.requireNonNullElse(rate, FilterBuilder.DEFAULT_RATE);
    CuckooFilter.Builder builder =
        CuckooFilter.builder().expectedKeys(count).falsePositiveRate(held).fixedSize();
    return new NamedSimulator(
        "windows, fixed at " + formatCount(count, "key") + " and " + Units.formatRate(held),
        Simulator.ofFilters(seed -> builder.seed(seed).build()));
  }

  private NamedSimulator exactSets() {
    refuse("--keys", keys);
    refuse("--bits", bits);
    refuse("--rate", rate);
    int ways = Objects.requireNonNullElse(choices, 2);
    int kicks = Objects.requireNonNullElse(maxKicks, 500);
    ExactSet.Builder builder =
        ExactSet.builder().choices(ways).bucketSize(bucketSize()).maxKicks(kicks);
    builder.fixedSlots((long) ((double) buckets() * bucketSize()));
    return new NamedSimulator(
        "exact set, " + describe(buckets(), bucketSize(), ways + " choices", kicks),
        Simulator.ofExactSets(seed -> builder.seed(seed).build()));
  }

  private long buckets() {
    return Objects.requireNonNullElse(buckets, DEFAULT_BUCKETS);
  }

  private int bucketSize() {
    return Objects.requireNonNullElse(bucketSize, DEFAULT_BUCKET_SIZE);
  }

  private static String describe(BucketCuckooFilter filter, String placement) {
    return describe(filter.buckets(), filter.bucketSize(), placement, filter.maxKicks());
  }

  private static String describe(long buckets, int size, String placement, int kicks) {
    return "%s of %d, %s, %s"
        .formatted(formatCount(buckets, "bucket"), size, placement, formatCount(kicks, "kick"));
  }

  private void refuse(String option, @Nullable Object value) {
    if (value != null) {
      throw notForThisLayout(option);
    }
  }

  private IllegalArgumentException notForThisLayout(String option) {
    return new IllegalArgumentException(option + " does not apply to --layout " + kind);
  }
}
