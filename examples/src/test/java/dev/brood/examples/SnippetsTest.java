package dev.brood.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every block of Java in the manual is quoted from code that the build compiles and runs.
 *
 * <p>The lines just above a block are markers, each naming a file and a snippet in it. The block
 * holds those snippets with an empty line between them. It may open with imports and an empty line;
 * each import must be used by the block, and be one that a named file has or has no need of.
 */
class SnippetsTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern MARKER = Pattern.compile("<!-- snippet: (\\S+)#(\\S+) -->");
  private static final Pattern IMPORT = Pattern.compile("import (?:static )?(\\S+)\\.(\\w+);\n+");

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
    List<String> sources = new ArrayList<>();
    List<String> snippets = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).strip();
      String place = page + ":" + (i + 1);
      Matcher marker = MARKER.matcher(line);
      if (marker.matches()) {
        List<String> source = Files.readAllLines(ROOT.resolve(marker.group(1)));
        String name = marker.group(2);
        sources.addAll(source);
        snippets.add(between(source, "// snippet-start: " + name, "// snippet-end: " + name));
      } else if (snippets.isEmpty()) {
        assertThat(line).as("%s has no snippet marker", place).isNotEqualTo("```java");
      } else {
        String block = between(lines.subList(i, lines.size()), line, "```");
        assertQuotes(place, block, String.join("\n\n", snippets), sources);
        sources.clear();
        snippets.clear();
      }
    }
  }

  private static void assertQuotes(String place, String block, String code, List<String> sources) {
    Matcher imported = IMPORT.matcher(block);
    while (!block.substring(imported.regionStart()).equals(code) && imported.lookingAt()) {
      assertThat(sources)
          .as("%s shows an import that its source lacks", place)
          .containsAnyOf(imported.group().strip(), "package " + imported.group(1) + ";");
      assertThat(code).as(place).containsPattern("\\b" + imported.group(2) + "\\b");
      imported.region(imported.end(), block.length());
    }
    assertThat(block.substring(imported.regionStart())).as(place).isEqualTo(code);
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
