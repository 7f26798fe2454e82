package dev.brood.charts;

import java.util.ArrayList;
import java.util.List;

/** Places each label in the nearest spot beside its point that no mark or earlier label has. */
final class ChartLabels {
  private static final double HEIGHT = 14;
  private static final double GAP = 8;
  private static final int[] ROWS_AWAY = {0, -1, 1, -2, 2, -3, 3};

  private record Box(double left, double right, double middle) {
    boolean overlaps(Box other) {
      return left < other.right
          && other.left < right
          && Math.abs(middle - other.middle) < HEIGHT - 1;
    }
  }

  private final Svg svg;
  private final double left;
  private final double right;
  private final List<Box> taken = new ArrayList<>();

  ChartLabels(Svg svg, double left, double right) {
    this.svg = svg;
    this.left = left;
    this.right = right;
  }

  void avoid(double x, double y) {
    taken.add(new Box(x - GAP / 2, x + GAP / 2, y));
  }

  void draw(double x, double y, String label) {
    Box box = freeBox(x, y, label.length() * Svg.CHARACTER_WIDTH);
    taken.add(box);
    boolean after = box.left > x;
    double edge = after ? box.left : box.right;
    if (box.middle != y) {
      svg.line(x, y, edge, box.middle, "stroke='#999'");
    }
    svg.text(edge, box.middle + 4, after ? "" : "text-anchor='end'", label);
  }

  private Box freeBox(double x, double y, double width) {
    for (int rows : ROWS_AWAY) {
      for (double start : new double[] {x + GAP, x - GAP - width}) {
        Box box = new Box(start, start + width, y + rows * HEIGHT);
        if (box.left >= left && box.right <= right && taken.stream().noneMatch(box::overlaps)) {
          return box;
        }
      }
    }
    return new Box(x + GAP, x + GAP + width, y);
  }
}
