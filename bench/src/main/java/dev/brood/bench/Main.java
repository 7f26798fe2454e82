package dev.brood.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** What {@code bench/run} starts: {@code ROOT SUITE [--quick] [NAME...]}. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) throws IOException {
    List<String> rest = Arrays.asList(arguments).subList(2, arguments.length);
    try {
      List<Pattern> names =
          rest.stream().filter(word -> !word.equals("--quick")).map(Pattern::compile).toList();
      run(arguments[1], new Run(Path.of(arguments[0]), rest.contains("--quick"), names));
    } catch (IllegalArgumentException e) {
      System.err.println("bench/run: " + e.getMessage());
      System.exit(2);
    }
  }

  private static void run(String suite, Run run) throws IOException {
    switch (suite) {
      case "list" -> new LibrarySuite(run).cases().forEach(c -> System.out.println(c.name()));
      case "apart" -> new LibrarySuite(run).measureApart();
      case "library" -> new LibrarySuite(run).measureAndReport();
      case "growth" -> new GrowthSuite(run).measureAndReport();
      case "huge" -> new HugeSuite(run).measureAndReport();
      default -> throw new IllegalArgumentException("unknown suite " + suite);
    }
  }
}
