package dev.brood.spark;

import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import dev.brood.CuckooFilter;
import dev.brood.spark.FileProcedure.CallArguments;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.ProcedureCatalog;
import org.apache.spark.sql.connector.catalog.procedures.ProcedureParameter;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Lets SQL and PySpark build and update saved filters. Set {@code spark.sql.catalog.brood} to this
 * class's name, and then call {@code brood.build}, {@code brood.update} or {@code
 * brood.update_unique}.
 *
 * <pre>{@code
 * CALL brood.build(path => 'hdfs:///buyers.brood', source => 'orders', key => 'customer_id')
 * }</pre>
 *
 * <p>These are procedures because Spark runs one exactly once, where it may evaluate a function any
 * number of times.
 */
public final class SqlProcedures implements ProcedureCatalog {
  private String name = "brood";

  /** For Spark, which makes the catalogs that its configuration names. */
  public SqlProcedures() {}

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    this.name = name;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public UnboundProcedure loadProcedure(Identifier identifier) {
    return all().stream()
        .filter(it -> identifier.namespace().length == 0)
        .filter(it -> it.name().equalsIgnoreCase(identifier.name()))
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "%s has no procedure %s, only %s"
                        .formatted(
                            name, identifier, all().stream().map(FileProcedure::name).toList())));
  }

  @Override
  public Identifier[] listProcedures(String[] namespace) {
    return all().stream()
        .filter(it -> namespace.length == 0)
        .map(it -> Identifier.of(namespace, it.name()))
        .toArray(Identifier[]::new);
  }

  private static List<FileProcedure> all() {
    ProcedureParameter path = text("path", "the filter's file").build();
    ProcedureParameter source = text("source", "the table or view with all of the rows").build();
    ProcedureParameter key = text("key", "a column, or an expression such as struct(a, b)").build();
    List<ProcedureParameter> changes =
        List.of(
            optional("added", "the table or view of added rows, if any"),
            optional("deleted", "the table or view of deleted rows, if any"),
            optional("from_version", "the version before the changes"),
            optional("to_version", "the version after them"));
    return List.of(
        new FileProcedure(
            "build",
            "Builds a filter of a table's distinct keys, and saves it.",
            List.of(
                path,
                source,
                key,
                ProcedureParameter.in("rate", DoubleType)
                    .defaultValue("0.001D")
                    .comment("the false-positive rate")
                    .build(),
                optional("version", "the version of the table, which the filter keeps")),
            SqlProcedures::build),
        new FileProcedure(
            "update",
            "Applies added and deleted rows to a saved filter. The source is the table after the"
                + " changes. A filter that is not at from_version is refused.",
            Stream.concat(Stream.of(path, source, key), changes.stream()).toList(),
            arguments -> changes(arguments).applyBeside(arguments.table("source"))),
        new FileProcedure(
            "update_unique",
            "As update, without reading the table. No two of its rows may share a key.",
            Stream.concat(Stream.of(path, key), changes.stream()).toList(),
            arguments -> changes(arguments).applyAsUnique()));
  }

  private static CuckooFilter build(CallArguments arguments) {
    CuckooFilter filter =
        SparkFilters.build(
            arguments.table("source"), arguments.expression("key"), arguments.number("rate"));
    VersionStep.setVersion(filter, arguments.optionalText("version"));
    return filter;
  }

  private static Changes changes(CallArguments arguments) throws IOException {
    String from = arguments.optionalText("from_version");
    String to = arguments.optionalText("to_version");
    if (arguments.optionalText("added") == null && arguments.optionalText("deleted") == null) {
      throw new IllegalArgumentException("an update needs added rows, deleted rows or both");
    }
    return new Changes(
        SparkFilters.load(arguments.text("path")),
        from == null && to == null ? VersionStep.UNNAMED : VersionStep.named(from, to),
        rows(arguments, "added", "deleted"),
        rows(arguments, "deleted", "added"),
        arguments.expression("key"));
  }

  /** A table that was left out has no rows, and the other one's columns. */
  private static Dataset<Row> rows(CallArguments arguments, String name, String other) {
    return arguments.optionalText(name) != null
        ? arguments.table(name)
        : arguments.table(other).limit(0);
  }

  private static ProcedureParameter.Builder text(String name, String comment) {
    return ProcedureParameter.in(name, StringType).comment(comment);
  }

  private static ProcedureParameter optional(String name, String comment) {
    return text(name, comment).defaultValue("NULL").build();
  }
}
