package dev.brood.cli;

import static dev.brood.cli.Run.brood;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.cli.shell.Streams;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BroodTest {
  @Test
  void everyCommandHasHelpWithExamplesAndCompletion() {
    String completion = brood("completion").out();
    for (String command : Brood.subcommands().keySet()) {
      assertThat(brood(command, "--help").out()).containsPattern("(?s)Examples:.*brood " + command);
      assertThat(brood("help", command).out()).isEqualTo(brood(command, "--help").out());
      assertThat(brood("help", command).out().lines()).allMatch(line -> line.length() <= 80);
      assertThat(completion).contains("_picocli_brood_" + command);
    }
    assertThat(brood("--version").out()).matches("brood \\d\\S+\n");
  }

  @ParameterizedTest
  @CsvSource({
    "dedupe, did you mean 'dedup'?",
    "biuld, did you mean 'build'?",
    "SERVER, did you mean 'serve'?",
    "frobnicate, see 'brood help'"
  })
  void aMistypedCommandGetsTheNearestOne(String typed, String advice) {
    for (Run run : List.of(brood(typed, "file", "--rate=1%"), brood("help", typed))) {
      assertThat(run.status()).isEqualTo(2);
      assertThat(run.err()).contains(typed, advice).hasLineCount(1);
    }
  }

  @Test
  void anErrorOfTheJvmIsNotMistakenForNoMatch() {
    OutputStream overflowing =
        new OutputStream() {
          @Override
          public void write(int b) {
            throw new StackOverflowError();
          }
        };
    PrintStream err = new PrintStream(OutputStream.nullOutputStream());
    assertThat(Brood.run(new Streams(InputStream.nullInputStream(), overflowing, err), "help"))
        .isEqualTo(2);
  }

  @Test
  void aMistakeGetsOneLine() {
    Run run = brood("build", "-o", "f", "--rate", "5");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("--rate", "0.1%", "brood build --help").hasLineCount(1);
    assertThat(brood().err()).contains("Usage");
  }
}
