package dev.brood.cli.filter;

import dev.brood.BucketCuckooFilter;
import dev.brood.CuckooFilter;
import dev.brood.Filter;
import dev.brood.FilterBuilder;
import dev.brood.FilterFullException;
import dev.brood.KeyHasher;
import dev.brood.KeyKind;
import dev.brood.cli.input.FormatOptions;
import dev.brood.cli.input.Input;
import dev.brood.cli.input.RuleOptions;
import dev.brood.cli.input.records.Blanks;
import dev.brood.cli.input.records.RecordCounts;
import dev.brood.cli.shell.InputFiles;
import dev.brood.cli.shell.OutputOptions;
import dev.brood.cli.shell.Progress;
import dev.brood.cli.shell.Subcommand;
import dev.brood.cli.shell.Units;
import dev.brood.cli.shell.WriterLock;
import dev.brood.io.AtomicFile.Access;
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

  /** A smaller share of repeats is not worth a hint. */
  private static final double NOTABLE_REPEATS = 0.05;

  @Parameters(paramLabel = "FILE", description = "Standard input if there is none, or for -.")
  private List<Path> files = new ArrayList<>();

  @Mixin private OutputOptions output;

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

  @Option(names = "--distinct", description = "Store each key once, however often it is listed.")
  private boolean distinct;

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
  private FilterLayout layout = FilterLayout.WINDOWS;

  @Option(
      names = "--key-kind",
      paramLabel = "KIND",
      description =
          "text (the default), or number or uuid for a program that looks keys up as those.")
  private KeyConversion.KindOption keyKind = KeyConversion.KindOption.TEXT;

  @Mixin private FormatOptions format;
  @Mixin private RuleOptions rules;

  private final HashCounter counter = new HashCounter();

  private record Built(Filter filter, RecordCounts read) {}

  @Override
  public Integer call() throws IOException {
    if (parts != null && seed == null) {
      throw new IllegalArgumentException("--parts needs --seed: parts merge only if they share it");
    }
    if (parts != null && layout != FilterLayout.WINDOWS) {
      throw new IllegalArgumentException("--parts needs the default layout: buckets do not merge");
    }
    Input input = new Input(List.of(), files, format, Blanks.SKIP, streams().in());
    InputFiles sources = InputFiles.of(files, streams());
    sources.requireApartFrom(output.file());
    output.requireReplaceable();
    Access access = sources.access();
    KeyHasher hasher =
        KeyHasher.of(seed != null ? seed : new SecureRandom().nextLong(), rules.rules());
    Built built = build(input, hasher);
    WriterLock lock = lock(output.file());
    try (lock) {
      output.requireNoLoss(built.filter.size());
      String saved = FilterFiles.save(built.filter, output.file(), access);
      summarize(saved + repeatsNote(built.filter) + built.read.notes("skipped"));
    }
    return 0;
  }

  private Built build(Input input, KeyHasher hasher) throws IOException {
    try {
      return sizesItself() || distinct ? countThenAdd(input, hasher) : add(input, hasher);
    } catch (FilterFullException e) {
      if (layout == FilterLayout.WINDOWS) {
        throw e;
      }
      throw new IllegalStateException(
          e.getMessage()
              + (keys == NO_ESTIMATE ? "; " : "; raise --keys, ")
              + "give --distinct, or use the default layout",
          e);
    }
  }

  private Built add(Input input, KeyHasher hasher) throws IOException {
    Filter filter = newFilter(hasher, keys);
    BlockAdder adder = new BlockAdder(filter);
    RecordCounts read = read(input, hasher, adder);
    adder.flush();
    return new Built(filter, read);
  }

  private Built countThenAdd(Input input, KeyHasher hasher) throws IOException {
    // Refuses a bad option before the input is consumed.
    Filter filter = newFilter(hasher, sizesItself() ? 1 : keys);
    try (HashSpool spool = new HashSpool(output.file(), sizesItself())) {
      RecordCounts read = read(input, hasher, spool);
      if (sizesItself()) {
        filter = newFilter(hasher, keysToSizeFor());
      }
      BlockAdder adder = new BlockAdder(filter);
      try (Progress progress = progress("adding", counter.total())) {
        for (int part = 0; part < HashSpool.PARTS; part++) {
          spool.replay(part, distinct ? new FirstCopies(adder) : adder, progress);
        }
        adder.flush();
      }
      return new Built(filter, read);
    }
  }

  private RecordCounts read(Input input, KeyHasher hasher, HashSink sink) throws IOException {
    KeyConversion conversion = new KeyConversion(hasher, kind());
    return counter.andThen(sink).addKeys(input, conversion, readingProgress(input.bytes(), false));
  }

  /** Parts must match, so they cannot be sized by their own keys. */
  private boolean sizesItself() {
    return keys == NO_ESTIMATE && parts == null;
  }

  /** In buckets each copy takes a slot, and copies crowd their two buckets, so they need slack. */
  private long keysToSizeFor() {
    long bound = counter.distinctBound();
    long repeats = distinct ? 0 : counter.total() - bound;
    return layout == FilterLayout.WINDOWS ? bound : Math.max(1, bound + 3 * repeats);
  }

  private String repeatsNote(Filter filter) {
    if (distinct) {
      long repeats = counter.total() - filter.size();
      return repeats == 0 ? "" : "; left out " + Units.formatCount(repeats, "repeat");
    }
    double share = counter.shareOfRepeats();
    boolean tookRoom = keys == NO_ESTIMATE || filter.size() > filter.stats().expectedKeys();
    return share >= NOTABLE_REPEATS && tookRoom
        ? "; about " + (int) (100 * share + 0.5) + "% are repeats, so --distinct would save space"
        : "";
  }

  private Filter newFilter(KeyHasher hasher, long expectedKeys) {
    if (layout != FilterLayout.WINDOWS) {
      BucketCuckooFilter.Builder buckets =
          configured(BucketCuckooFilter.builder(), hasher).expectedKeys(expectedKeys);
      return (layout == FilterLayout.SEMI_SORTED ? buckets.semiSorted() : buckets).build();
    }
    CuckooFilter.Builder builder =
        configured(CuckooFilter.builder(), hasher).parts(parts == null ? 1 : parts);
    return (expectedKeys == NO_ESTIMATE ? builder : builder.expectedKeys(expectedKeys)).build();
  }

  private <B extends FilterBuilder<B>> B configured(B builder, KeyHasher hasher) {
    return builder
        .falsePositiveRate(rate)
        .seed(hasher.seed())
        .keyRules(hasher.rules())
        .keyKind(kind());
  }

  private KeyKind kind() {
    return keyKind.of(Math.max(1, format.parts()));
  }
}
