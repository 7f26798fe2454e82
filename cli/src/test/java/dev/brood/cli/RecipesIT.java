package dev.brood.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each recipe whose {@code console} blocks call {@code brood}, in one shell and an empty
 * directory. A command starts with "$ ", and goes on after a trailing \ or |, or through a
 * here-document that ends with EOF. The lines below it are what it must print, where ... stands for
 * any text. Every command must succeed.
 */
@EnabledOnOs(OS.LINUX)
@Timeout(value = 300, threadMode = ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class RecipesIT {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```$");
  private static final Pattern CALLS_BROOD = Pattern.compile("(?m)(^|[ (])brood \\w");
  private static final String SEPARATOR = "--- next command ---";
  private static final String PRELUDE =
      """
      set -e -o pipefail
      brood() { "$JAVA" -XX:TieredStopAtLevel=1 -jar "$JAR" "$@"; }
      """;

  @TempDir Path dir;

  private record TypedCommand(String text, StringBuilder output) {}

  static List<Path> pages() throws IOException {
    List<Path> pages = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("../docs/recipes"))) {
      for (Path page : files.sorted().toList()) {
        if (CALLS_BROOD.matcher(blocks(page, "console")).find()) {
          pages.add(page);
        }
      }
    }
    return pages;
  }

  @ParameterizedTest
  @MethodSource("pages")
  void aRecipePrintsWhatItsPageShows(Path page) throws Exception {
    assertThat(blocks(page, "sh")).as("commands that no test runs").isEmpty();
    List<TypedCommand> commands = commands(blocks(page, "console"));
    String script =
        commands.stream().map(TypedCommand::text).collect(joining("echo " + SEPARATOR + "\n"));
    assumeTrue(!script.contains("duckdb ") || isInstalled("duckdb"), "DuckDB is not installed");
    ProcessBuilder builder = new ProcessBuilder("bash", "-c", PRELUDE + script);
    builder.environment().put("JAVA", System.getProperty("java.home") + "/bin/java");
    builder.environment().put("JAR", Path.of("target/brood.jar").toAbsolutePath().toString());
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    Process shell = builder.directory(dir.toFile()).redirectErrorStream(true).start();
    shell.getOutputStream().close();
    String printed = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).as(printed).isZero();

    String[] outputs = printed.split(SEPARATOR + "\n", -1);
    for (int i = 0; i < commands.size(); i++) {
      String shown = Pattern.quote(commands.get(i).output().toString());
      assertThat(outputs[i])
          .as(commands.get(i).text())
          .matches(shown.replace("...", "\\E(?s:.*)\\Q"));
    }
  }

  private static boolean isInstalled(String program) {
    return Stream.of(System.getenv("PATH").split(":"))
        .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
  }

  private static String blocks(Path page, String language) throws IOException {
    return BLOCK
        .matcher(Files.readString(page))
        .results()
        .filter(block -> block.group(1).equals(language))
        .map(block -> block.group(2))
        .collect(joining());
  }

  private static List<TypedCommand> commands(String session) {
    List<TypedCommand> commands = new ArrayList<>();
    for (Iterator<String> lines = session.lines().iterator(); lines.hasNext(); ) {
      String line = lines.next();
      if (line.startsWith("$ ")) {
        String text = line.substring(2) + "\n";
        while (text.contains("<<'EOF'")
            ? !text.endsWith("\nEOF\n")
            : text.matches("(?s).*[\\\\|]\n")) {
          text += lines.next() + "\n";
        }
        commands.add(new TypedCommand(text, new StringBuilder()));
      } else {
        commands.get(commands.size() - 1).output().append(line).append('\n');
      }
    }
    return commands;
  }
}
