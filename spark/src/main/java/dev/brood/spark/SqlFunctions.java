package dev.brood.spark;

import dev.brood.spark.catalyst.MightContain;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Tuple3;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/**
 * Gives SQL and PySpark {@code brood_might_contain(path, key)}, which is {@link
 * SparkFilters#mightContain} for a saved filter. Name this class in {@code spark.sql.extensions},
 * or call {@link #register}. Each query reads the file anew, so none sees a stale filter.
 */
public final class SqlFunctions implements SparkSessionExtensionsProvider {
  private static final String USAGE = MightContain.NAME + "(path, key)";

  /** For Spark, which makes the extensions that its configuration names. */
  public SqlFunctions() {}

  /** Adds the function to a session that is already running. */
  public static void register(SparkSession session) {
    session
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(MightContain.NAME, SqlFunctions::mightContain, "java_udf");
  }

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectFunction(
        new Tuple3<>(
            new FunctionIdentifier(MightContain.NAME),
            new ExpressionInfo(SqlFunctions.class.getName(), MightContain.NAME),
            SqlFunctions::mightContain));
    return BoxedUnit.UNIT;
  }

  private static Expression mightContain(Seq<Expression> arguments) {
    if (arguments.size() != 2) {
      throw new IllegalArgumentException(USAGE + " takes 2 arguments, not " + arguments.size());
    }
    Expression first = arguments.head();
    if (!(first.foldable() && first.eval(InternalRow.empty()) instanceof UTF8String path)) {
      throw new IllegalArgumentException(
          USAGE + " needs a constant string as its path, not " + first.sql());
    }
    try {
      return MightContain.of(SparkFilters.load(path.toString()), arguments.last());
    } catch (IOException e) {
      throw new UncheckedIOException(USAGE + " cannot read " + path + ": " + e, e);
    }
  }
}
