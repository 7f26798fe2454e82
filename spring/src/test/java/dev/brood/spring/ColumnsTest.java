package dev.brood.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.KeyEncoder;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.h2.tools.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;

class ColumnsTest extends DatabaseFixture {
  private void createTable(String keyType) {
    jdbc.execute("CREATE TABLE users (email " + keyType + " UNIQUE, name VARCHAR(99))");
  }

  @Test
  void aColumnThatIgnoresCaseIsLookedUpWithoutIt() {
    if (POSTGRES != null) {
      jdbc.execute("CREATE EXTENSION IF NOT EXISTS citext SCHEMA public");
    }
    createTable(POSTGRES != null ? "citext" : "VARCHAR_IGNORECASE");
    jdbc.execute("INSERT INTO users VALUES ('İpek', 'scanned'), (NULL, 'no key')");
    var users = guard(open(database, String.class, NO_BEATS));

    assertThat(users.get("ipek")).contains("scanned");
    assertThat(users.put("IPEK", "put")).isFalse();
    assertThat(users.mightContain("ipak")).isFalse();
    assertThat(users.delete("iPeK")).isTrue();
    assertThat(users.mightContain("İpek")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "LOCALE_PROVIDER icu ICU_LOCALE 'en'",
        "LOCALE_PROVIDER icu ICU_LOCALE 'tr'",
        "LOCALE_PROVIDER icu ICU_LOCALE 'lt'"
      })
  void theEncoderAgreesWithCitextOnEveryLetter(String locale) {
    assumePostgres();
    jdbc.execute("CREATE DATABASE " + schema + " TEMPLATE template0 " + locale);
    DataSource other =
        pool(it -> it.setJdbcUrl(POSTGRES.replace("/postgres?", "/" + schema + "?")));
    JdbcTemplate there = new JdbcTemplate(other);
    there.execute("CREATE EXTENSION citext; CREATE TABLE users (email citext UNIQUE)");
    KeyEncoder<? super String> encoder = open(other, String.class, NO_BEATS).encoder();

    List<Map<String, Object>> pairs =
        there.queryForList(
            """
            SELECT word, lower(word) FROM generate_series(1, 131071) c,
              LATERAL (VALUES (chr(c)), ('A' || chr(c)), (chr(c) || chr(775) || chr(768))) v (word)
            WHERE c NOT BETWEEN 55296 AND 57343 AND lower(chr(c)) <> chr(c)
            """);

    assertThat(pairs)
        .hasSizeGreaterThan(4_000)
        .allSatisfy(
            pair ->
                assertThat(encoder.encode((String) pair.get("word")))
                    .as("%s", pair)
                    .isEqualTo(encoder.encode((String) pair.get("lower"))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"CHAR(3)", "VARCHAR(3)"})
  void spacesThatTheColumnDropsHideNoKey(String type) {
    assumePostgres();
    createTable(type);
    var users = guard(open(database, String.class, NO_BEATS));

    users.put("abc  ", "cut");

    assertThat(users.get("abc")).contains("cut");
  }

  @Test
  void textNumbersAndUuidsAreScannedAsTheyAreLookedUp() {
    assertRoundTrip("TEXT", String.class, "it's; --", "It's; --");
    assertRoundTrip("BIGINT", Long.class, -7L, 7L);
    assertRoundTrip("INTEGER", Long.class, -7L, 7L);
    assertRoundTrip("INTEGER", Integer.class, -7, 7);
    assertRoundTrip("UUID", UUID.class, new UUID(1, 2), new UUID(2, 1));
  }

  private <K> void assertRoundTrip(String type, Class<K> keyType, K stored, K absent) {
    createTable(type);
    try (var store = open(database, keyType, NO_BEATS)) {
      store.insert(stored, "value");
      var users = guard(store);
      assertThat(users.get(stored)).contains("value");
      assertThat(users.mightContain(absent)).isFalse();
    }
    jdbc.execute("DROP TABLE users");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UUID", "NUMERIC", "BIGINT"})
  void thereIsNoEncoderForKeysThatTheColumnReadsInSeveralSpellings(String type) {
    createTable(type);

    assertThatIllegalArgumentException()
        .isThrownBy(open(database, String.class, NO_BEATS)::encoder)
        .withMessageContaining("users.email: no encoder is known for keys of String");
  }

  @Test
  void thereIsNoEncoderForACollationThatIsNotDeterministic() {
    assumePostgres();
    jdbc.execute(
        "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)");
    createTable("TEXT COLLATE loose");

    assertThatIllegalArgumentException()
        .isThrownBy(open(database, String.class, NO_BEATS)::encoder)
        .withMessageContaining("not deterministic");
  }

  @Test
  void anH2ServerIsRefused() throws SQLException {
    Server server = Server.createTcpServer("-tcpPort", "0", "-ifNotExists").start();
    toClose.push(server::stop);
    String remote = "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:remote";
    var served = pool(settings -> settings.setJdbcUrl(remote));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> TableStore.open(served, "users", "email", String.class))
        .withMessageContaining("must be embedded");
  }

  @Test
  void rowsAsMapsNeitherChangeTheKeyNorCarrySql() {
    createTable("VARCHAR(99)");
    try (var store = TableStore.open(database, "USERS", "email", String.class)) {
      var users = guard(store);
      assertThat(users.put("ann", Map.of())).isTrue();
      assertThat(users.put("ann", Map.of())).isFalse();
      Map<String, Object> row = new HashMap<>(users.get("ann").orElseThrow());

      assertThat(users.put("bob", row)).isTrue();

      assertThat(users.get("bob").orElseThrow()).containsEntry("email", "bob");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> users.put("eve", Map.of("name = 'x', email", "y")))
          .withMessageContaining("not the name of a column");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TableStore.open(database, "users; --", "email", String.class))
        .withMessageContaining("not the name of a table");
  }

  /** Without a cursor, the driver would meet the last row's error before it passed on a key. */
  @Test
  void aScanPassesKeysOnBeforeItHasReadThemAll() {
    assumePostgres();
    jdbc.execute(
        "CREATE VIEW users AS SELECT i + 0 / (50000 - i) email FROM generate_series(1, 50000) i");
    var store = open(database, Integer.class, NO_BEATS);
    AtomicInteger keys = new AtomicInteger();

    assertThatThrownBy(() -> store.scan(key -> keys.incrementAndGet()))
        .hasStackTraceContaining("division by zero");

    assertThat(keys).hasValue(40_000);
  }
}
