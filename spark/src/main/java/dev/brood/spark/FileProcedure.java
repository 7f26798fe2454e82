package dev.brood.spark;

import dev.brood.CuckooFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.catalog.procedures.BoundProcedure;
import org.apache.spark.sql.connector.catalog.procedures.ProcedureParameter;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A procedure that makes a filter, saves it at its {@code path}, and returns a row about it. */
record FileProcedure(String name, String description, List<ProcedureParameter> declared, Body body)
    implements UnboundProcedure, BoundProcedure {
  interface Body {
    CuckooFilter make(CallArguments arguments) throws IOException;
  }

  /** One call's values, by their parameters' names. */
  record CallArguments(FileProcedure procedure, InternalRow values) {
    @Nullable String optionalText(String name) {
      return Objects.toString(valueOf(name), null);
    }

    String text(String name) {
      return required(name).toString();
    }

    double number(String name) {
      return (Double) required(name);
    }

    Column expression(String name) {
      return functions.expr(text(name));
    }

    Dataset<Row> table(String name) {
      return SparkSession.active().table(text(name));
    }

    private Object required(String name) {
      Object value = valueOf(name);
      if (value == null) {
        throw new IllegalArgumentException(procedure.name + " needs a value for " + name);
      }
      return value;
    }

    private @Nullable Object valueOf(String name) {
      int index = procedure.declared.stream().map(ProcedureParameter::name).toList().indexOf(name);
      return values.get(index, procedure.declared.get(index).dataType());
    }
  }

  private record Summary(CuckooFilter filter) implements LocalScan {
    @Override
    public StructType readSchema() {
      return StructType.fromDDL("keys bigint, bytes bigint, version string");
    }

    @Override
    public InternalRow[] rows() {
      UTF8String version = SparkFilters.version(filter).map(UTF8String::fromString).orElse(null);
      return new InternalRow[] {
        new GenericInternalRow(
            new @Nullable Object[] {filter.size(), filter.sizeInBytes(), version})
      };
    }
  }

  @Override
  public BoundProcedure bind(StructType inputType) {
    return this;
  }

  @Override
  public ProcedureParameter[] parameters() {
    return declared.toArray(ProcedureParameter[]::new);
  }

  @Override
  public boolean isDeterministic() {
    return false;
  }

  @Override
  public Iterator<Scan> call(InternalRow values) {
    CallArguments arguments = new CallArguments(this, values);
    String path = arguments.text("path");
    try {
      CuckooFilter filter = body.make(arguments);
      SparkFilters.save(filter, path);
      return List.<Scan>of(new Summary(filter)).iterator();
    } catch (IOException e) {
      throw new UncheckedIOException(name + " failed on " + path + ": " + e, e);
    }
  }
}
