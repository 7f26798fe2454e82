package dev.brood.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.springframework.transaction.TransactionDefinition.ISOLATION_REPEATABLE_READ;
import static org.springframework.transaction.TransactionDefinition.ISOLATION_SERIALIZABLE;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;

import dev.brood.guard.Guard;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.transaction.support.TransactionSynchronization;

@Tag("slow")
class InstancesTest extends DatabaseFixture {
  private static final Duration BEAT = Duration.ofMillis(200);
  private static final Duration QUICK_BEAT = Duration.ofMillis(20);

  private volatile boolean heartStopped;

  /** Gives no connection to the thread that beats, as when the pool is exhausted. */
  private final DataSource starving =
      new DelegatingDataSource(database) {
        @Override
        public Connection getConnection() throws SQLException {
          if (Thread.currentThread().getName().startsWith("brood-")) {
            await(() -> !heartStopped);
          }
          return super.getConnection();
        }
      };

  @BeforeEach
  void createTable() {
    jdbc.execute("CREATE TABLE users (email VARCHAR(99) PRIMARY KEY, name VARCHAR(99))");
  }

  @AfterEach
  void letTheStoresClose() {
    heartStopped = false;
  }

  @Test
  void aRollingDeployMissesNothing() {
    var oldStore = open(database, String.class, BEAT);
    var old = guard(oldStore);
    await(() -> rebuiltIfDue(old));

    var fresh = guard(open(pool(settings -> {}), String.class, BEAT));

    for (int i = 0; i < 20; i++) {
      assertThat(old.isReady() || fresh.isReady() || fresh.isRebuildDue()).isFalse();
      fresh.put("fresh" + i, "F");
      old.put("old" + i, "O");
      assertThat(old.get("fresh" + i)).isPresent();
      assertThat(fresh.get("old" + i)).isPresent();
      assertThat(fresh.put("old" + i, "changed")).isFalse();
    }
    oldStore.close();
    await(fresh::isRebuildDue);
    assertThat(fresh.isReady()).as("alone, but not rebuilt").isFalse();
    await(() -> rebuiltIfDue(fresh) && !fresh.mightContain("nobody"));
    assertThat(fresh.get("old19")).isPresent();
    assertThat(old.get("fresh19")).isPresent();
    assertThatIllegalStateException().isThrownBy(() -> old.put("late", "L"));
    assertThat(fresh.stats().bypassedKeys()).isZero();
  }

  @Test
  void anInstanceThatSleptThroughAVisitDoesNotTrustItsFilter() {
    var sleeperStore = open(starving, String.class, BEAT);
    var sleeper = guard(sleeperStore);
    await(() -> rebuiltIfDue(sleeper));
    heartStopped = true;

    try (var visitor = open(database, String.class, BEAT)) {
      visitor.insert("ann", "Ann");
      assertThat(sleeper.get("ann")).isPresent();
    }
    heartStopped = false;

    await(() -> sleeperStore.soleWriterTerm() >= 0);
    assertThat(sleeper.isReady()).isFalse();
    assertThat(sleeper.get("ann")).isPresent();
  }

  @Test
  void aLoneInstanceWhoseBeatsAreLateWritesOnAndNeedsNoRebuild() {
    var users = guard(open(starving, String.class, QUICK_BEAT));
    await(() -> rebuiltIfDue(users));
    heartStopped = true;
    await(() -> !users.isReady());

    assertThat(users.put("ann", "Ann")).isTrue();
    heartStopped = false;

    await(users::isReady);
    assertThat(users.stats().failedWrites()).isZero();
  }

  @Test
  void anInstanceTakenForDeadCommitsNothingUntilItIsNoticedAgain() {
    var dead = guard(open(starving, String.class, QUICK_BEAT));
    heartStopped = true;
    var survivor = guard(open(database, String.class, QUICK_BEAT));
    await(() -> rebuiltIfDue(survivor));

    assertThatThrownBy(
            () -> transactionOn(starving).executeWithoutResult(status -> dead.put("ann", "Ann")))
        .isInstanceOf(TransientDataAccessException.class)
        .hasMessageContaining("for dead");
    assertThatThrownBy(() -> dead.put("ann", "Ann")).hasMessageContaining("for dead");
    assertThatThrownBy(() -> dead.insertedElsewhere("ann")).hasMessageContaining("for dead");
    assertThatThrownBy(() -> atTheCommit(() -> dead.put("ann", "Ann")))
        .hasMessageContaining("for dead");
    assertThat(jdbc.queryForList("SELECT * FROM users")).isEmpty();

    heartStopped = false;
    await(() -> catchThrowable(() -> dead.put("ann", "Ann")) == null);
    assertThat(survivor.get("ann")).isPresent();
  }

  @Test
  void anInstanceThatIsPausedJustBeforeACommitIsNotTakenForDead() {
    assumePostgres();
    var paused = guard(open(starving, String.class, BEAT));
    var other = guard(open(database, String.class, QUICK_BEAT));
    TransactionSynchronization pause =
        new TransactionSynchronization() {
          @Override
          public void beforeCompletion() {
            heartStopped = true;
            long start = beats();
            await(() -> beats() > start + 50);
            onAnotherThread(() -> rebuiltIfDue(other)).join();
          }
        };

    transactionOn(starving)
        .executeWithoutResult(
            status -> {
              Object savepoint = status.createSavepoint();
              paused.put("undone", "with its lock");
              status.rollbackToSavepoint(savepoint);
              paused.put("ann", "Ann");
              registerSynchronization(pause);
            });

    assertThat(other.get("ann")).isPresent();
    await(() -> rebuiltIfDue(other));
    assertThat(other.get("ann")).isPresent();
  }

  @Test
  void aTransactionInTheCallbackOfAnotherLooksForTheRowItself() {
    var users = guard(open(database, String.class, NO_BEATS));
    var separate = transactionOn(database);
    separate.setPropagationBehavior(PROPAGATION_REQUIRES_NEW);
    List<Throwable> failures = new ArrayList<>();
    Runnable put =
        () -> failures.add(catchThrowable(() -> separate.execute(it -> users.put("bob", "Bob"))));
    TransactionSynchronization eventListener =
        new TransactionSynchronization() {
          @Override
          public void afterCompletion(int status) {
            put.run();
          }
        };

    transaction.executeWithoutResult(
        status -> {
          registerSynchronization(eventListener);
          users.put("ann", "Ann");
          jdbc.update("DELETE FROM brood_writers");
        });

    assertThat(failures).singleElement().isInstanceOf(TransientDataAccessException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {ISOLATION_REPEATABLE_READ, ISOLATION_SERIALIZABLE})
  void beatsAndAnOpenSnapshotDoNotDisturbEachOther(int isolation) {
    assumePostgres();
    var users = guard(open(database, String.class, QUICK_BEAT));
    Runnable twoBeats =
        () -> {
          long start = beats();
          await(() -> beats() > start + 1);
        };
    transaction.setIsolationLevel(isolation);

    transaction.executeWithoutResult(
        status -> {
          users.get("ann");
          onAnotherThread(twoBeats).join();
          users.put("ann", "Ann");
          onAnotherThread(twoBeats).join();
        });

    assertThat(users.get("ann")).isPresent();
  }

  @Test
  void aPoolOfOneConnectionServesWritesBeatsAndASlowRebuild() {
    assumePostgres();
    DataSource single = pool(settings -> settings.setMaximumPoolSize(1));
    jdbc.execute(
        "ALTER TABLE users RENAME TO rows;"
            + " CREATE VIEW users AS SELECT * FROM rows WHERE (SELECT pg_sleep(0.3)) IS NOT NULL");
    var store = open(single, String.class, Duration.ofMillis(50));
    var users = Guard.create(store, store.encoder(), 1e-9);
    transactionOn(single)
        .executeWithoutResult(status -> assertThat(users.put("ann", "Ann")).isTrue());
    await(users::isRebuildDue);

    users.rebuild();

    await(() -> store.soleWriterTerm() >= 0);
    assertThat(users.isRebuildDue()).isFalse();
  }

  @Test
  void theNextInstanceRestoresAtOnce(@TempDir Path folder) throws Exception {
    try (var first = open(database, String.class, NO_BEATS)) {
      var users = guard(first);
      users.put("ann", "Ann");
      assertThat(users.save(folder.resolve("saved"), () -> "1")).isTrue();
    }

    var second = open(database, String.class, NO_BEATS);
    var users = Guard.create(second, second.encoder(), 1e-9);

    assertThat(users.restore(folder.resolve("saved"), () -> "1")).isTrue();
    assertThat(users.mightContain("ann")).isTrue();
    assertThat(users.mightContain("bob")).isFalse();
  }

  /** As JPA flushes: too late for a callback that the work registers to hear of the commit. */
  private void atTheCommit(Runnable work) {
    TransactionSynchronization flush =
        new TransactionSynchronization() {
          @Override
          public void beforeCommit(boolean readOnly) {
            work.run();
          }
        };
    transactionOn(starving).executeWithoutResult(status -> registerSynchronization(flush));
  }

  private long beats() {
    return jdbc.queryForObject("SELECT MAX(beats) FROM brood_writers", Long.class);
  }

  private static boolean rebuiltIfDue(Guard<?, ?, DataAccessException> guard) {
    if (guard.isRebuildDue()) {
      guard.rebuild();
    }
    return guard.isReady();
  }
}
