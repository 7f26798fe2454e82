package dev.brood.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.brood.KeyEncoder;
import dev.brood.KeyRules;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.core.SingleColumnRowMapper;
import org.springframework.jdbc.core.SqlParameterValue;

/**
 * A table's column of keys: its names, and how it compares them. An encoder must give equal bytes
 * for keys that the column takes for one. If it does so for a few more, they are false positives.
 *
 * @param <K> the type of key
 */
final class GuardedColumn<K> {
  private static final String NAME = "(?:[\\p{L}_][\\p{L}\\p{N}_$]*|\"[^\"]+\")";
  private static final Pattern COLUMN = Pattern.compile(NAME);
  private static final Pattern TABLE = Pattern.compile("((?:" + NAME + "\\.)?)(" + NAME + ")");
  private static final KeyRules IGNORE_CASE = new KeyRules(true, false);

  final String table;
  final String name;

  /** The schema and a dot, or nothing. */
  final String schemaPrefix;

  /** The same however the names are spelt. */
  final String id;

  final boolean postgres;
  private final JdbcTemplate jdbc;
  private final Class<K> keyType;
  private final SingleColumnRowMapper<K> reader;

  GuardedColumn(JdbcTemplate jdbc, String table, String name, Class<K> keyType) {
    Matcher parts = TABLE.matcher(table);
    if (!parts.matches()) {
      throw new IllegalArgumentException("not the name of a table: " + table);
    }
    this.jdbc = jdbc;
    this.table = table;
    this.name = checkedName(name);
    this.keyType = keyType;
    reader = new SingleColumnRowMapper<>(keyType);
    schemaPrefix = parts.group(1);
    id = plain(parts.group(2) + "." + name);
    String product =
        jdbc.execute((ConnectionCallback<String>) it -> it.getMetaData().getDatabaseProductName());
    postgres = product.equals("PostgreSQL");
    if (!postgres && !product.equals("H2")) {
      throw new IllegalArgumentException("this store is for PostgreSQL and H2, not " + product);
    }
    String remote =
        "SELECT 1 FROM INFORMATION_SCHEMA.SESSIONS WHERE SESSION_ID = SESSION_ID() AND SERVER IS NOT NULL";
    if (!postgres && !jdbc.queryForList(remote).isEmpty()) {
      throw new IllegalArgumentException(
          "H2 must be embedded, as it has no lock that protects the inserts of a paused process");
    }
  }

  static String checkedName(String column) {
    if (!COLUMN.matcher(column).matches()) {
      throw new IllegalArgumentException("not the name of a column: " + column);
    }
    return column;
  }

  boolean isNamed(String column) {
    return plain(column).equals(plain(name));
  }

  String where() {
    return " WHERE " + name + " = ?";
  }

  /** Given a {@code varchar}, PostgreSQL would compare a {@code citext} with case. */
  Object bind(K key) {
    return postgres && key instanceof String ? new SqlParameterValue(Types.OTHER, key) : key;
  }

  K read(ResultSet row) throws SQLException {
    return requireNonNull(reader.mapRow(row, 0));
  }

  KeyEncoder<? super K> encoder() {
    ResultSetExtractor<String> typeName = rows -> rows.getMetaData().getColumnTypeName(1);
    String type = plain(jdbc.query("SELECT " + name + " FROM " + table + " LIMIT 0", typeName));
    if (keyType == String.class && type.matches("(.*\\.)?citext|varchar_ignorecase")) {
      Map<Integer, String> lowerCase = lowerCase();
      return key -> folded((String) key, lowerCase);
    } else if (keyType == String.class && type.matches("text|varchar|bpchar|character.*")) {
      requireDeterministicCollation();
      // A column of limited length drops or ignores spaces at the end.
      return type.equals("text")
          ? typed(KeyEncoder.text())
          : key -> ((String) key).stripTrailing().getBytes(UTF_8);
    } else if (keyType == UUID.class && type.equals("uuid")) {
      return typed(KeyEncoder.uuid());
    } else if (type.matches("int[248]|(small|big)?serial|(small|big)int|integer")) {
      if (keyType == Long.class) {
        return typed(KeyEncoder.longs());
      } else if (keyType == Integer.class) {
        return key -> KeyEncoder.longs().encode(((Integer) key).longValue());
      }
    }
    throw noEncoder("keys of " + keyType.getSimpleName() + " in a column of type " + type);
  }

  @SuppressWarnings("unchecked") // The caller has looked at keyType.
  private KeyEncoder<? super K> typed(KeyEncoder<?> encoder) {
    return (KeyEncoder<? super K>) encoder;
  }

  private void requireDeterministicCollation() {
    String sql =
        "SELECT collname FROM pg_collation WHERE NOT collisdeterministic AND oid ="
            + " pg_collation_for((SELECT %s FROM %s LIMIT 0))::regcollation";
    if (postgres && !jdbc.queryForList(sql.formatted(name, table)).isEmpty()) {
      throw noEncoder("a collation that is not deterministic");
    }
  }

  private IllegalArgumentException noEncoder(String cause) {
    return new IllegalArgumentException(
        "%s.%s: no encoder is known for %s; give the guard your own".formatted(table, name, cause));
  }

  /** The database's own table, as it may know a later Unicode. Only two planes have case. */
  private Map<Integer, String> lowerCase() {
    int[] letters =
        IntStream.range('!', 0x20000).filter(it -> it < 0xD800 || it > 0xDFFF).toArray();
    String all = IntStream.of(letters).mapToObj(Character::toString).collect(joining(" "));
    String[] lower =
        requireNonNull(jdbc.queryForObject("SELECT LOWER(?)", String.class, all)).split(" ", -1);
    Map<Integer, String> changed = new HashMap<>();
    for (int i = 0; i < letters.length; i++) {
      if (!lower[i].equals(Character.toString(letters[i]))) {
        changed.put(letters[i], lower[i]);
      }
    }
    return changed;
  }

  /** Also evens out what some locales decide by context: the final sigma, and the dots on an i. */
  private static byte[] folded(String key, Map<Integer, String> lowerCase) {
    StringBuilder lower = new StringBuilder();
    key.codePoints()
        .forEach(it -> lower.append(lowerCase.getOrDefault(it, Character.toString(it))));
    byte[] bytes = lower.toString().replace("\u0307", "").getBytes(UTF_8);
    return IGNORE_CASE.apply(bytes, 0, bytes.length);
  }

  private static String plain(String name) {
    return name.replace("\"", "").toLowerCase(Locale.ROOT);
  }
}
