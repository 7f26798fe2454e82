package dev.brood.spark.catalyst;

import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DecimalType$;
import org.apache.spark.sql.types.IntegralType;

/**
 * What a filter notes about one part of its keys, as in {@code date} or {@code number:8.2}.
 *
 * @param whole the most digits that a number's type has before its point
 * @param fraction the most after it
 */
record StoredPart(PartType type, int whole, int fraction) implements Serializable {
  static final StoredPart BIGINT = of(DataTypes.LongType);

  private static final Pattern NUMBER = Pattern.compile("number:(\\d\\d?)\\.(\\d\\d?)");

  /** Takes a type that gives keys. */
  static StoredPart of(DataType declared) {
    DataType type =
        declared instanceof IntegralType ? DecimalType$.MODULE$.forType(declared) : declared;
    return type instanceof DecimalType it
        ? new StoredPart(PartType.NUMBER, it.precision() - it.scale(), Math.max(0, it.scale()))
        : new StoredPart(PartType.of(type).orElseThrow(), 0, 0);
  }

  static StoredPart parse(String text) {
    Matcher number = NUMBER.matcher(text);
    if (number.matches()) {
      return new StoredPart(
          PartType.NUMBER, Integer.parseInt(number.group(1)), Integer.parseInt(number.group(2)));
    }
    return Stream.of(PartType.values())
        .map(type -> new StoredPart(type, 0, 0))
        .filter(part -> part.toString().equals(text))
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the filter has a key type unknown to this release of brood-spark: " + text));
  }

  /** With room for the other's numbers too. */
  StoredPart widenedTo(StoredPart other) {
    return new StoredPart(type, Math.max(whole, other.whole), Math.max(fraction, other.fraction));
  }

  /** Whether Spark's {@code =} rounds such numbers, so that different ones can be equal. */
  boolean isRoundedBeside(StoredPart other) {
    StoredPart both = widenedTo(other);
    return both.whole + both.fraction > DecimalType.MAX_PRECISION();
  }

  @Override
  public String toString() {
    return type == PartType.NUMBER ? type + ":" + whole + "." + fraction : type.toString();
  }
}
