package dev.brood.bench.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoublePredicate;
import java.util.stream.Collectors;

/** A table of the project's targets beside what was measured. Unmeasured ones are left out. */
public final class Targets {
  private final List<List<String>> rows = new ArrayList<>();

  /** Met only if every measured value is at least the goal. */
  public void atLeast(String target, double goal, double... measured) {
    add(target, value -> value >= goal, measured);
  }

  /** Met only if every measured value is at most the goal. */
  public void atMost(String target, double goal, double... measured) {
    add(target, value -> value <= goal, measured);
  }

  /** Shows a figure that this machine cannot judge, and why. */
  public void unjudged(String target, String reason, double measured) {
    rows.add(List.of(target, Page.number("%.2f", measured), reason));
  }

  public void appendTo(Page page) {
    page.table(List.of("Target", "Measured", "Result"), rows);
  }

  private void add(String target, DoublePredicate meets, double[] measured) {
    if (Arrays.stream(measured).allMatch(Double::isNaN)) {
      return;
    }
    String values =
        Arrays.stream(measured)
            .mapToObj(value -> Double.isNaN(value) ? "-" : Page.format("%.2f", value))
            .collect(Collectors.joining(" / "));
    long taken = Arrays.stream(measured).filter(value -> !Double.isNaN(value)).count();
    long met = Arrays.stream(measured).filter(meets).count();
    String missed = met == 0 ? "**missed**" : "**missed** in " + (taken - met) + " of " + taken;
    rows.add(List.of(target, values, met == taken ? "met" : missed));
  }
}
