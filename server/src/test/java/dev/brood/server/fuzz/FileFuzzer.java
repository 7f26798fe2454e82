package dev.brood.server.fuzz;

import dev.brood.CuckooFilter;
import dev.brood.Filter;
import dev.brood.MappedCuckooFilter;
import dev.brood.ReadableFilter;
import dev.brood.SlidingWindowFilter;
import dev.brood.exact.ExactSet;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.stream.LongStream;

/**
 * Each reader of Brood files either throws {@link IOException} or gives an object that works: it
 * finds what is added to it, and saves a file that loads. Each input is tried as it is, and with
 * its checksums made right so that it reaches the checks behind them.
 */
public final class FileFuzzer {
  private static final int KEYS = 40;
  private static final InstantSource CLOCK = InstantSource.fixed(Instant.ofEpochSecond(1_000));

  private interface FileLoader<T> {
    T read(byte[] file) throws IOException;
  }

  private interface Check<T> {
    void run(T loaded) throws IOException;
  }

  private FileFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    for (byte[] file : new byte[][] {input, Checksums.repairFilterFile(input)}) {
      check(file, bytes -> Filter.readFrom(stream(bytes)), FileFuzzer::use);
      check(file, bytes -> SlidingWindowFilter.readFrom(stream(bytes), CLOCK), FileFuzzer::use);
      check(file, bytes -> ExactSet.readFrom(stream(bytes)), FileFuzzer::use);
      map(file);
    }
  }

  private static <T> void check(byte[] file, FileLoader<T> reader, Check<T> check)
      throws IOException {
    T loaded;
    try {
      loaded = reader.read(file);
    } catch (IOException refused) {
      require(refused.getMessage() != null, "the refusal names no cause");
      return;
    }
    check.run(loaded);
  }

  private static void use(Filter filter) throws IOException {
    query(filter);
    for (long key = 0; key < KEYS; key++) {
      if (filter.tryAdd(key)) {
        require(filter.mightContain(key) && filter.count(key) > 0, "an added key is missing");
        require(key % 2 == 0 || filter.remove(key), "an added key cannot be removed");
      }
    }
    if (filter instanceof CuckooFilter cuckoo) {
      cuckoo.trimToSize();
    }
    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    filter.copy().writeTo(saved);
    require(
        Filter.readFrom(stream(saved.toByteArray())).size() == filter.size(), "the size changed");
  }

  private static void use(SlidingWindowFilter filter) throws IOException {
    query(filter);
    for (long key = 0; key < KEYS; key++) {
      if (filter.usesEventTime()) {
        filter.addIfAbsent(key, CLOCK.instant());
        filter.advanceTo(CLOCK.instant().plusSeconds(key));
      } else {
        filter.addIfAbsent(key);
        require(filter.mightContain(key), "an added key is missing");
      }
    }
    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    filter.writeTo(saved);
    SlidingWindowFilter.readFrom(stream(saved.toByteArray()), CLOCK);
  }

  private static void use(ExactSet set) throws IOException {
    set.forEach((high, low) -> require(set.contains(high, low), "a listed value is missing"));
    for (long value = 0; value < KEYS; value++) {
      boolean refused = set.tryAdd(value, value) == ExactSet.Outcome.REFUSED;
      require(set.contains(value, value) != refused, "an added value is missing");
    }
    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    set.writeTo(saved);
    require(
        ExactSet.readFrom(stream(saved.toByteArray())).size() == set.size(), "the size changed");
  }

  private static void map(byte[] bytes) throws IOException {
    Path file = Files.write(Files.createTempFile("brood-fuzz", ".brood"), bytes);
    try {
      MappedCuckooFilter mapped = CuckooFilter.map(file);
      query(mapped);
      mapped.verify();
    } catch (IOException | UncheckedIOException refused) {
      require(refused.getMessage() != null, "the refusal names no cause");
    } finally {
      Files.delete(file);
    }
  }

  private static void query(ReadableFilter filter) {
    long[] keys = LongStream.range(0, KEYS).toArray();
    boolean[] answers = new boolean[KEYS];
    filter.mightContainEach(keys, answers);
    for (int key = 0; key < KEYS; key++) {
      require(filter.mightContain(key) == answers[key], "batch and single lookups differ");
    }
    require(filter.stats().keys() >= 0, "the size is negative");
  }

  private static ByteArrayInputStream stream(byte[] bytes) {
    return new ByteArrayInputStream(bytes);
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new AssertionError(otherwise);
    }
  }
}
