package dev.brood.spark.catalyst;

import static dev.brood.spark.catalyst.UnaryCall.seqOf;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Adds a column of a {@link MightContain}'s answers to each batch of its child. One call looks up
 * the whole batch, so its cache misses overlap, and no other column is read or copied.
 */
public final class BatchLookupExec extends SparkPlan {
  private static final long serialVersionUID = 1;

  private final MightContain lookup;

  @SuppressWarnings("serial") // Every case class is serializable.
  private final Attribute answer;

  private final SparkPlan child;

  public BatchLookupExec(MightContain lookup, Attribute answer, SparkPlan child) {
    this.lookup = lookup;
    this.answer = answer;
    this.child = child;
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    // Locals, so that tasks do not carry the whole plan.
    MightContain call = lookup;
    Seq<Attribute> columns = child.output();
    return child
        .executeColumnar()
        .toJavaRDD()
        .mapPartitions(batches -> new Answered(batches, call, columns))
        .rdd();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    throw new IllegalStateException("Spark turns this operator's batches into rows itself");
  }

  @Override
  public boolean supportsColumnar() {
    return true;
  }

  @Override
  public Seq<Attribute> output() {
    List<Attribute> columns = new ArrayList<>(CollectionConverters.asJava(child.output()));
    columns.add(answer);
    return seqOf(columns);
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(answer);
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return child.outputOrdering();
  }

  @Override
  public Seq<SparkPlan> children() {
    return seqOf(List.of(child));
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new BatchLookupExec(lookup, answer, children.head());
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
    return other instanceof BatchLookupExec;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BatchLookupExec that && fields().equals(that.fields());
  }

  @Override
  public int hashCode() {
    return fields().hashCode();
  }

  private List<Object> fields() {
    return List.of(lookup, answer, child);
  }

  private static final class Answered implements Iterator<ColumnarBatch> {
    private final Iterator<ColumnarBatch> batches;
    private final MightContain lookup;
    private final UnsafeProjection hashOfRow;

    Answered(Iterator<ColumnarBatch> batches, MightContain lookup, Seq<Attribute> columns) {
      this.batches = batches;
      this.lookup = lookup;
      hashOfRow = UnsafeProjection.create(seqOf(List.<Expression>of(lookup.child())), columns);
    }

    @Override
    public boolean hasNext() {
      return batches.hasNext();
    }

    @Override
    public ColumnarBatch next() {
      ColumnarBatch batch = batches.next();
      ColumnVector[] columns = new ColumnVector[batch.numCols() + 1];
      for (int column = 0; column < batch.numCols(); column++) {
        columns[column] = batch.column(column);
      }
      columns[batch.numCols()] = answersFor(batch);
      return new ColumnarBatch(columns, batch.numRows());
    }

    private ColumnVector answersFor(ColumnarBatch batch) {
      int rows = batch.numRows();
      long[] hashes = new long[rows];
      boolean[] isKey = new boolean[rows];
      for (int row = 0; row < rows; row++) {
        UnsafeRow hash = hashOfRow.apply(batch.getRow(row));
        isKey[row] = !hash.isNullAt(0);
        hashes[row] = hash.getLong(0);
      }
      boolean[] found = new boolean[rows];
      lookup.filter().get().mightContainEachHash(hashes, 0, rows, found, 0);
      OnHeapColumnVector answers = new OnHeapColumnVector(rows, DataTypes.BooleanType);
      for (int row = 0; row < rows; row++) {
        answers.putBoolean(row, isKey[row] && found[row]);
      }
      return answers;
    }
  }
}
