package dev.brood.spring;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.springframework.transaction.support.TransactionSynchronizationManager.bindResource;
import static org.springframework.transaction.support.TransactionSynchronizationManager.hasResource;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;
import static org.springframework.transaction.support.TransactionSynchronizationManager.unbindResourceIfPossible;

import java.sql.ResultSet;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import javax.sql.DataSource;
import org.apache.commons.logging.LogFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.CustomizableThreadCreator;

/**
 * Lets the instances on one column notice each other. At every beat, each commits a count to its
 * own row of {@code brood_writers}, and then reads the others' rows. No clocks are compared.
 *
 * <ul>
 *   <li>One that sees no other row is alone for a lease, counted from the start of that beat.
 *   <li>One that joins and sees another inserts nothing for a lease, so no other is alone by then.
 *   <li>A row is deleted only by another instance, once it is marked as left or has long stood
 *       still. So one that slept through a visit still finds a row of others, or its own gone.
 *   <li>A transaction that inserts holds a shared lock on its instance's row, or fails. So however
 *       long it is held up, no other is alone before it has ended. H2 has no such lock, and so must
 *       be embedded, where all instances pause together.
 * </ul>
 */
final class Presence implements TransactionSynchronization {
  private static final int LEASE_BEATS = 5;
  private static final int DEAD_BEATS = 30;
  private static final long LEFT = -1;

  private final JdbcTemplate jdbc;
  private final TransactionTemplate transaction;
  private final ScheduledExecutorService beats;
  private final String writers;
  private final String columnId;
  private final String instance = UUID.randomUUID().toString();
  private final long beatNanos;
  private final String sharedLock;

  private record Sighting(long count, long since) {}

  /** Times are those of {@link System#nanoTime}. */
  private record Tenure(long term, boolean alone, long beatAt, long writesFrom) {}

  private Map<String, Sighting> others = Map.of();
  private volatile Tenure standing = new Tenure(0, false, 0, 0);
  private volatile boolean joining;
  private volatile boolean left;

  Presence(DataSource database, GuardedColumn<?> column, Duration beat) {
    jdbc = new JdbcTemplate(database);
    transaction = new TransactionTemplate(new JdbcTransactionManager(database));
    transaction.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    transaction.setIsolationLevel(TransactionDefinition.ISOLATION_READ_COMMITTED);
    writers = column.schemaPrefix + "brood_writers";
    columnId = column.id;
    sharedLock = column.postgres ? " FOR KEY SHARE" : "";
    beatNanos = beat.toNanos();
    CustomizableThreadCreator threads = new CustomizableThreadCreator("brood-" + columnId + "-");
    threads.setDaemon(true);
    beats = Executors.newSingleThreadScheduledExecutor(threads::createThread);
  }

  /** Returns once this instance may write. */
  @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failures.
  void join() {
    createTable();
    beat();
    // The first may have cleared away the row of the instance before this one.
    beat();
    beats.scheduleWithFixedDelay(this::beatOrLog, beatNanos, beatNanos, NANOSECONDS);
    try {
      for (long wait; (wait = standing.writesFrom - System.nanoTime()) > 0; ) {
        NANOSECONDS.sleep(wait);
      }
    } catch (InterruptedException e) {
      leave();
      Thread.currentThread().interrupt();
      throw new TransientDataAccessResourceException("interrupted while joining " + columnId, e);
    }
  }

  long term() {
    Tenure now = standing;
    boolean leased = System.nanoTime() - now.beatAt < LEASE_BEATS * beatNanos;
    return now.alone && leased && !left ? now.term : -1;
  }

  /** Keeps this instance's row in place until the caller's transaction ends, or throws. */
  void holdRow() {
    if (left) {
      throw new IllegalStateException("the store of " + columnId + " is closed");
    } else if (hasResource(this)) {
      return;
    }
    String sql = "SELECT 1 FROM " + writers + " WHERE instance = ? AND beats >= 0" + sharedLock;
    if (jdbc.queryForList(sql, instance).isEmpty()
        || joining
        || System.nanoTime() - standing.writesFrom < 0) {
      throw new TransientDataAccessResourceException(
          "other writers of " + columnId + " took this instance for dead; retry in a few seconds");
    }
    if (isActualTransactionActive() && isSynchronizationActive()) {
      // Spares the transaction's further inserts the statement, for as long as its lock is sure.
      bindResource(this, instance);
      registerSynchronization(this);
    }
  }

  /** Ahead of callbacks that start a transaction of their own, which does not have the lock. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public void suspend() {
    unbindResourceIfPossible(this);
  }

  @Override
  public void savepointRollback(Object savepoint) {
    unbindResourceIfPossible(this);
  }

  @Override
  public void afterCompletion(int status) {
    unbindResourceIfPossible(this);
  }

  synchronized void leave() {
    beats.shutdown();
    if (!left) {
      left = true;
      update("UPDATE " + writers + " SET beats = ? WHERE instance = ?", LEFT, instance);
    }
  }

  private synchronized void beat() {
    if (left) {
      return;
    }
    long start = System.nanoTime();
    if (!Boolean.TRUE.equals(transaction.execute(status -> renew()))) {
      joining = true;
      update("INSERT INTO " + writers + " VALUES (?, ?, 0)", instance, columnId);
    }
    others = readOthers();
    long now = System.nanoTime();
    boolean live = others.values().stream().anyMatch(other -> other.count != LEFT);
    long writesFrom = joining ? now + (live ? LEASE_BEATS * beatNanos : 0) : standing.writesFrom;
    long term = standing.term + (joining || !others.isEmpty() ? 1 : 0);
    standing = new Tenure(term, others.isEmpty(), start, writesFrom);
    joining = false;
    String delete =
        "DELETE FROM %1$s WHERE instance IN"
            + " (SELECT instance FROM %1$s WHERE instance = ? AND beats = ? FOR UPDATE SKIP LOCKED)";
    others.forEach(
        (other, seen) -> {
          if (seen.count == LEFT || now - seen.since > DEAD_BEATS * beatNanos) {
            update(delete.formatted(writers), other, seen.count);
          }
        });
  }

  private void beatOrLog() {
    try {
      beat();
    } catch (RuntimeException e) {
      LogFactory.getLog(TableStore.class).warn("cannot look for other writers of " + columnId, e);
    }
  }

  private boolean renew() {
    String sql = "UPDATE " + writers + " SET beats = beats + 1 WHERE instance = ? AND beats >= 0";
    return jdbc.update(sql, instance) > 0;
  }

  private Map<String, Sighting> readOthers() {
    Map<String, Sighting> seen = new HashMap<>();
    transaction.executeWithoutResult(
        status ->
            jdbc.query(
                "SELECT instance, beats FROM "
                    + writers
                    + " WHERE key_column = ? AND instance <> ?",
                (ResultSet row) -> {
                  Sighting now = new Sighting(row.getLong(2), System.nanoTime());
                  Sighting before = others.getOrDefault(row.getString(1), now);
                  seen.put(row.getString(1), before.count == now.count ? before : now);
                },
                columnId,
                instance));
    return seen;
  }

  private void createTable() {
    try {
      update(
          "CREATE TABLE IF NOT EXISTS "
              + writers
              + " (instance VARCHAR(36) PRIMARY KEY, key_column VARCHAR NOT NULL,"
              + " beats BIGINT NOT NULL)");
    } catch (DataAccessException refused) {
      // A migration may have made it for a user who may not, or another instance just now.
      try {
        readOthers();
      } catch (DataAccessException missing) {
        refused.addSuppressed(missing);
        throw refused;
      }
    }
  }

  private void update(String sql, Object... arguments) {
    transaction.executeWithoutResult(status -> jdbc.update(sql, arguments));
  }
}
