package dev.brood.bench.report;

import static dev.brood.bench.contender.Entrant.BROOD;

import dev.brood.bench.contender.Entrant;
import dev.brood.bench.measure.Case;
import dev.brood.bench.measure.Figures;
import dev.brood.bench.measure.Keys;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The figures of one size, with a column for each contender and a row for each operation. */
public final class Tables {
  private final Figures figures;
  private final int keys;
  private final List<Case> cases;
  private final List<Entrant> entrants;

  public Tables(Figures figures, List<Case> cases, int keys) {
    this.figures = figures;
    this.keys = keys;
    this.cases = cases.stream().filter(c -> c.keys() == keys).toList();
    entrants = this.cases.stream().map(Case::entrant).distinct().sorted().toList();
  }

  public void appendTimes(Page page) {
    if (cases.isEmpty()) {
      return;
    }
    page.heading(Keys.count(keys) + " keys");
    page.paragraph(
        "Times are nanoseconds a key. The brackets give that time over Brood's for the same work,"
            + " so above 1 Brood is faster.");
    List<List<String>> rows = new ArrayList<>();
    rows.add(row("bits a key", e -> Page.number("%.2f", figures.bitsPerKey(e, keys))));
    rows.add(row("measured rate", e -> Page.percent(figures.rate(e, keys))));
    works().forEach(work -> rows.add(row(title(work), entrant -> time(work.by(entrant)))));
    page.table(row("", Entrant::title), rows);
    appendNoise(page, figures, cases.stream().map(Case::name));
  }

  /** Says how much the samples of these benchmarks scatter. */
  public static void appendNoise(Page page, Figures figures, Stream<String> benchmarks) {
    double[] spreads =
        benchmarks.mapToDouble(figures::spread).filter(Double::isFinite).sorted().toArray();
    if (spreads.length > 0) {
      page.paragraph(
          Page.format(
              "The middle half of a benchmark's samples typically spans %.0f%% of its time,"
                  + " and %.0f%% at worst.",
              100 * spreads[spreads.length / 2], 100 * spreads[spreads.length - 1]));
    }
  }

  public void appendAllocation(Page page) {
    List<List<String>> rows =
        works().stream()
            .filter(work -> work.threads() == 1)
            .map(w -> row(title(w), e -> Page.number("%.1f", figures.allocation(w.by(e)))))
            .filter(row -> row.stream().skip(1).anyMatch(cell -> !cell.isEmpty()))
            .toList();
    if (!rows.isEmpty()) {
      page.heading("Bytes allocated for each key, at " + Keys.count(keys) + " keys");
      page.table(row("", Entrant::title), rows);
    }
  }

  private List<Case> works() {
    return cases.stream()
        .map(c -> c.by(BROOD))
        .distinct()
        .sorted(Comparator.comparingInt(Case::threads).thenComparing(Case::operation))
        .toList();
  }

  private String time(Case measured) {
    double nanos = figures.nanos(measured);
    return measured.entrant() == BROOD
        ? Page.nanos(nanos)
        : Page.nanosOver(nanos, figures.nanos(measured.by(BROOD)));
  }

  private List<String> row(String title, Function<Entrant, String> cell) {
    List<String> row = new ArrayList<>(List.of(title));
    entrants.forEach(entrant -> row.add(cell.apply(entrant)));
    return row;
  }

  private static String title(Case work) {
    return work.operation().title() + (work.threads() > 1 ? ", 2 threads" : "");
  }
}
