package dev.brood.cli.shell;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Rates, counts, sizes and durations as people type and read them. */
public final class Units {
  private static final MathContext THREE_DIGITS = new MathContext(3);

  private Units() {}

  /** Reads {@code 0.1%}, {@code 0.001} or {@code 1e-3}. */
  public static final class Rate implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      Quantity typed = new Quantity(text, "a rate between 0 and 1, such as 0.1%, 0.001 or 1e-3");
      double rate =
          switch (typed.unit) {
            case "" -> typed.number.doubleValue();
            case "%" -> typed.number.movePointLeft(2).doubleValue();
            default -> throw typed.refusal();
          };
      if (rate <= 0 || rate >= 1) {
        throw typed.refusal();
      }
      return rate;
    }
  }

  /** Reads {@code 50000}, {@code 50,000}, {@code 50k}, {@code 1.5M}, {@code 3B} or {@code 1e9}. */
  public static final class Count implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      Quantity typed = new Quantity(text, "a whole number from 1 up, such as 50000, 50k or 1.5M");
      long scale =
          switch (typed.unit) {
            case "" -> 1;
            case "k" -> 1_000;
            case "m" -> 1_000_000;
            case "g", "b" -> 1_000_000_000;
            case "t" -> 1_000_000_000_000L;
            default -> throw typed.refusal();
          };
      return typed.times(scale, RoundingMode.UNNECESSARY);
    }
  }

  /** Reads {@code 4096}, {@code 64MB} (decimal) or {@code 192MiB} (binary). */
  public static final class Bytes implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      Quantity typed = new Quantity(text, "a size such as 4096, 64MB or 2GiB");
      if (!typed.unit.matches("([kmgt]i?)?b?")) {
        throw typed.refusal();
      }
      int power = typed.unit.isEmpty() ? 0 : "bkmgt".indexOf(typed.unit.charAt(0));
      long scale = (long) Math.pow(typed.unit.contains("i") ? 1024 : 1000, power);
      return typed.times(scale, RoundingMode.DOWN);
    }
  }

  /** Reads {@code 500ms}, {@code 30s}, {@code 10min}, {@code 1.5h}, {@code 7d} or {@code 2w}. */
  public static final class Time implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      Quantity typed = new Quantity(text, "a duration such as 30s, 10min, 2h or 7d");
      long millis =
          switch (typed.unit) {
            case "ms" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1_000;
            case "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hr", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> 86_400_000;
            case "w", "week", "weeks" -> 604_800_000;
            default -> throw typed.refusal();
          };
      return Duration.ofMillis(typed.times(millis, RoundingMode.UP));
    }
  }

  /** Three digits at most: {@code 0.1%}, or {@code 1e-6} below a thousandth of a percent. */
  public static String formatRate(double rate) {
    BigDecimal rounded = new BigDecimal(rate, THREE_DIGITS).stripTrailingZeros();
    if (rate == 0 || rate >= 1e-5) {
      return rounded.movePointRight(2).toPlainString() + "%";
    }
    int exponent = rounded.precision() - rounded.scale() - 1;
    return rounded.movePointLeft(exponent).toPlainString() + "e" + exponent;
  }

  /** With separators: {@code 663,473}. {@code String.format} would load 20 ms of locale data. */
  public static String formatCount(long count) {
    StringBuilder digits = new StringBuilder(Long.toString(count));
    for (int at = digits.length() - 3; at > (count < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** With a regular noun: {@code 1 key}, {@code 2,000 keys}. */
  public static String formatCount(long count, String noun) {
    return formatCount(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Three digits at most, in decimal units: {@code 79.7 MB}. */
  public static String formatBytes(long bytes) {
    BigDecimal rounded = new BigDecimal(bytes, THREE_DIGITS);
    int power = (rounded.precision() - rounded.scale() - 1) / 3;
    String unit = power == 0 ? " B" : " " + "kMGTPE".charAt(power - 1) + "B";
    return rounded.movePointLeft(3 * power).stripTrailingZeros().toPlainString() + unit;
  }

  /** A number and the unit after it. A comma is read only where it must separate thousands. */
  private static final class Quantity {
    private static final Pattern FORM =
        Pattern.compile(
            "((?:[1-9]\\d{0,2}(?:,\\d{3})+(?=$)|\\d[\\d_]*\\.?\\d*|\\.\\d+)(?:e[+-]?\\d{1,3})?)"
                + " ?([a-z%]*)");

    final BigDecimal number;
    final String unit;
    private final String complaint;

    Quantity(String text, String expected) {
      complaint = "'" + text + "' is not " + expected;
      Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
      if (!parts.matches()) {
        throw refusal();
      }
      number = new BigDecimal(parts.group(1).replace(",", "").replace("_", ""));
      unit = parts.group(2);
    }

    long times(long scale, RoundingMode rounding) {
      long product;
      try {
        product = number.multiply(BigDecimal.valueOf(scale)).setScale(0, rounding).longValueExact();
      } catch (ArithmeticException e) {
        throw refusal();
      }
      if (product < 1) {
        throw refusal();
      }
      return product;
    }

    TypeConversionException refusal() {
      return new TypeConversionException(complaint);
    }
  }
}
