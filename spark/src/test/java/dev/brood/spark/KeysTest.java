package dev.brood.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.not;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.CuckooFilter;
import dev.brood.KeyRules;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which keys a column gives, and which columns are refused. */
class KeysTest {
  private final SparkSession spark = Sessions.shared();
  private final Dataset<Long> ids = spark.range(-2, 2, 1, 1);

  @ParameterizedTest
  @ValueSource(strings = {"tinyint", "smallint", "int", "bigint"})
  void integralColumnsGiveLongKeys(String type) {
    CuckooFilter filter = SparkFilters.build(ids.where("id < 1"), col("id").cast(type), 1e-12);
    assertThat(filter.mightContainEach(new long[] {-2, -1, 0}, new boolean[3])).isEqualTo(3);
    assertThat(passed(filter, "CAST(id AS " + type + ")")).containsExactly(-2L, -1L, 0L);
  }

  @Test
  void stringsAndBytesGiveTheLibrarysKeys() {
    String texts =
        "element_at(array('', 'Müller 😀', CAST(X'FF00' AS string), NULL), CAST(id + 3 AS int))";
    CuckooFilter filter = SparkFilters.build(ids, expr(texts), 1e-12);
    assertThat(filter.size()).isEqualTo(3);
    assertThat(filter.mightContain("")).isTrue();
    assertThat(filter.mightContain("Müller 😀")).isTrue();
    assertThat(filter.mightContain(new byte[] {-1, 0})).isTrue();
    assertThat(passed(filter, texts)).containsExactly(-2L, -1L, 0L);
    assertThat(passed(filter, "CAST(" + texts + " AS binary)")).containsExactly(-2L, -1L, 0L);
  }

  @Test
  void aLibraryFilterKeepsItsKeyRulesAndTakesBothTypes() {
    CuckooFilter filter =
        CuckooFilter.builder()
            .seed(1)
            .falsePositiveRate(1e-9)
            .keyRules(new KeyRules(true, true))
            .build();
    filter.add("key1");
    filter.add(-2);
    assertThat(passed(filter, "concat(' KEY', id)")).containsExactly(1L);
    assertThat(passed(filter, "id")).containsExactly(-2L);
  }

  @Test
  void aNullIsCertainlyAbsent() {
    CuckooFilter filter = SparkFilters.build(ids, col("id"), 0.001);
    Column absent = not(SparkFilters.mightContain(filter, expr("nullif(id, 1)")));
    assertThat(ids.where(absent).collectAsList()).containsExactly(1L);
    assertThat(passed(filter, "NULL")).isEmpty();
  }

  @Test
  void aColumnKeepsTheFilterAsItWas() {
    CuckooFilter filter = CuckooFilter.create(10, 1e-12);
    filter.add(0);
    Column before = SparkFilters.mightContain(filter, col("id"));
    filter.remove(0);
    filter.add(1);
    Column after = SparkFilters.mightContain(filter, col("id"));
    assertThat(ids.where(before.and(not(after))).collectAsList()).containsExactly(0L);
  }

  @Test
  void aConditionWorksAsAGroupAndKeepsTheSeedOutOfThePlan() {
    CuckooFilter filter = SparkFilters.build(ids.where("id = 0"), col("id"), 1e-12);
    Dataset<Row> groups =
        ids.groupBy(SparkFilters.mightContain(filter, col("id"))).count().orderBy("count");
    assertThat(groups.collectAsList()).hasToString("[[true,1], [false,3]]");
    assertThat(groups.queryExecution().toString())
        .contains("brood_might_contain")
        .doesNotContain(Long.toString(filter.hasher().seed()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CAST(id AS double)",
        "CAST(id AS decimal(10))",
        "current_date()",
        "array(id)",
        "id > 0",
        "CAST(id AS string) COLLATE UTF8_LCASE",
        "CAST(id AS string) COLLATE UTF8_BINARY_RTRIM"
      })
  void otherTypesAreRefused(String key) {
    String type = ids.selectExpr(key).schema().fields()[0].dataType().sql();
    assertThatThrownBy(() -> SparkFilters.build(ids, expr(key), 0.01))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining(type);
    assertThatThrownBy(() -> passed(CuckooFilter.create(1, 0.01), key))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining(type);
  }

  /** Spark holds these two equal, though their padding differs. */
  @Test
  void aPaddedColumnMustBeTrimmed(@TempDir Path folder) {
    spark.sql(
        "CREATE TABLE padded (narrow char(3), wide char(9)) USING csv LOCATION '%s'"
            .formatted(folder));
    try {
      spark.sql("INSERT INTO padded VALUES ('ab', 'ab')");
      Dataset<Row> table = spark.table("padded").where("narrow = wide");
      assertThatThrownBy(() -> SparkFilters.build(table, col("narrow"), 0.01))
          .hasMessageContainingAll("CHAR(3)", "rtrim");
      CuckooFilter filter = SparkFilters.build(table, expr("rtrim(narrow)"), 1e-12);
      assertThat(table.where(SparkFilters.mightContain(filter, expr("rtrim(wide)"))).count())
          .isOne();
    } finally {
      spark.sql("DROP TABLE padded");
    }
  }

  @Test
  void aTypeThatCannotMatchIsRefusedEvenAfterSaving() throws IOException {
    CuckooFilter numbers =
        CuckooFilter.fromByteArray(SparkFilters.build(ids, col("id"), 0.01).toByteArray());
    assertThatThrownBy(() -> passed(numbers, "CAST(id AS string)"))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("built from an integral column, so no STRING can match");
    CuckooFilter texts = SparkFilters.build(ids, col("id").cast("string"), 0.01);
    assertThatThrownBy(() -> SparkFilters.updateUnique(texts, ids, ids, col("id")))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("built from a string or binary column, so no BIGINT can match");
  }

  /** The ids that pass, which must be the same in generated code and in Spark's interpreter. */
  private List<Long> passed(CuckooFilter filter, String key) {
    Column condition = SparkFilters.mightContain(filter, expr(key));
    List<Long> generated = passedUnder("CODEGEN_ONLY", condition);
    assertThat(passedUnder("NO_CODEGEN", condition)).isEqualTo(generated);
    return generated;
  }

  private List<Long> passedUnder(String mode, Column condition) {
    SparkSession session = spark.newSession();
    session.conf().set("spark.sql.codegen.factoryMode", mode);
    session.conf().set("spark.sql.codegen.wholeStage", mode.equals("CODEGEN_ONLY"));
    session.conf().set("spark.sql.codegen.fallback", false);
    return session.range(-2, 2, 1, 1).where(condition).collectAsList();
  }
}
