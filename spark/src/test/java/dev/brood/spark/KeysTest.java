package dev.brood.spark;

import static dev.brood.friend.CoreAccess.CORE;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.not;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.CuckooFilter;
import dev.brood.KeyEncoder;
import dev.brood.KeyRules;
import dev.brood.TypedFilter;
import dev.brood.spark.catalyst.FilterKeys;
import dev.brood.spark.catalyst.KeyHash;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
      strings = {"CAST(id AS double)", "array(id)", "CAST(id AS string) COLLATE UTF8_LCASE"})
  void otherTypesAreRefused(String key) {
    String type = ids.selectExpr(key).schema().fields()[0].dataType().sql();
    assertThatThrownBy(() -> SparkFilters.build(ids, expr(key), 0.01))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining(type);
    assertThatThrownBy(() -> SparkFilters.build(ids, expr("struct(id, " + key + ")"), 0.01))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining(type);
    assertThatThrownBy(() -> passed(CuckooFilter.create(1, 0.01), key))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining(type);
  }

  /** Spark's own semi join is the model: id 1 is left out, and the others must pass. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          CAST(id / 4 AS decimal(5, 2))           | CAST(id / 4 AS decimal(38, 10))
          CAST(id * 100 AS decimal(9, 2))         | CAST(id * 100 AS int)
          id * 100                                | CAST(id * 100 AS decimal(30, 3))
          id                                      | format_string('%03d', id)
          date_add(DATE'1000-01-01', int(id))     | date_add(DATE'1000-01-01', int(id))
          timestamp_micros(id)                    | timestamp_micros(id)
          to_timestamp_ntz(timestamp_seconds(id)) | to_timestamp_ntz(timestamp_seconds(id))
          id > 0                                  | id > 0
          struct(int(id) AS a, 'x' AS b)          | struct(id AS a, 'x' AS b)
          struct(id AS a, struct(1.5 AS c) AS b)  | struct(id AS x, struct(1.5 AS z) AS y)
          struct(nullif(id, 0) AS a, '' AS b)     | struct(nullif(id, 0) AS a, '' AS b)
          string(id) COLLATE UTF8_BINARY_RTRIM    | concat(id, '  ') COLLATE UTF8_BINARY_RTRIM
          CAST(id AS decimal(38, 18))             | id
          """)
  @Tag("slow")
  void valuesThatSparkFindsEqualAreOneKey(String stored, String probed) {
    Dataset<Row> keys = ids.where("id < 1").select(expr(stored).as("stored"));
    List<Long> joined =
        ids.join(keys, expr(probed).equalTo(col("stored")), "left_semi")
            .orderBy("id")
            .as(Encoders.LONG())
            .collectAsList();
    CuckooFilter filter = SparkFilters.build(ids.where("id < 1"), expr(stored), 1e-12);
    assertThat(passed(filter, probed)).isEqualTo(joined).containsExactly(-2L, -1L, 0L);
  }

  @Test
  void aFractionOrAHugeDecimalIsNoWholeNumber() {
    CuckooFilter zero = SparkFilters.build(ids.where("id = 0"), col("id"), 1e-12);
    assertThat(passed(zero, "CAST(id / 4 AS decimal(5, 2))")).containsExactly(0L);
    assertThat(passed(zero, "id * 18446744073709551616BD")).containsExactly(0L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CAST(id AS decimal(38, 0)) | CAST(id + 0.25 AS decimal(5, 2))
          id                         | CAST(concat(id, '.0000000000000000001') AS decimal(20, 19))
          """)
  @Tag("slow")
  void numbersThatSparkRoundsToCompareAreRefused(String whole, String fraction) throws IOException {
    assertThat(ids.where(whole + " = " + fraction).count()).isEqualTo(4);
    String why = "more than 38 digits";
    assertRefusedInEveryCall(whole, fraction, why);
    assertRefusedInEveryCall("struct(true, " + fraction + ")", "struct(true, " + whole + ")", why);
  }

  @Test
  void anUpdateNotesTheWiderNumbersThatItStores() {
    CuckooFilter filter = SparkFilters.build(ids.where("id = 0"), col("id"), 1e-12);
    String cents = "CAST(id AS decimal(5, 2))";
    assertThat(passed(filter, cents)).containsExactly(0L);
    CuckooFilter wider =
        SparkFilters.updateUnique(
            filter, ids.where("id = 1"), ids.limit(0), expr("CAST(id AS decimal(38, 0))"));
    assertThat(passed(wider, "id")).containsExactly(0L, 1L);
    assertThatThrownBy(() -> passed(wider, cents)).hasMessageContaining("more than 38 digits");
  }

  @Test
  void aNullInAStructIsNeitherAnEmptyTextNorANullElsewhere() {
    CuckooFilter filter = SparkFilters.build(ids, expr("struct(string(NULL), '')"), 1e-12);
    assertThat(passed(filter, "struct(if(id = 0, NULL, ''), if(id = 1, NULL, ''))"))
        .containsExactly(0L);
  }

  @Test
  void aStructGivesTheKeysOfFields() {
    String key =
        "struct(id, 'a\u001fb', 7.50, true, DATE'2024-01-05', TIMESTAMP'2024-01-05 10:00:00.5Z',"
            + " TIMESTAMP_NTZ'2024-01-05 10:00:00')";
    KeyEncoder<Long> fields =
        KeyEncoder.fields(
            id -> id,
            id -> "a\u001fb",
            id -> "7.5",
            id -> true,
            id -> LocalDate.of(2024, 1, 5),
            id -> Instant.parse("2024-01-05T10:00:00.500Z"),
            id -> LocalDateTime.of(2024, 1, 5, 10, 0));
    TypedFilter<Long> built = TypedFilter.of(fields, SparkFilters.build(ids, expr(key), 1e-12));
    assertThat(List.of(-2L, -1L, 0L, 1L)).allMatch(built);

    TypedFilter<Long> made = TypedFilter.create(fields, 10, 1e-12);
    made.add(1L);
    assertThat(passed(made.untyped(), key)).containsExactly(1L);
  }

  @Test
  void keyRulesApplyToEachPart() {
    CuckooFilter filter =
        CuckooFilter.builder().falsePositiveRate(1e-9).keyRules(new KeyRules(true, true)).build();
    filter.add(1L, KeyEncoder.<Long>fields(id -> "key", id -> id));
    assertThat(passed(filter, "struct('KEY ', id)")).containsExactly(1L);
  }

  @Test
  void aUuidsTextOrBytesProbeAFilterOfUuids() {
    TypedFilter<UUID> uuids = TypedFilter.create(KeyEncoder.uuid(), 10, 1e-12);
    uuids.add(UUID.fromString("abcdef01-0000-0000-0000-000000000003"));
    String text = "concat('ABCDEF01-0000-0000-0000-00000000000', id + 2)";
    assertThat(passed(uuids.untyped(), text)).containsExactly(1L);
    assertThat(passed(uuids.untyped(), "unhex(replace(" + text + ", '-'))")).containsExactly(1L);
    assertThatThrownBy(() -> passed(uuids.untyped(), "string(id)"))
        .hasStackTraceContaining("made for UUIDs");
    assertThatThrownBy(() -> passed(uuids.untyped(), "id"))
        .hasMessageContaining("made for UUIDs, not numbers");
  }

  @Test
  void aNumberOrTimestampProbesAnotherProgramsTextsOnlyInAStruct() {
    TypedFilter<CharSequence> texts = TypedFilter.create(KeyEncoder.text(), 10, 1e-12);
    texts.add("-1");
    assertThatThrownBy(() -> passed(texts.untyped(), "id"))
        .hasMessageContainingAll("made for texts, not numbers", "struct(key)");
    assertThat(passed(texts.untyped(), "struct(id)")).containsExactly(-1L);
    texts.add("1970-01-01T00:00:01Z");
    assertThatThrownBy(() -> passed(texts.untyped(), "timestamp_seconds(id)"))
        .hasMessageContainingAll("TIMESTAMP", "struct(key)");
    assertThat(passed(texts.untyped(), "struct(timestamp_seconds(id))")).containsExactly(1L);
  }

  @Test
  @Tag("slow")
  void paddingDoesNotCount(@TempDir Path folder) throws IOException {
    spark.sql(
        """
        CREATE TABLE padded (narrow char(3), wide char(9), plain string, spaced string,
          nested struct<part: char(5)>) USING parquet LOCATION '%s/table'
        """
            .formatted(folder));
    try {
      spark.sql("INSERT INTO padded VALUES ('ab', 'ab', 'ab', 'ab ', named_struct('part', 'ab'))");
      Dataset<Row> table = spark.table("padded").where("narrow = wide AND narrow = spaced");
      for (String pair :
          List.of(
              "narrow|wide",
              "narrow|spaced",
              "wide|plain",
              "wide|binary(wide)",
              "plain|wide",
              "rtrim(narrow)|wide",
              "plain|nested",
              "struct(plain, 1)|struct(wide, 1)")) {
        List<Column> keys = Stream.of(pair.split("[|]")).map(functions::expr).toList();
        CuckooFilter filter = SparkFilters.build(table, keys.get(0), 1e-12);
        assertThat(table.where(SparkFilters.mightContain(filter, keys.get(1))).count())
            .as(pair)
            .isOne();
      }

      CuckooFilter plain = SparkFilters.build(table, col("plain"), 1e-12);
      assertThat(table.where(SparkFilters.mightContain(plain, table.col("wide"))).count()).isOne();
      SparkFilters.save(plain, folder + "/plain");
      SqlFunctions.register(spark);
      String having =
          "SELECT count(*) FROM padded GROUP BY wide HAVING brood_might_contain('%s/plain', wide)";
      assertThat(spark.sql(having.formatted(folder)).count()).isOne();

      Dataset<Row> spaced = table.selectExpr("spaced AS plain");
      for (CuckooFilter filter :
          List.of(
              SparkFilters.build(spaced, col("plain"), 1e-12),
              SparkFilters.build(spaced, expr("binary(plain)"), 1e-12),
              SparkFilters.updateUnique(plain, spaced, table, col("plain")))) {
        assertThatThrownBy(() -> table.where(SparkFilters.mightContain(filter, col("narrow"))))
            .isInstanceOf(AnalysisException.class)
            .hasMessageContainingAll("end in spaces", "CHAR(3)");
      }

      CuckooFilter empty = SparkFilters.build(table.limit(0), col("plain"), 1e-12);
      CuckooFilter gained = SparkFilters.updateUnique(empty, table, table.limit(0), col("narrow"));
      assertThat(table.where(SparkFilters.mightContain(gained, col("spaced"))).count()).isOne();

      CuckooFilter foreign = CuckooFilter.create(10, 1e-12);
      foreign.add("ab ");
      for (CuckooFilter filter : List.of(foreign, saved("0.2.0-texts.brood"))) {
        assertThatThrownBy(() -> table.where(SparkFilters.mightContain(filter, col("narrow"))))
            .hasMessageContainingAll("CHAR(3)", "rtrim(key)", "rpad(key, n)");
      }
      assertThat(table.where(SparkFilters.mightContain(foreign, expr("rpad(wide, 3)"))).count())
          .isOne();
      CuckooFilter trimming = CuckooFilter.builder().keyRules(new KeyRules(false, true)).build();
      trimming.add("ab ");
      assertThat(table.where(SparkFilters.mightContain(trimming, col("wide"))).count()).isOne();
    } finally {
      spark.sql("DROP TABLE padded");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          string(id)                 | id                         | texts (built from text), not numbers (BIGINT)
          id                         | binary(string(id))         | numbers, not texts (BINARY)
          id                         | struct(id, id)             | numbers, not keys of 2 fields
          struct(id, id, id)         | struct(id, id)             | keys of 3 fields
          id * 0.5                   | string(id)                 | texts (built from number), not texts (STRING)
          current_date()             | timestamp(current_date())  | texts (built from date), not texts (TIMESTAMP)
          struct(id, now())          | struct(id, localtimestamp()) | keys of 2 fields (built from number, timestamp)
          """)
  @Tag("slow")
  void aColumnThatCouldMissIsRefusedInEveryCall(String stored, String probed, String kinds)
      throws IOException {
    assertRefusedInEveryCall(stored, probed, "the filter was made for " + kinds);
  }

  private void assertRefusedInEveryCall(String stored, String probed, String why)
      throws IOException {
    CuckooFilter filter =
        CuckooFilter.fromByteArray(SparkFilters.build(ids, expr(stored), 0.01).toByteArray());
    Column key = expr(probed);
    for (ThrowingCallable call :
        List.<ThrowingCallable>of(
            () -> ids.where(SparkFilters.mightContain(filter, key)),
            () -> SparkFilters.update(filter, ids, ids, ids, key),
            () -> SparkFilters.updateUnique(filter, ids, ids, key),
            () -> SparkFilters.antiJoin(ids, expr(stored), ids, key))) {
      assertThatThrownBy(call).isInstanceOf(AnalysisException.class).hasMessageContaining(why);
    }
  }

  /** Release 0.2.0 built both from the ids below 1, and marked their kind in the seed. */
  @Test
  void filesOfRelease020KeepTheirKind() throws IOException {
    CuckooFilter numbers = saved("0.2.0-numbers.brood");
    assertThat(passed(numbers, "id")).containsExactly(-2L, -1L, 0L);
    assertThat(passed(numbers, "string(id)")).containsExactly(-2L, -1L, 0L);
    CuckooFilter texts = saved("0.2.0-texts.brood");
    assertThat(passed(texts, "string(id)")).containsExactly(-2L, -1L, 0L);
    assertThatThrownBy(() -> passed(texts, "id")).hasMessageContaining("texts, not numbers");
  }

  /** Built from the ids below 1, at version 2025-03-01. The last part of id 0's key is null. */
  @Test
  void aSavedFilterKeepsItsTypesAndVersion() throws IOException {
    String key =
        "struct(id * 0.5, concat(id, ' '), string(id) COLLATE UTF8_BINARY_RTRIM, id > 0,"
            + " date_add(DATE'2025-03-01', int(id)), timestamp_micros(id),"
            + " TIMESTAMP_NTZ'2025-03-01 10:00:00', nullif(id, 0))";
    CuckooFilter filter = saved("every-type.brood");
    assertThat(passed(filter, key)).containsExactly(-2L, -1L, 0L);
    assertThat(SparkFilters.version(filter)).hasValue("2025-03-01");
    assertThat(CORE.notes(filter))
        .containsEntry(
            "keyTypes",
            "number:21.1,text,char,boolean,date,timestamp,timestamp_ntz,number:20.0;spaces")
        .isEqualTo(CORE.notes(SparkFilters.build(ids, expr(key), 0.01, "2025-03-01")));
  }

  /** Saved filters depend on these. Each is the library's hash of the manual's text, or long. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          -7Y                                | 1595795619969595223
          7.50                               | 6956836716815577092
          100.0                              | 7132417703827025083
          'ab ' COLLATE UTF8_BINARY_RTRIM    | -5936103896692195205
          struct('ab')                       | -5936103896692195205
          true                               | 8527725803443723594
          DATE'2025-03-01'                   | -1717506854728658231
          TIMESTAMP'2025-03-01 11:00:00+01'  | 839849177226551085
          TIMESTAMP_NTZ'2025-03-01 10:00:00' | -7480760468367687457
          """)
  void aColumnByItselfKeepsItsHash(String key, long underSeed1) {
    Dataset<Row> row = spark.sql("VALUES (0)");
    Row hashed = KeyHash.select(row, expr(key), FilterKeys.of(row, expr(key), 1)).head();
    assertThat(hashed.getLong(0)).isEqualTo(underSeed1);
  }

  private static CuckooFilter saved(String name) throws IOException {
    try (InputStream in = KeysTest.class.getResourceAsStream(name)) {
      return CuckooFilter.readFrom(in);
    }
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
