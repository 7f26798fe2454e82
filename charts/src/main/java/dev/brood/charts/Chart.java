package dev.brood.charts;

import dev.brood.charts.Series.Style;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A chart of lines and labelled marks, written as SVG without a display or fonts.
 *
 * <pre>{@code
 * new Chart("Space", Axis.log("rate").percent(), Axis.linear("bits a key"))
 *     .line("Bloom", List.of(new Point(0.01, 9.6), new Point(0.001, 14.4)))
 *     .scatter("measured", List.of(new Point(0.001, 12.6, "Brood")))
 *     .save(Path.of("space.svg"));
 * }</pre>
 *
 * <p>Series of one name share a colour and a row of the legend; the empty name has no row. Points
 * that an axis cannot show, such as NaN, are left out.
 */
public final class Chart {
  private final String title;
  private final Axis x;
  private final Axis y;
  private final List<Series> series = new ArrayList<>();

  /** An empty chart. */
  public Chart(String title, Axis x, Axis y) {
    this.title = title;
    this.x = x;
    this.y = y;
  }

  /** The line above the plot. */
  public String title() {
    return title;
  }

  /** Joins the points in order. */
  public Chart line(String name, List<Point> points) {
    return add(name, Style.LINE, points);
  }

  /** As {@link #line}, with dashes. */
  public Chart dashed(String name, List<Point> points) {
    return add(name, Style.DASHED, points);
  }

  /** Marks each point. */
  public Chart scatter(String name, List<Point> points) {
    return add(name, Style.MARKS, points);
  }

  /** The chart as an SVG document. */
  public String toSvg() {
    return new Drawing(x, y, series).draw(title);
  }

  /** Writes {@link #toSvg} to a file. */
  public void save(Path file) throws IOException {
    Files.writeString(file, toSvg());
  }

  private Chart add(String name, Style style, List<Point> points) {
    List<Point> shown = points.stream().filter(p -> x.canShow(p.x()) && y.canShow(p.y())).toList();
    series.add(new Series(name, style, shown));
    return this;
  }
}
