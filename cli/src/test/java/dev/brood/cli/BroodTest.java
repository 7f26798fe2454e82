package dev.brood.cli;

import static dev.brood.cli.Run.brood;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BroodTest {
  @Test
  void everyCommandHasHelpWithExamplesAndCompletion() {
    String completion = brood("completion").out();
    for (String command : Brood.subcommands().keySet()) {
      assertThat(brood(command, "--help").out()).containsPattern("(?s)Examples:.*brood " + command);
      assertThat(completion).contains("_picocli_brood_" + command);
    }
    assertThat(brood("--version").out()).matches("brood \\d\\S+\n");
  }

  @Test
  void aMistakeGetsOneLine() {
    Run run = brood("build", "-o", "f", "--rate", "5");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("--rate", "0.1%", "brood build --help").hasLineCount(1);
    assertThat(brood("biuld").err()).contains("biuld").hasLineCount(1);
    assertThat(brood().err()).contains("Usage");
  }
}
