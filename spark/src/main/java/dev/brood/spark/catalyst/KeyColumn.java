package dev.brood.spark.catalyst;

import static java.util.stream.Collectors.joining;

import dev.brood.KeyKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.TempResolvedColumn;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A key's column, seen as a list of parts: itself, or the fields of a struct at any depth. */
final class KeyColumn {
  private final DataType type;
  private final List<KeyPart> parts = new ArrayList<>();

  /**
   * @param declared the type, where Spark would show a {@code char(n)} as a string
   * @param reader from the column's value to the part's; null gives null
   */
  record KeyPart(DataType declared, UnaryOperator<@Nullable Object> reader) {}

  private KeyColumn(DataType type, Metadata metadata) {
    this.type = type;
    addParts(type, metadata, value -> value);
  }

  /** Takes a resolved expression. */
  static KeyColumn of(Expression key) {
    return new KeyColumn(key.dataType(), metadataOf(key));
  }

  static KeyColumn of(Dataset<?> rows, Column key) {
    StructField field = rows.select(key.as("key")).schema().fields()[0];
    return new KeyColumn(field.dataType(), field.metadata());
  }

  List<KeyPart> parts() {
    return parts;
  }

  /** A column of nothing but nulls, which has no keys and so suits any filter. */
  boolean isVoid() {
    return type instanceof NullType;
  }

  boolean isStruct() {
    return type instanceof StructType;
  }

  /** Why the column's values cannot be keys, if so. */
  Optional<String> fault() {
    return parts.stream()
        .map(KeyPart::declared)
        .filter(part -> PartType.of(part).isEmpty())
        .findFirst()
        .map(
            part ->
                part instanceof StringType
                    ? "a filter compares bytes, so it would miss keys that are equal as "
                        + part.sql()
                    : "a key must be integral, decimal, string, binary, boolean, date, timestamp"
                        + " or a struct of these, not "
                        + part.sql());
  }

  /** Empty if the column has a {@link #fault}. */
  List<StoredPart> stored() {
    return fault().isPresent()
        ? List.of()
        : parts.stream().map(part -> StoredPart.of(part.declared())).toList();
  }

  List<PartType> types() {
    return stored().stream().map(StoredPart::type).toList();
  }

  /** The kind of a filter that is built from this column. */
  KeyKind kind() {
    return type instanceof IntegralType ? KeyKind.NUMBER : KeyKind.fields(parts.size());
  }

  @Override
  public String toString() {
    String types = parts.stream().map(part -> part.declared().sql()).collect(joining(", "));
    return isStruct() ? "STRUCT<" + types + ">" : types;
  }

  private void addParts(DataType type, Metadata metadata, UnaryOperator<@Nullable Object> reader) {
    // Metadata can outlive a change of type, as when a union widens a column.
    DataType declared =
        CharVarcharUtils.getRawType(metadata)
            .filter(raw -> CharVarcharUtils.replaceCharVarcharWithString(raw).sameType(type))
            .getOrElse(() -> type);
    if (!(declared instanceof StructType struct) || struct.isEmpty()) {
      parts.add(new KeyPart(declared, reader));
      return;
    }
    for (int i = 0; i < struct.length(); i++) {
      StructField field = struct.fields()[i];
      var getter = InternalRow.getAccessor(field.dataType(), true);
      int ordinal = i;
      addParts(
          field.dataType(),
          field.metadata(),
          key -> reader.apply(key) instanceof InternalRow row ? getter.apply(row, ordinal) : null);
    }
  }

  private static Metadata metadataOf(Expression key) {
    if (key instanceof TempResolvedColumn column) {
      return metadataOf(column.child());
    } else if (key instanceof OuterReference outer) {
      return outer.e().metadata();
    } else if (key instanceof GetStructField field) {
      return field.metadata();
    }
    return key instanceof NamedExpression named ? named.metadata() : Metadata.empty();
  }
}
