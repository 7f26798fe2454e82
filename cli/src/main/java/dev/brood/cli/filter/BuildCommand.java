package dev.brood.cli.filter;

import dev.brood.BucketCuckooFilter;
import dev.brood.CuckooFilter;
import dev.brood.Filter;
import dev.brood.FilterBuilder;
import dev.brood.FilterFullException;
import dev.brood.KeyHasher;
import dev.brood.cli.input.Blanks;
import dev.brood.cli.input.FormatOptions;
import dev.brood.cli.input.Input;
import dev.brood.cli.input.RuleOptions;
import dev.brood.cli.input.Totals;
import dev.brood.cli.shell.Progress;
import dev.brood.cli.shell.Subcommand;
import dev.brood.cli.shell.Units;
import dev.brood.cli.shell.WriterLock;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code brood build}. */
@Command(
    description = "Make a filter from keys, one a line.",
    footer = {
      "  brood build words.txt -o words.brood",
      "  cut -f1 *.tsv | brood build -o ids.brood --rate 1e-6",
      "  brood build users.csv.gz --column email --ignore-case -o users.brood",
      "  brood build east.txt --parts 2 --seed 7 --keys 50M -o east.brood"
    })
public final class BuildCommand extends Subcommand {
  private static final long NO_ESTIMATE = 0;

  @Parameters(paramLabel = "FILE", description = "Standard input if there is none, or for -.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILTER",
      description = "The filter file to write.")
  @SuppressWarnings("NullAway.Init")
  private Path output;

  @Option(
      names = "--rate",
      paramLabel = "RATE",
      converter = Units.Rate.class,
      description = "The false-positive rate to hold: 0.1%% (the default), 0.001 or 1e-3.")
  private double rate = FilterBuilder.DEFAULT_RATE;

  @Option(
      names = "--keys",
      paramLabel = "COUNT",
      converter = Units.Count.class,
      description = "The distinct keys to size for, such as 50M. Counted if not given.")
  private long keys = NO_ESTIMATE;

  @Option(names = "--seed", paramLabel = "N", description = "The hash seed. Random if not given.")
  private @Nullable Long seed;

  @Option(
      names = "--parts",
      paramLabel = "N",
      description =
          "Make one of N parts for brood merge. Give each the same --parts, --seed, --rate and"
              + " --keys, which are those of the whole.")
  private @Nullable Integer parts;

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      description =
          "windows (the default), or the textbook buckets or semi-sorted, which do not grow and"
              + " take at most 8 copies of a key.")
  private Layout layout = Layout.WINDOWS;

  @Mixin private FormatOptions format;
  @Mixin private RuleOptions rules;

  private record Built(Filter filter, Totals read) {}

  @Override
  public Integer call() throws IOException {
    if (parts != null && seed == null) {
      throw new IllegalArgumentException("--parts needs --seed: parts merge only if they share it");
    }
    if (parts != null && layout != Layout.WINDOWS) {
      throw new IllegalArgumentException("--parts needs the default layout: buckets do not merge");
    }
    Input input = new Input(List.of(), files, format, Blanks.SKIP, streams().in());
    input.requireApartFrom(output);
    WriterLock.directoryOf(output);
    KeyHasher hasher =
        KeyHasher.of(seed != null ? seed : new SecureRandom().nextLong(), rules.rules());
    Built built = build(input, hasher);
    WriterLock lock = lock(output);
    try (lock) {
      summarize(FilterFiles.save(built.filter, output) + built.read.emptyKeysNote("skipped"));
    }
    return 0;
  }

  private Built build(Input input, KeyHasher hasher) throws IOException {
    try {
      // Parts must match, so they cannot be sized by their own keys.
      return keys == NO_ESTIMATE && parts == null
          ? countThenAdd(input, hasher)
          : add(input, hasher);
    } catch (FilterFullException e) {
      if (layout == Layout.WINDOWS) {
        throw e;
      }
      throw new IllegalStateException(
          e.getMessage()
              + (keys == NO_ESTIMATE ? "; " : "; raise --keys, ")
              + "drop repeated keys with brood dedup, or use the default layout",
          e);
    }
  }

  private Built add(Input input, KeyHasher hasher) throws IOException {
    Filter filter = newFilter(hasher, keys);
    BlockAdder adder = new BlockAdder(filter);
    Totals read = adder.addKeys(input, hasher, readingProgress(input.bytes(), false));
    adder.flush();
    return new Built(filter, read);
  }

  private Built countThenAdd(Input input, KeyHasher hasher) throws IOException {
    // Refuses a bad option before the input is consumed.
    newFilter(hasher, 1);
    try (HashSpool spool = new HashSpool(output)) {
      Totals read = spool.addKeys(input, hasher, readingProgress(input.bytes(), false));
      Filter filter = newFilter(hasher, keysToSizeFor(spool));
      BlockAdder adder = new BlockAdder(filter);
      try (Progress progress = progress("adding", spool.size())) {
        spool.replay(adder, progress);
        adder.flush();
      }
      return new Built(filter, read);
    }
  }

  /** In buckets each copy takes a slot, and copies crowd their two buckets, so they need slack. */
  private long keysToSizeFor(HashSpool spool) {
    long distinct = spool.distinctBound();
    long repeats = spool.size() - distinct;
    return layout == Layout.WINDOWS ? distinct : Math.max(1, distinct + 3 * repeats);
  }

  private Filter newFilter(KeyHasher hasher, long expectedKeys) {
    if (layout != Layout.WINDOWS) {
      BucketCuckooFilter.Builder buckets =
          configured(BucketCuckooFilter.builder(), hasher).expectedKeys(expectedKeys);
      return (layout == Layout.SEMI_SORTED ? buckets.semiSorted() : buckets).build();
    }
    CuckooFilter.Builder builder =
        configured(CuckooFilter.builder(), hasher).parts(parts == null ? 1 : parts);
    return (expectedKeys == NO_ESTIMATE ? builder : builder.expectedKeys(expectedKeys)).build();
  }

  private <B extends FilterBuilder<B>> B configured(B builder, KeyHasher hasher) {
    return builder.falsePositiveRate(rate).seed(hasher.seed()).keyRules(hasher.rules());
  }
}
