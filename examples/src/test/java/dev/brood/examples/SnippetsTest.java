package dev.brood.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every block of Java in the manual is quoted from code that the build compiles and runs. */
class SnippetsTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern MARKER = Pattern.compile("<!-- snippet: (\\S+)#(\\S+) -->");

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs)
          .filter(page -> page.toString().endsWith(".md") && Files.exists(page))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void snippetsMatchTheirSource(Path page) throws IOException {
    List<String> lines = Files.readAllLines(page);
    for (int i = 1; i < lines.size(); i++) {
      Matcher marker = MARKER.matcher(lines.get(i - 1).strip());
      if (marker.matches()) {
        assertThat(between(lines.subList(i, lines.size()), lines.get(i).strip(), "```"))
            .as("%s:%d", page, i)
            .isEqualTo(source(marker.group(1), marker.group(2)));
      } else {
        assertThat(lines.get(i).strip())
            .as("%s:%d has no snippet marker", page, i)
            .isNotEqualTo("```java");
      }
    }
  }

  private static String source(String file, String name) throws IOException {
    return between(
        Files.readAllLines(ROOT.resolve(file)),
        "// snippet-start: " + name,
        "// snippet-end: " + name);
  }

  /** The lines between two others, without their common indent or any snippet's marks. */
  private static String between(List<String> lines, String start, String end) {
    assertThat(lines.stream().map(String::strip)).containsSubsequence(start, end);
    return lines.stream()
        .dropWhile(line -> !line.strip().equals(start))
        .skip(1)
        .takeWhile(line -> !line.strip().equals(end))
        .filter(line -> !line.strip().startsWith("// snippet-"))
        .collect(Collectors.joining("\n"))
        .stripTrailing()
        .stripIndent();
  }
}
