package dev.brood.charts;

import java.util.List;

/** Points that are drawn one way. */
record Series(String name, Style style, List<Point> points) {
  enum Style {
    LINE,
    DASHED,
    MARKS
  }
}
