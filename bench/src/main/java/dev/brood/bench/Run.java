package dev.brood.bench;

import dev.brood.bench.measure.Case;
import dev.brood.bench.measure.Effort;
import dev.brood.bench.report.Output;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What the command line asked for. */
record Run(Path root, boolean quick, List<Pattern> names) {
  Effort effort() {
    return quick ? Effort.QUICK : Effort.FULL;
  }

  /**
   * The cases that a name matches, or all of them if no name was given.
   *
   * @throws IllegalArgumentException if there is none
   */
  List<Case> select(List<Case> all) {
    List<Case> selected = all.stream().filter(this::wants).toList();
    if (selected.isEmpty()) {
      throw new IllegalArgumentException(
          "no benchmark matches " + names + "; `bench/run list` shows their names");
    }
    return selected;
  }

  /** Only a whole run at full size may change the manual. */
  Output output() {
    return new Output(root.resolve(quick || !names.isEmpty() ? "bench/target" : "docs"));
  }

  /** A file that is no part of the manual. */
  Path scratch(String name) {
    return root.resolve("bench/target").resolve(name);
  }

  String command(String suite) {
    StringBuilder command = new StringBuilder("bench/run " + suite + (quick ? " --quick" : ""));
    names.forEach(name -> command.append(" '").append(name).append("'"));
    return command.toString();
  }

  private boolean wants(Case candidate) {
    return names.isEmpty() || names.stream().anyMatch(n -> n.matcher(candidate.name()).find());
  }
}
