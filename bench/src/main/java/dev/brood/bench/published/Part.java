package dev.brood.bench.published;

import dev.brood.bench.report.Page;
import dev.brood.charts.Chart;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table of the page, and its chart if it has one. */
record Part(List<String> header, List<List<String>> rows, @Nullable Chart chart) {
  String table() {
    return Page.tableOf(header, rows);
  }

  static String percent(double share, int decimals) {
    return Page.number("%." + decimals + "f%%", 100 * share);
  }
}
