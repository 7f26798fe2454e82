package dev.brood.server.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.brood.server.disk.DiskStorage;
import dev.brood.server.testing.GoldenDirectory;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The input replaces the snapshot or a log of the golden directory, as its header says. Seven in
 * eight get their checksums made right, since a start is slow and most would fail them. Start-up
 * must refuse it, or succeed and succeed again.
 */
public final class LogFuzzer {
  private LogFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    boolean isSnapshot = new String(input, ISO_8859_1).startsWith("BROODSNP");
    String name = isSnapshot ? "snapshot" : input.length > 19 && input[19] == 2 ? "log-2" : "log-3";
    byte[] repaired = isSnapshot ? Checksums.repairSnapshot(input) : Checksums.repairLog(input);
    start(name, Arrays.hashCode(input) % 8 == 0 ? input : repaired);
  }

  private static void start(String name, byte[] bytes) throws IOException {
    Path directory = Files.createTempDirectory("brood-fuzz");
    try {
      GoldenDirectory.copyTo(
          directory, bytes.length > 11 ? Math.max(1, Math.min(bytes[11], 3)) : 3);
      Files.write(directory.resolve(name), bytes);
      int filters;
      try {
        filters = countFilters(directory);
      } catch (IOException refused) {
        if (!refused.getMessage().startsWith("cannot start from")) {
          throw refused;
        }
        return;
      }
      if (countFilters(directory) != filters) {
        throw new AssertionError("the second start differs from the first");
      }
    } finally {
      for (File file : directory.toFile().listFiles()) {
        Files.delete(file.toPath());
      }
      Files.delete(directory);
    }
  }

  private static int countFilters(Path directory) throws IOException {
    return DiskStorage.read(directory).entries().size();
  }
}
