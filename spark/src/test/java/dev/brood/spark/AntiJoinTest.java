package dev.brood.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AntiJoinTest {
  private final SparkSession spark = Sessions.shared();

  /** Both sides have repeats and nulls, and the target is large enough for false positives. */
  @ParameterizedTest
  @ValueSource(strings = {"n", "string(n)", "struct(n AS a, id % 2 AS b)"})
  @Tag("slow")
  void itEqualsSparksAntiJoin(String key) {
    Dataset<Row> batch = spark.range(3_000).selectExpr("id", "nullif(id DIV 2, 7) AS n");
    Dataset<Row> target = spark.range(50_000).selectExpr("id", "nullif(id DIV 2 * 3, 9) AS n");
    Dataset<Row> keys = target.select(expr(key).as("key"));
    List<Row> plain = batch.join(keys, expr(key).equalTo(col("key")), "left_anti").collectAsList();

    Dataset<Row> fresh = SparkFilters.antiJoin(batch, expr(key), target, expr(key));
    assertThat(fresh.orderBy("id").collectAsList()).hasSizeBetween(1_000, 2_999).isEqualTo(plain);
  }

  @Test
  void aDatasetKeepsItsTypeAndMayShareItsSourceWithTheTarget() {
    Dataset<Long> batch = spark.range(5);
    Dataset<Long> target = batch.where("id > 1");
    assertThat(
            SparkFilters.antiJoin(batch, batch.col("id"), target, target.col("id")).collectAsList())
        .containsExactlyInAnyOrder(0L, 1L);
  }

  @Test
  void aBatchThatWouldDifferOnItsSecondReadingIsRefused() {
    Dataset<Row> batch = spark.range(5).selectExpr("uuid() AS id");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkFilters.antiJoin(batch, col("id"), batch, col("id")))
        .withMessageContaining("not deterministic");
  }
}
