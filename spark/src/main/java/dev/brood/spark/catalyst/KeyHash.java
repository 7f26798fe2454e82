package dev.brood.spark.catalyst;

import dev.brood.KeyHasher;
import dev.brood.KeyRules;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;

/**
 * The hash that a filter gives a key, or null for a null. Every column passes through here, so this
 * is where types are checked.
 */
public final class KeyHash extends UnaryCall implements LongUnaryOperator, ToLongFunction<Object> {
  private static final long serialVersionUID = 1;

  private final long seed;
  private final boolean ignoreCase;
  private final boolean trim;
  private transient @Nullable KeyHasher hasher;

  public KeyHash(Expression key, long seed, boolean ignoreCase, boolean trim) {
    super(key);
    this.seed = seed;
    this.ignoreCase = ignoreCase;
    this.trim = trim;
  }

  static KeyHash of(KeyHasher hasher, Expression key) {
    return new KeyHash(key, hasher.seed(), hasher.rules().ignoreCase(), hasher.rules().trim());
  }

  public static Column column(KeyHasher hasher, Column key) {
    return ExpressionUtils.column(of(hasher, ExpressionUtils.expression(key)));
  }

  @Override
  public long applyAsLong(long key) {
    return hasher().hash(key);
  }

  @Override
  public long applyAsLong(Object key) {
    return hasher().hash(key instanceof UTF8String text ? text.getBytes() : (byte[]) key);
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    Object key = child().eval(row);
    if (key == null) {
      return null;
    }
    return key instanceof Number number ? applyAsLong(number.longValue()) : applyAsLong(key);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    Class<?> view =
        child().dataType() instanceof IntegralType ? LongUnaryOperator.class : ToLongFunction.class;
    String self = context.addReferenceObj("keyHash", this, view.getName());
    ExprCode key = child().genCode(context);
    String code =
        "long %s = %s ? 0L : %s.applyAsLong(%s);"
            .formatted(result.value(), key.isNull(), self, key.value());
    return new ExprCode(after(key.code(), code), key.isNull(), result.value());
  }

  @Override
  public boolean nullable() {
    return child().nullable();
  }

  @Override
  public TypeCheckResult checkInputDataTypes() {
    DataType given = child().dataType();
    if (given instanceof NullType) {
      return super.checkInputDataTypes();
    }
    Optional<KeyType> type = KeyType.of(given);
    if (type.isEmpty()) {
      return new TypeCheckResult.TypeCheckFailure(
          given instanceof StringType
              ? "a filter compares bytes, so it would miss keys that are equal as " + given.sql()
              : "a key must be integral, string or binary, not " + given.sql());
    }
    KeyType stored = KeyType.markedIn(seed).orElse(type.get());
    return stored == type.get()
        ? super.checkInputDataTypes()
        : new TypeCheckResult.TypeCheckFailure(
            "the filter was built from %s, so no %s can match it; cast the key"
                .formatted(stored.description(), given.sql()));
  }

  @Override
  public DataType dataType() {
    return DataTypes.LongType;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new KeyHash(children.head(), seed, ignoreCase, trim);
  }

  @Override
  public String prettyName() {
    return "brood_key";
  }

  @Override
  List<Object> fields() {
    return List.of(child(), seed, ignoreCase, trim);
  }

  private KeyHasher hasher() {
    if (hasher == null) {
      hasher = KeyHasher.of(seed, new KeyRules(ignoreCase, trim));
    }
    return hasher;
  }
}
