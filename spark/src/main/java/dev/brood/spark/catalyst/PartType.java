package dev.brood.spark.catalyst;

import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * What one part of a key can be. Within a type, values that Spark finds equal give one key. The
 * names are saved in filters, so they must not change.
 */
enum PartType {
  NUMBER,
  TEXT,

  /** A text whose trailing spaces do not count. */
  CHAR,

  BOOLEAN,
  DATE,
  TIMESTAMP,
  TIMESTAMP_NTZ;

  /** Empty if equal values of the type could give different keys. */
  static Optional<PartType> of(DataType type) {
    if (type instanceof StringType text) {
      return text.typeName().endsWith(" UTF8_BINARY_RTRIM")
          ? Optional.of(CHAR)
          : Optional.of(text instanceof CharType ? CHAR : TEXT)
              .filter(unused -> text.supportsBinaryEquality());
    } else if (type instanceof BinaryType) {
      return Optional.of(TEXT);
    } else if (type instanceof IntegralType || type instanceof DecimalType) {
      return Optional.of(NUMBER);
    } else if (type instanceof BooleanType) {
      return Optional.of(BOOLEAN);
    } else if (type instanceof DateType) {
      return Optional.of(DATE);
    } else if (type instanceof TimestampType) {
      return Optional.of(TIMESTAMP);
    }
    return type instanceof TimestampNTZType ? Optional.of(TIMESTAMP_NTZ) : Optional.empty();
  }

  boolean isText() {
    return this == TEXT || this == CHAR;
  }

  /** Turns one of Spark's internal values into what {@code KeyEncoder.fields} takes. */
  Object toField(Object value) {
    return switch (this) {
      case NUMBER -> value instanceof Decimal decimal ? decimal.toJavaBigDecimal() : value;
      case TEXT -> value instanceof UTF8String text ? text.getBytes() : value;
      case CHAR ->
          (value instanceof byte[] bytes ? UTF8String.fromBytes(bytes) : (UTF8String) value)
              .trimRight()
              .getBytes();
      case BOOLEAN -> value;
      case DATE -> DateTimeUtils.daysToLocalDate((Integer) value);
      case TIMESTAMP -> DateTimeUtils.microsToInstant((Long) value);
      case TIMESTAMP_NTZ -> DateTimeUtils.microsToLocalDateTime((Long) value);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
