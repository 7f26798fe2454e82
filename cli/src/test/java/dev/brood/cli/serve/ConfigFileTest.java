package dev.brood.cli.serve;

import static dev.brood.cli.Run.brood;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.cli.Run;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

@Timeout(60)
class ConfigFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "max-clients 70\nbind ::1\ndir my data#1\nno-auto-create\n",
        "\uFEFF# Brood\r\n\r\nmax-clients=70\r\nbind=::1\r\ndir=\"my data#1\"\r\nno-auto-create=true",
        "MAX_CLIENTS = 70  # few\rbind\t::1 \r  dir = 'my data#1' # here\rno-auto-create Yes\r",
        "max-clients: 70\nbind: ::1\ndir: my data#1 # here\nno-auto-create: true\nno-persistence: no",
        "--max-clients\u00a070\n--bind=::1\n--dir my data#1\n--no-auto-create # on\n"
      })
  void readsAFileHoweverItWasTyped(String text) throws IOException {
    CommandSpec options = apply(text);
    assertThat(value(options, "max-clients")).isEqualTo(Optional.of(70));
    assertThat(value(options, "bind")).hasToString("Optional[/0:0:0:0:0:0:0:1]");
    assertThat(value(options, "dir")).isEqualTo(Optional.of(folder.resolve("my data#1")));
    assertThat(value(options, "no-auto-create")).isEqualTo(true);
    assertThat(value(options, "no-persistence")).isEqualTo(false);
  }

  @Test
  void theCommandLineWins() throws IOException {
    CommandSpec options = apply("port 1\nmax-memory 1MiB\n", "--port", "2", "--dir", "here");
    assertThat(value(options, "port")).isEqualTo(Optional.of(2));
    assertThat(value(options, "max-memory")).isEqualTo(Optional.of(1L << 20));
    assertThat(value(options, "dir")).isEqualTo(Optional.of(Path.of("here")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "requirepass sesame | there is no option 'requirepass'",
        "config other | there is no option 'config'",
        "[sesame] | expected an option's name and value",
        "port 1 | 'port' is given twice",
        "max-clients many | 'many' is not an int",
        "no-auto-create maybe | 'maybe' is not a boolean",
        "dir # none | --dir needs a value",
        "dir \"sesame | unbalanced quotes"
      })
  void namesTheLineOfAMistake(String line, String message) throws IOException {
    Path file = Files.writeString(folder.resolve("conf"), "port 0\n\n" + line);
    Run run = brood("serve", "--config", file);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(file + ", line 3: ", message).doesNotContain("sesame");
  }

  @Test
  void namesAnotherEncoding() throws IOException {
    for (Charset charset : List.of(UTF_16, UTF_16LE)) {
      Path file = Files.writeString(folder.resolve("conf"), "port 0\n", charset);
      assertThat(brood("serve", "--config", file).err()).contains("must be saved as UTF-8");
    }
  }

  private CommandSpec apply(String text, String... arguments) throws IOException {
    CommandLine command = new CommandLine(new ServeCommand());
    command.parseArgs(arguments);
    ConfigFile.apply(Files.writeString(folder.resolve("conf"), text), command);
    return command.getCommandSpec();
  }

  private static Object value(CommandSpec options, String name) {
    return options.findOption(name).getValue();
  }
}
