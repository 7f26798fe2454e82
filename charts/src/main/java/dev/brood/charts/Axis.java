package dev.brood.charts;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.DoubleFunction;

/**
 * One axis of a {@link Chart}. It spans the data, out to round numbers.
 *
 * @param format writes a tick's value
 */
public record Axis(
    String title, boolean logarithmic, boolean zeroed, DoubleFunction<String> format) {
  /** A linear axis. */
  public static Axis linear(String title) {
    return new Axis(title, false, false, Axis::number);
  }

  /** A logarithmic axis. Points at or below zero are left out. */
  public static Axis log(String title) {
    return new Axis(title, true, false, Axis::number);
  }

  /** This linear axis, reaching to zero. */
  public Axis fromZero() {
    return new Axis(title, logarithmic, true, format);
  }

  /** This axis, showing 0.25 as 25%. */
  public Axis percent() {
    return new Axis(
        title, logarithmic, zeroed, v -> v > 0 && v < 0.99e-5 ? number(v) : number(100 * v) + "%");
  }

  boolean canShow(double value) {
    return Double.isFinite(value) && (!logarithmic || value > 0);
  }

  private static String number(double value) {
    BigDecimal rounded = new BigDecimal(value, new MathContext(6)).stripTrailingZeros();
    int exponent = rounded.precision() - rounded.scale() - 1;
    if (exponent < -4 || exponent >= 15) {
      return rounded.movePointLeft(exponent).toPlainString() + "e" + exponent;
    }
    int thousands = Math.max(0, exponent / 3);
    return rounded.movePointLeft(3 * thousands).toPlainString()
        + " kMGT".substring(thousands, thousands + 1).strip();
  }
}
