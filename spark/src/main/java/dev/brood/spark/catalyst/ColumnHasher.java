package dev.brood.spark.catalyst;

import static dev.brood.friend.CoreAccess.CORE;

import dev.brood.KeyEncoder;
import dev.brood.KeyHasher;
import dev.brood.KeyKind;
import dev.brood.KeyRules;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.BinaryType;

/** Hashes the values of a column that a filter has accepted, as keys of that filter's kind. */
final class ColumnHasher {
  private static final int UUID_BYTES = 16;

  private final KeyHasher hasher;
  private final KeyKind kind;
  private final List<KeyColumn.KeyPart> parts;
  private final PartType[] types;
  private final boolean isStruct;

  /** Whether a whole number is the library's {@code long} key, and not its text. */
  private final boolean takesLongs;

  private final boolean takesUuidBytes;
  private final KeyEncoder<Object[]> fields;
  private final KeyEncoder<Object[]> fieldsAndNulls;

  ColumnHasher(FilterKeys filter, KeyColumn column, List<PartType> given) {
    hasher = filter.hasher();
    kind = filter.kind();
    parts = column.parts();
    types = filter.reading(given).toArray(PartType[]::new);
    isStruct = column.isStruct();
    takesLongs = kind.equals(KeyKind.NUMBER) || (kind.equals(KeyKind.UNKNOWN) && !isStruct);
    takesUuidBytes = kind.equals(KeyKind.UUID) && parts.get(0).declared() instanceof BinaryType;
    fields = encoderOf(parts.size());
    fieldsAndNulls = encoderOf(parts.size() + 1);
  }

  long hash(long key) {
    return takesLongs ? hasher.hash(key) : hashOne(key);
  }

  long hash(Object key) {
    if (!isStruct) {
      return hashOne(types[0].toField(key));
    }
    Object[] values = new Object[types.length];
    for (int i = 0; i < values.length; i++) {
      Object value = parts.get(i).reader().apply(key);
      if (value == null) {
        return hashWithNulls(key);
      }
      values[i] = types[i].toField(value);
    }
    return values.length == 1 ? hashOne(values[0]) : hasher.hash(values, fields);
  }

  private long hashOne(Object field) {
    if (field instanceof byte[] bytes) {
      // Key rules apply to texts, but not to a UUID's bytes.
      return takesUuidBytes && bytes.length == UUID_BYTES
          ? KeyHasher.of(hasher.seed(), KeyRules.EXACT).hash(bytes)
          : CORE.hashText(kind, hasher, bytes, 0, bytes.length);
    }
    return takesLongs && field instanceof Number number && isLong(number)
        ? hasher.hash(number.longValue())
        : hasher.hash(new Object[] {field}, fields);
  }

  /**
   * Spark finds two structs equal if their nulls match, so such a struct is a key. It gets one more
   * field, which tells its nulls from empty texts.
   */
  private long hashWithNulls(Object key) {
    Object[] values = new Object[types.length + 1];
    StringBuilder nulls = new StringBuilder();
    for (int i = 0; i < types.length; i++) {
      Object value = parts.get(i).reader().apply(key);
      values[i] = value == null ? "" : types[i].toField(value);
      nulls.append(value == null ? '1' : '0');
    }
    values[types.length] = nulls;
    return hasher.hash(values, fieldsAndNulls);
  }

  private static boolean isLong(Number number) {
    return !(number instanceof BigDecimal decimal)
        || decimal.compareTo(BigDecimal.valueOf(decimal.longValue())) == 0;
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // No array of a generic type can be made otherwise.
  private static KeyEncoder<Object[]> encoderOf(int count) {
    KeyEncoder.Field<Object[]>[] fields = new KeyEncoder.Field[count];
    Arrays.setAll(fields, i -> (KeyEncoder.Field<Object[]>) values -> values[i]);
    return KeyEncoder.fields(fields);
  }
}
