package dev.brood.cli.filter;

import static dev.brood.cli.shell.Units.formatBytes;
import static dev.brood.cli.shell.Units.formatCount;
import static dev.brood.cli.shell.Units.formatRate;

import dev.brood.Filter;
import dev.brood.MappedCuckooFilter;
import dev.brood.ReadableFilter;
import dev.brood.SlidingWindowFilter;
import dev.brood.cli.shell.Errors;
import dev.brood.io.AtomicFile;
import dev.brood.io.AtomicFile.Access;
import dev.brood.io.MissingClockException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;

/** Opens and saves filters, naming the file in any failure. */
final class FilterFiles {
  private FilterFiles() {}

  static Filter load(Path file) throws IOException {
    try {
      return Filter.load(file);
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }

  static ReadableFilter open(Path file) throws IOException {
    try {
      return ReadableFilter.open(file);
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }

  static ReadableFilter openVerified(Path file) throws IOException {
    ReadableFilter filter = open(file);
    try {
      if (filter instanceof MappedCuckooFilter mapped) {
        mapped.verify();
      }
      return filter;
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }

  /** As it was saved, if the file is a window that {@link #open} refuses for want of its clock. */
  static SlidingWindowFilter loadStill(Path file, IOException refusal) throws IOException {
    if (!Files.isRegularFile(file) || !(refusal.getCause() instanceof MissingClockException)) {
      throw refusal;
    }
    try {
      // No clock was ever behind this one, so no time seems to have passed.
      return SlidingWindowFilter.load(
          file, InstantSource.fixed(Instant.ofEpochMilli(Long.MIN_VALUE)));
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }

  /** Returns the part of a summary that describes the file. */
  static String save(Filter filter, Path file, Access access) throws IOException {
    try {
      AtomicFile.replace(file, access, filter::writeTo);
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
    return file
        + " holds "
        + formatCount(filter.size(), "key")
        + " in "
        + formatBytes(Files.size(file))
        + " at a rate of "
        + formatRate(filter.falsePositiveRate());
  }
}
