package dev.brood.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.CuckooFilter;
import dev.brood.KeyEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A large filter is asked in batches where that is safe. Each query must equal an exact one. */
@Tag("slow")
class BatchLookupTest {
  private static final Column EXACT = expr("coalesce(id % 3 = 0, false)");

  @TempDir private static Path folder;
  private static SparkSession spark;
  private static CuckooFilter filter;
  private static Column byNumber;
  private static Column byText;
  private static Dataset<Row> parquet;

  @BeforeAll
  static void writeTable() {
    spark = Sessions.shared();
    filter = CuckooFilter.builder().expectedKeys(1_500_000).falsePositiveRate(1e-9).seed(1).build();
    for (long id = 0; id < 12_000; id += 3) {
      filter.add(id);
      filter.add("key" + id);
      filter.add(id, KeyEncoder.<Long>fields(n -> n, n -> "2024-01-05"));
    }
    // A null's place in a batch holds this hash.
    filter.addHash(0);
    byNumber = SparkFilters.mightContain(filter, col("id"));
    byText = SparkFilters.mightContain(filter, col("text"));
    spark
        .range(0, 12_000, 1, 1)
        .selectExpr(
            "nullif(id, 3) AS id",
            "concat('key', nullif(id, 3)) AS text",
            "array(id) AS list",
            "struct(nullif(id, 3) AS id, DATE'2024-01-05' AS day) AS pair",
            "CAST(nullif(id, 3) AS decimal(20, 2)) AS amount",
            "id % 2 AS part")
        .write()
        .partitionBy("part")
        .parquet(folder + "/table");
    parquet = spark.read().parquet(folder + "/table");
  }

  @Test
  void columnarFilesAreAskedInBatches() {
    assertSame(true, byNumber, parquet::where);
    assertSame(true, byText, test -> parquet.where(not(test)).select("list"));
    assertSame(true, byText, test -> parquet.where(test).where("part = 1 AND id > 9").select("id"));
    assertSame(
        true,
        byNumber,
        test -> parquet.coalesce(1).where(test).selectExpr("id", "input_file_name()"));
  }

  @Test
  void structsAndDecimalsAreAskedInBatches() {
    for (String key : List.of("pair", "struct(id, pair.day)", "amount")) {
      assertSame(true, SparkFilters.mightContain(filter, expr(key)), parquet::where);
    }
  }

  @Test
  void narrowRowsInMemoryAreAskedInBatches() {
    assertSame(true, byNumber, test -> spark.range(0, 12_000, 1, 1).where(test).toDF());
    Dataset<Row> cached = parquet.select("id", "text").cache();
    assertSame(true, byText, test -> cached.where(test).groupBy(expr("id % 7")).count());
    cached.unpersist();
  }

  @Test
  void joinsStillShareAnExchange() {
    Function<Column, Dataset<Row>> selfJoin =
        test -> {
          Dataset<Row> counts = parquet.where(test).groupBy("id").count();
          return counts.as("a").join(counts.as("b").hint("merge"), "id");
        };
    assertThat(assertSame(true, byText, selfJoin)).contains("ReusedExchange");
  }

  @Test
  void aGuardedKeyAndRowsFromFilesAreAskedOneAtATime() {
    Column unsafe = SparkFilters.mightContain(filter, expr("id + 0 DIV id"));
    assertSame(false, unsafe, test -> parquet.where("id % 12000 > 0").where(test));

    parquet.select("id").write().csv(folder + "/csv");
    Dataset<Row> csv = spark.read().schema("id long").csv(folder + "/csv").coalesce(1);
    assertSame(false, byNumber, test -> csv.where(test).selectExpr("id", "input_file_name()"));
  }

  @Test
  void aKeyIsNotComputedForTheNullsThatWereFilteredOut() {
    Column failsOnNull = udf((String text) -> text.trim(), DataTypes.StringType).apply(col("text"));
    Column lookup = SparkFilters.mightContain(filter, failsOnNull);
    assertSame(true, lookup, test -> parquet.where("text IS NOT NULL").where(test));
  }

  @Test
  void aPartitionColumnSkipsWholeFiles() {
    Dataset<Row> even = parquet.where(SparkFilters.mightContain(filter, col("part")));
    assertThat(even.count()).isEqualTo(6000);
    assertThat(planOf(even))
        .contains("PartitionFilters: [brood_might_contain")
        .doesNotContain("BatchLookup");
  }

  @Test
  void sparkCanCopyTheExpressions() {
    Expression condition = ExpressionUtils.expression(byNumber);
    assertThat(condition.clone()).isEqualTo(condition).isNotSameAs(condition);
  }

  /** Returns the plan that ran. */
  private static String assertSame(
      boolean batched, Column lookup, Function<Column, Dataset<Row>> query) {
    Dataset<Row> pruned = query.apply(lookup);
    assertThat(sortedRows(pruned)).isNotEmpty().isEqualTo(sortedRows(query.apply(EXACT)));
    assertThat(planOf(pruned).contains("BatchLookup")).as(planOf(pruned)).isEqualTo(batched);
    return planOf(pruned);
  }

  private static List<String> sortedRows(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(Row::toString).sorted().toList();
  }

  private static String planOf(Dataset<Row> rows) {
    return rows.queryExecution().executedPlan().toString();
  }
}
