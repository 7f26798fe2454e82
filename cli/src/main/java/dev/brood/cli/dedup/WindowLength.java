package dev.brood.cli.dedup;

import dev.brood.cli.shell.Units;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** How long a line is remembered: for so many printed lines, or so many milliseconds. */
record WindowLength(long lines, long millis) {
  static final WindowLength FOREVER = new WindowLength(0, 0);

  @Override
  public String toString() {
    return lines > 0 ? "" + lines : millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms";
  }

  static final class Converter implements ITypeConverter<WindowLength> {
    @Override
    public WindowLength convert(String text) {
      if (text.endsWith("m")) {
        throw new TypeConversionException(
            "'" + text + "' could be minutes or millions of lines; write min or M");
      }
      try {
        return text.matches("(?i).*\\d ?[kmgbt]?")
            ? new WindowLength(new Units.Count().convert(text), 0)
            : new WindowLength(0, new Units.Time().convert(text).toMillis());
      } catch (TypeConversionException e) {
        throw new TypeConversionException(
            "'" + text + "' is not a number of lines, such as 1M, or a time, such as 10min");
      }
    }
  }
}
