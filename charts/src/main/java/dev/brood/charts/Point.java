package dev.brood.charts;

/** A point, with a label to draw beside it unless that is empty. */
public record Point(double x, double y, String label) {
  /** A point without a label. */
  public Point(double x, double y) {
    this(x, y, "");
  }
}
