package dev.brood.charts;

import static java.util.stream.Collectors.joining;

import dev.brood.charts.Series.Style;
import java.util.List;
import java.util.Locale;

/** Lays a chart out: the title above the plot, and the legend to its right. */
final class Drawing {
  private static final double LEFT = 76;
  private static final double RIGHT = 660;
  private static final double TOP = 48;
  private static final double BOTTOM = 408;
  private static final double LEGEND = RIGHT + 28;
  private static final double LEGEND_TEXT = LEGEND + 32;
  private static final double ROW = 20;
  private static final String CENTRED = "text-anchor='middle'";

  /** The first seven are Okabe and Ito's, which colour-blind readers can tell apart. */
  private static final List<String> COLOURS =
      List.of(
          "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#7b3294",
          "#8c510a", "#808080", "#99a600", "#b2182b");

  private final List<Series> series;
  private final List<String> names;
  private final Scale x;
  private final Scale y;
  private final Svg svg;

  Drawing(Axis xAxis, Axis yAxis, List<Series> series) {
    this.series = series;
    names = series.stream().map(Series::name).distinct().toList();
    List<Point> points = series.stream().flatMap(s -> s.points().stream()).toList();
    x = Scale.fit(xAxis, points.stream().mapToDouble(Point::x).summaryStatistics(), LEFT, RIGHT);
    y = Scale.fit(yAxis, points.stream().mapToDouble(Point::y).summaryStatistics(), BOTTOM, TOP);
    int longest = names.stream().mapToInt(String::length).max().orElse(0);
    svg =
        new Svg(
            longest == 0 ? LEGEND : LEGEND_TEXT + longest * Svg.CHARACTER_WIDTH + 8,
            Math.max(BOTTOM + 56, TOP + (names.size() + 1) * ROW));
  }

  String draw(String title) {
    svg.text(LEFT, TOP - 20, "font-size='15' font-weight='bold'", title);
    drawAxes();
    ChartLabels labels = new ChartLabels(svg, LEFT, LEGEND - 4);
    series.forEach(one -> drawSeries(one, labels));
    for (Series one : series) {
      for (Point point : one.points()) {
        if (!point.label().isEmpty()) {
          labels.draw(x.pixel(point.x()), y.pixel(point.y()), point.label());
        }
      }
    }
    drawLegend();
    return svg.finish();
  }

  private void drawAxes() {
    for (double tick : x.ticks()) {
      svg.line(x.pixel(tick), TOP, x.pixel(tick), BOTTOM, "stroke='#e4e4e4'");
      svg.text(x.pixel(tick), BOTTOM + 18, CENTRED, x.axis().format().apply(tick));
    }
    for (double tick : y.ticks()) {
      svg.line(LEFT, y.pixel(tick), RIGHT, y.pixel(tick), "stroke='#e4e4e4'");
      svg.text(LEFT - 7, y.pixel(tick) + 4, "text-anchor='end'", y.axis().format().apply(tick));
    }
    svg.element(
        "<path d='M%.0f %.0fV%.0fH%.0f' fill='none' stroke='#666'/>", LEFT, TOP, BOTTOM, RIGHT);
    svg.text((LEFT + RIGHT) / 2, BOTTOM + 42, CENTRED, x.axis().title());
    svg.text(-(TOP + BOTTOM) / 2, 18, CENTRED + " transform='rotate(-90)'", y.axis().title());
  }

  private void drawSeries(Series one, ChartLabels labels) {
    if (one.style() == Style.MARKS || one.points().size() == 1) {
      for (Point point : one.points()) {
        mark(one, x.pixel(point.x()), y.pixel(point.y()));
        labels.avoid(x.pixel(point.x()), y.pixel(point.y()));
      }
    } else {
      String points =
          one.points().stream()
              .map(p -> String.format(Locale.ROOT, "%.1f,%.1f", x.pixel(p.x()), y.pixel(p.y())))
              .collect(joining(" "));
      svg.element("<polyline points='%s' fill='none' %s/>", points, stroke(one));
    }
  }

  private void drawLegend() {
    double row = TOP + 6;
    for (String name : names) {
      if (name.isEmpty()) {
        continue;
      }
      for (Series one : series) {
        if (one.name().equals(name) && one.style() == Style.MARKS) {
          mark(one, LEGEND + 12, row);
        } else if (one.name().equals(name)) {
          svg.line(LEGEND, row, LEGEND + 24, row, stroke(one));
        }
      }
      svg.text(LEGEND_TEXT, row + 4, "", name);
      row += ROW;
    }
  }

  private void mark(Series one, double atX, double atY) {
    svg.element(
        "<circle cx='%.1f' cy='%.1f' r='4.5' fill='%s' stroke='#fff'/>", atX, atY, colour(one));
  }

  private String stroke(Series one) {
    String dashes = one.style() == Style.DASHED ? " stroke-dasharray='6 4'" : "";
    return "stroke='" + colour(one) + "' stroke-width='2' stroke-linejoin='round'" + dashes;
  }

  private String colour(Series one) {
    return COLOURS.get(names.indexOf(one.name()) % COLOURS.size());
  }
}
