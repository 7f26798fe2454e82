package dev.brood.charts;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Horizontal bars in panels side by side, written as SVG. Each row has a bar in every panel. Bars
 * start at zero and carry their values, so the chart needs neither axes nor a legend.
 */
public final class BarChart {
  private static final double MARGIN = 16;
  private static final double LABEL_WIDTH = 236;
  private static final double PANEL_WIDTH = 296;
  private static final double LONGEST_BAR = PANEL_WIDTH - 60;
  private static final double TOP = 92;
  private static final double ROW = 40;
  private static final double BAR = 22;
  private static final String BOLD = "font-weight='bold'";
  private static final String MUTED = "fill='#666'";

  private final String title;
  private final String subtitle;
  private final List<String> panels;
  private final List<Row> rows = new ArrayList<>();

  /**
   * One thing that is compared.
   *
   * @param note stands in small letters under the label
   * @param highlighted whether its bars are coloured rather than grey
   * @param values one for each panel, none of them negative
   */
  public record Row(String label, String note, boolean highlighted, List<Double> values) {}

  /** An empty chart with a panel for each heading. */
  public BarChart(String title, String subtitle, List<String> panels) {
    this.title = title;
    this.subtitle = subtitle;
    this.panels = List.copyOf(panels);
  }

  /** Adds a row under the others. */
  public void add(Row row) {
    rows.add(row);
  }

  /** The chart as an SVG document. */
  public String toSvg() {
    Svg svg = new Svg(left(panels.size()), TOP + rows.size() * ROW + MARGIN / 2);
    svg.text(MARGIN, 28, "font-size='16' " + BOLD, title);
    svg.text(MARGIN, 47, MUTED, subtitle);
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      svg.text(MARGIN, TOP + i * ROW + 13, "font-size='13' " + weight(row), row.label());
      svg.text(MARGIN, TOP + i * ROW + 27, "font-size='11' " + MUTED, row.note());
    }
    for (int panel = 0; panel < panels.size(); panel++) {
      drawPanel(svg, panel);
    }
    return svg.finish();
  }

  private void drawPanel(Svg svg, int panel) {
    double left = left(panel);
    double most = rows.stream().mapToDouble(row -> row.values().get(panel)).max().orElse(0);
    svg.text(left, TOP - 12, BOLD, panels.get(panel));
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      double value = row.values().get(panel);
      double length = most == 0 ? 0 : LONGEST_BAR * value / most;
      double top = TOP + i * ROW + 5;
      svg.element(
          "<rect x='%.1f' y='%.1f' width='%.1f' height='%.0f' fill='%s'/>",
          left, top, length, BAR, row.highlighted() ? "#0072b2" : "#b4b9be");
      svg.text(left + length + 6, top + 15, weight(row), String.format(Locale.ROOT, "%.1f", value));
    }
    svg.line(left, TOP, left, TOP + rows.size() * ROW - 8, "stroke='#666'");
  }

  private static double left(int panel) {
    return MARGIN + LABEL_WIDTH + panel * PANEL_WIDTH;
  }

  private static String weight(Row row) {
    return row.highlighted() ? BOLD : "";
  }
}
