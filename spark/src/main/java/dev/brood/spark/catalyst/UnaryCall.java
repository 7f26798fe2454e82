package dev.brood.spark.catalyst;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.Block;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * An expression of one argument. It supplies what Spark expects of a Scala case class, as Java
 * cannot extend Spark's own {@code UnaryExpression}. Generated code cannot see this package's
 * classes, so it calls a subclass through one of the JDK's interfaces.
 */
abstract class UnaryCall extends Expression implements Serializable {
  private static final long serialVersionUID = 1;

  @SuppressWarnings("serial") // Every case class is serializable.
  private final Expression child;

  UnaryCall(Expression child) {
    this.child = child;
  }

  /** The constructor's arguments, in order. */
  abstract List<Object> fields();

  Expression child() {
    return child;
  }

  /** The argument's generated code, followed by the given statements. */
  static Block after(Block argument, String statements) {
    return argument.$plus(new CodeBlock(seqOf(List.of(statements)), seqOf(List.of())));
  }

  static <T> Seq<T> seqOf(List<T> items) {
    return CollectionConverters.asScala(items).toSeq();
  }

  @Override
  public Seq<Expression> children() {
    return seqOf(List.of(child));
  }

  @Override
  public int productArity() {
    return fields().size();
  }

  @Override
  public Object productElement(int index) {
    return fields().get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UnaryCall that && canEqual(that) && fields().equals(that.fields());
  }

  @Override
  public int hashCode() {
    return fields().hashCode();
  }

  /** Only the child is shown, which keeps the seed out of plans and logs. */
  @Override
  public Iterator<Object> stringArgs() {
    return Iterator.<Object>single(child);
  }
}
