package dev.brood.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Runs each example, and repeats what it printed in the build's output. */
class ExamplesTest {
  private static final String[] NO_ARGUMENTS = {};

  @Test
  void readme() throws Throwable {
    assertThat(outputOf(() -> Readme.main(NO_ARGUMENTS)).lines()).containsExactly("true", "false");
  }

  @Test
  void negativeCache() throws Throwable {
    String output = outputOf(() -> NegativeCache.main(NO_ARGUMENTS));

    assertThat(output).contains("Found Alice and 5000 other users.");
    assertThat(shareSaved(output)).isBetween(0.94, 0.95);
  }

  @Test
  void logStructuredStore(@TempDir Path folder) throws Throwable {
    String output = outputOf(() -> LogStructuredStore.main(new String[] {folder.toString()}));

    assertThat(output).contains("1000 keys before compaction", "1000 keys after it");
    assertThat(shareSaved(output)).isGreaterThan(0.8);
    assertThat(folder.toFile().list()).hasSize(1);
  }

  @Test
  void cacheIndex() throws Throwable {
    String output = outputOf(() -> CacheIndex.main(NO_ARGUMENTS));

    assertThat(output).contains("Found 10000 cached pages.");
    assertThat(shareSaved(output)).isBetween(0.89, 0.9);
  }

  @Test
  void crawler() throws Throwable {
    String output = outputOf(() -> Crawler.main(NO_ARGUMENTS));

    assertThat(output).contains("4 times in 30 days");
    assertThat(shareSaved(output)).isBetween(0.86, 0.87);
  }

  private static double shareSaved(String output) {
    MatchResult saved =
        Pattern.compile("Saved (\\d+) of (\\d+)")
            .matcher(output)
            .results()
            .findFirst()
            .orElseThrow();
    return Double.parseDouble(saved.group(1)) / Double.parseDouble(saved.group(2));
  }

  private static String outputOf(Executable example) throws Throwable {
    PrintStream console = System.out;
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    System.setOut(new PrintStream(output, true, UTF_8));
    try {
      example.execute();
    } finally {
      System.setOut(console);
    }
    console.print(output.toString(UTF_8));
    return output.toString(UTF_8);
  }
}
