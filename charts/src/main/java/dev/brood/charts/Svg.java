package dev.brood.charts;

import java.util.Locale;

/** An SVG document being written. Only text passed to {@link #text} may come from outside. */
final class Svg {
  /** A generous mean width of a character at the usual size; no font is there to ask. */
  static final double CHARACTER_WIDTH = 7;

  private final StringBuilder out = new StringBuilder();

  Svg(double width, double height) {
    element(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%1$.0f' height='%2$.0f'"
            + " viewBox='0 0 %1$.0f %2$.0f' font-family='Helvetica, Arial, sans-serif'"
            + " font-size='12' fill='#222'>",
        width, height);
    element("<rect width='100%%' height='100%%' fill='#fff'/>");
  }

  @SuppressWarnings(
      "AnnotateFormatMethod") // The annotation would be this module's only dependency.
  void element(String format, Object... values) {
    out.append(String.format(Locale.ROOT, format, values)).append('\n');
  }

  void line(double x1, double y1, double x2, double y2, String attributes) {
    element("<path d='M%.1f %.1fL%.1f %.1f' %s/>", x1, y1, x2, y2, attributes);
  }

  void text(double x, double y, String attributes, String text) {
    element("<text x='%.1f' y='%.1f' %s>%s</text>", x, y, attributes, escaped(text));
  }

  String finish() {
    return out + "</svg>\n";
  }

  /** XML has no way to write control characters or half a surrogate pair. */
  private static String escaped(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replaceAll("[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}]", " ");
  }
}
