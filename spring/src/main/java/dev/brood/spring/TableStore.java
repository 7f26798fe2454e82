package dev.brood.spring;

import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.springframework.transaction.support.TransactionSynchronizationManager.getCurrentTransactionIsolationLevel;
import static org.springframework.transaction.support.TransactionSynchronizationManager.hasResource;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;

import dev.brood.KeyEncoder;
import dev.brood.guard.Store;
import java.sql.Connection;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.ColumnMapRowMapper;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * A table in PostgreSQL or an embedded H2, by a column of unique keys, as the {@link Store} of a
 * guard.
 *
 * <pre>{@code
 * var store = TableStore.open(dataSource, "users", "email", String.class);
 * var users = Guard.create(store, store.encoder(), 0.001);
 * }</pre>
 *
 * <p>It joins the caller's Spring transaction, and tells the guard how that ends. Outside one, each
 * write commits by itself. Above READ COMMITTED, it lets the guard skip no lookup.
 *
 * <p>Until it is closed, a thread keeps a row for it in the table {@code brood_writers}. While two
 * stores are open on one column, their guards pass every lookup on.
 *
 * @param <K> the type of key
 * @param <V> the type of value
 */
public final class TableStore<K, V> implements Store<K, V, DataAccessException>, AutoCloseable {
  private static final int SCAN_ROWS = 10_000;
  private static final int INSERT_TRIES = 10;

  private final DataSource database;
  private final JdbcTemplate jdbc;
  private final TransactionTemplate ownTransaction;
  private final int defaultIsolation;
  private final GuardedColumn<K> column;
  private final RowMapper<V> reader;
  private final Function<? super V, ? extends Map<String, ?>> writer;
  private final Presence presence;

  TableStore(
      DataSource database,
      GuardedColumn<K> column,
      RowMapper<V> reader,
      Function<? super V, ? extends Map<String, ?>> writer,
      Duration heartbeat) {
    this.database = database;
    this.column = column;
    this.reader = requireNonNull(reader);
    this.writer = requireNonNull(writer);
    jdbc = new JdbcTemplate(database);
    jdbc.setFetchSize(SCAN_ROWS);
    ownTransaction = new TransactionTemplate(new JdbcTransactionManager(database));
    defaultIsolation =
        jdbc.execute((ConnectionCallback<Integer>) Connection::getTransactionIsolation);
    presence = new Presence(database, column, heartbeat);
    presence.join();
  }

  /** As the other {@code open}, with each row as a map from the names of columns to values. */
  public static <K> TableStore<K, Map<String, @Nullable Object>> open(
      DataSource database, String table, String keyColumn, Class<K> keyType) {
    return open(database, table, keyColumn, keyType, new ColumnMapRowMapper(), row -> row);
  }

  /**
   * Opens a store. If another is open on the same column, this takes five seconds, by when the
   * other has noticed. Names are written as in SQL, and the table's may have a schema.
   *
   * @param reader makes a value of a whole row
   * @param writer gives the columns that a put of a value sets; the key column is ignored
   * @throws IllegalArgumentException if a name is not one, or the database is of another kind
   */
  public static <K, V> TableStore<K, V> open(
      DataSource database,
      String table,
      String keyColumn,
      Class<K> keyType,
      RowMapper<V> reader,
      Function<? super V, ? extends Map<String, ?>> writer) {
    GuardedColumn<K> column =
        new GuardedColumn<>(new JdbcTemplate(database), table, keyColumn, keyType);
    return new TableStore<>(database, column, reader, writer, Duration.ofSeconds(1));
  }

  /**
   * An encoder that agrees with the column on which keys are the same. There is one for text, with
   * or without case, for whole numbers and for UUIDs.
   *
   * @throws IllegalArgumentException for another type, or a collation that is not deterministic
   */
  public KeyEncoder<? super K> encoder() {
    return column.encoder();
  }

  @Override
  public Optional<V> lookup(K key) {
    return jdbc
        .query("SELECT * FROM " + column.table + column.where(), reader, column.bind(key))
        .stream()
        .findFirst();
  }

  @Override
  public boolean insert(K key, V value) {
    List<String> names = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    for (Map.Entry<String, ?> field : writer.apply(value).entrySet()) {
      if (!column.isNamed(field.getKey())) {
        names.add(GuardedColumn.checkedName(field.getKey()));
        values.add(field.getValue());
      }
    }
    values.add(column.bind(key));
    String changes =
        names.isEmpty()
            ? column.name + " = " + column.name
            : names.stream().map(name -> name + " = ?").collect(joining(", "));
    String update = "UPDATE " + column.table + " SET " + changes + column.where();
    names.add(column.name);
    String insert =
        "INSERT INTO %s (%s) VALUES (?%s)%s"
            .formatted(
                column.table,
                String.join(", ", names),
                ", ?".repeat(names.size() - 1),
                column.postgres ? " ON CONFLICT (" + column.name + ") DO NOTHING" : "");
    return write(() -> upsert(update, insert, values.toArray()));
  }

  @Override
  public boolean delete(K key) {
    return write(
        () -> jdbc.update("DELETE FROM " + column.table + column.where(), column.bind(key)) > 0);
  }

  @Override
  public void scan(Consumer<? super K> action) {
    String sql =
        "SELECT %2$s FROM %1$s WHERE %2$s IS NOT NULL".formatted(column.table, column.name);
    // Outside a transaction, PostgreSQL's driver uses no cursor and reads all rows into memory.
    ownTransaction.executeWithoutResult(
        status ->
            jdbc.query(
                sql,
                (ResultSet row) -> {
                  action.accept(column.read(row));
                }));
  }

  @Override
  public long count() {
    return requireNonNull(jdbc.queryForObject("SELECT COUNT(*) FROM " + column.table, Long.class));
  }

  @Override
  public void whenSettled(K key, boolean deleted, Consumer<Settlement> listener) {
    if (!inTransaction()) {
      listener.accept(Settlement.COMMITTED);
    } else if (isSynchronizationActive()) {
      registerSynchronization(new Completion(() -> !deleted || isGone(key), listener));
    } else {
      listener.accept(Settlement.UNKNOWN);
    }
  }

  @Override
  public void beforeInsertElsewhere() {
    presence.holdRow();
  }

  @Override
  public boolean inTransaction() {
    // The second is a transaction whose manager was told to keep no synchronizations.
    return isActualTransactionActive() || (!isSynchronizationActive() && hasResource(database));
  }

  /** A skipped lookup takes no predicate lock, and does not read from the caller's snapshot. */
  @Override
  public boolean maySkipLookups() {
    Integer chosen = getCurrentTransactionIsolationLevel();
    boolean weak = (chosen != null ? chosen : defaultIsolation) <= TRANSACTION_READ_COMMITTED;
    // A manager that keeps no synchronizations does not tell the level.
    return isActualTransactionActive() ? weak : !inTransaction();
  }

  @Override
  public long soleWriterTerm() {
    return presence.term();
  }

  /** Tells other instances that this one has stopped. Its puts fail from now on. */
  @Override
  public void close() {
    presence.leave();
  }

  private boolean upsert(String update, String insert, @Nullable Object[] values) {
    presence.holdRow();
    for (int i = 0; i < INSERT_TRIES; i++) {
      if (jdbc.update(update, values) > 0) {
        return false;
      } else if (jdbc.update(insert, values) > 0) {
        return true;
      }
    }
    throw new ConcurrencyFailureException(
        "neither an update nor an insert changed " + column.table + "; does a trigger skip them?");
  }

  private boolean isGone(K key) {
    return jdbc.queryForList("SELECT 1 FROM " + column.table + column.where(), column.bind(key))
        .isEmpty();
  }

  private boolean write(BooleanSupplier statements) {
    return inTransaction()
        ? statements.getAsBoolean()
        : Boolean.TRUE.equals(ownTransaction.execute(status -> statements.getAsBoolean()));
  }
}
