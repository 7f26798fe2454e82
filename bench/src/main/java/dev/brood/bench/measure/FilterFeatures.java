package dev.brood.bench.measure;

import static dev.brood.bench.contender.Contender.RATE;
import static dev.brood.bench.measure.Task.CHUNK;

import com.google.common.base.Suppliers;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import dev.brood.CuckooFilter;
import dev.brood.bench.measure.Feature.TimedWork;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Merging, trimming, copying, files and counting. */
final class FilterFeatures {
  private final int keys;
  private final Path file;
  private final Supplier<long[]> all;
  private final Supplier<CuckooFilter> full;
  private final Supplier<BloomFilter<Long>> guava;

  FilterFeatures(int keys, Path file) {
    this.keys = keys;
    this.file = file;
    all = Suppliers.memoize(() -> Keys.consecutive(new long[keys], 0));
    full = Suppliers.memoize(() -> with(sized(), all.get()));
    guava = Suppliers.memoize(this::filledGuava);
  }

  List<Feature> all() {
    TimedWork build = work("`addAll` of the same keys on two threads", this::build);
    TimedWork guavaLoad = work("Guava's `readFrom`", this::guavaLoad);
    return List.of(
        feature(
            "merge-copies",
            "`merge` of two halves from `emptyCopy()`",
            () -> merge(CuckooFilter::emptyCopy),
            build),
        feature(
            "merge-parts",
            "`merge` of two halves from `emptyCopy(2)`",
            () -> merge(whole -> whole.emptyCopy(2)),
            build),
        feature(
            "trim-half-full",
            "`trimToSize` of a half-full filter",
            () -> trim(with(CuckooFilter.create(2L * keys, RATE), all.get())),
            build),
        feature(
            "trim-grown",
            "`trimToSize` of a filter with no estimate",
            () -> trim(grownKeyByKey()),
            build),
        feature(
            "copy",
            "`copy`",
            () -> Task.making(full.get()::copy),
            work("Guava's `copy`", () -> Task.making(guava.get()::copy))),
        feature(
            "write",
            "`writeTo` a file",
            () -> write(full.get()::writeTo, file),
            work("Guava's `writeTo`", () -> write(guava.get()::writeTo, guavaFile()))),
        feature("load", "`load`", () -> read(() -> CuckooFilter.load(file)), guavaLoad),
        feature(
            "map",
            "`map` and `verify`",
            () -> read(() -> CuckooFilter.map(file).verify()),
            guavaLoad),
        new Feature(
            "count",
            keys,
            new TimedWork("`count`, half stored", CHUNK, this::count),
            lookUp(keys, full, 0.5)));
  }

  /** Single lookups in a filter of the first so many keys, as a yardstick. */
  static TimedWork lookUp(int keys, Supplier<CuckooFilter> filled, double storedShare) {
    return new TimedWork(
        "a filter's lookup of the same keys",
        CHUNK,
        () -> {
          CuckooFilter filter = filled.get();
          return Task.onDrawnKeys(
              keys,
              storedShare,
              drawn -> {
                long found = 0;
                for (long key : drawn) {
                  found += filter.mightContain(key) ? 1 : 0;
                }
                return found;
              });
        });
  }

  static CuckooFilter with(CuckooFilter filter, long[] keys) {
    filter.addAll(keys);
    return filter;
  }

  private Task build() {
    long[] stored = all.get();
    return Task.making(() -> with(sized(), stored));
  }

  private Task merge(UnaryOperator<CuckooFilter> emptyHalf) {
    CuckooFilter whole = sized();
    CuckooFilter first = with(emptyHalf.apply(whole), Arrays.copyOf(all.get(), keys / 2));
    CuckooFilter second =
        with(emptyHalf.apply(whole), Arrays.copyOfRange(all.get(), keys / 2, keys));
    return Task.changing(first::copy, copy -> copy.merge(second));
  }

  /** One {@code addAll} would leave nothing to trim. */
  private CuckooFilter grownKeyByKey() {
    CuckooFilter filter = CuckooFilter.builder().build();
    Arrays.stream(all.get()).forEach(filter::add);
    return filter;
  }

  private static Task trim(CuckooFilter filled) {
    return Task.changing(filled::copy, CuckooFilter::trimToSize);
  }

  private interface Saver {
    void writeTo(OutputStream out) throws Exception;
  }

  private static Task write(Saver writer, Path to) {
    return Task.running(
        () -> {
          try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(to))) {
            writer.writeTo(out);
          }
        });
  }

  private Task read(Task.ThrowingWork reading) {
    Task.running(() -> full.get().save(file)).runOnce();
    return Task.running(reading);
  }

  private Task guavaLoad() {
    write(guava.get()::writeTo, guavaFile()).runOnce();
    return Task.making(
        () -> {
          try (InputStream in = new BufferedInputStream(Files.newInputStream(guavaFile()))) {
            return BloomFilter.readFrom(in, Funnels.longFunnel());
          }
        });
  }

  private Task count() {
    CuckooFilter filter = full.get();
    return Task.onDrawnKeys(
        keys,
        0.5,
        drawn -> {
          long copies = 0;
          for (long key : drawn) {
            copies += filter.count(key);
          }
          return copies;
        });
  }

  private BloomFilter<Long> filledGuava() {
    BloomFilter<Long> filter = BloomFilter.create(Funnels.longFunnel(), keys, RATE);
    Arrays.stream(all.get()).parallel().forEach(filter::put);
    return filter;
  }

  private Path guavaFile() {
    return file.resolveSibling(file.getFileName() + ".guava");
  }

  private CuckooFilter sized() {
    return CuckooFilter.create(keys, RATE);
  }

  private TimedWork work(String title, Supplier<Task> setUp) {
    return new TimedWork(title, keys, setUp);
  }

  private Feature feature(String id, String title, Supplier<Task> setUp, TimedWork yardstick) {
    return new Feature(id, keys, work(title, setUp), yardstick);
  }
}
