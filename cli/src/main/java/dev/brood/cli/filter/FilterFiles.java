package dev.brood.cli.filter;

import dev.brood.MappedCuckooFilter;
import dev.brood.ReadableFilter;
import dev.brood.cli.shell.Errors;
import java.io.IOException;
import java.nio.file.Path;

/** Opens and saves filters, naming the file in any failure. */
final class FilterFiles {
  private FilterFiles() {}

  static ReadableFilter openVerified(Path file) throws IOException {
    try {
      ReadableFilter filter = ReadableFilter.open(file);
      if (filter instanceof MappedCuckooFilter mapped) {
        mapped.verify();
      }
      return filter;
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }
}
