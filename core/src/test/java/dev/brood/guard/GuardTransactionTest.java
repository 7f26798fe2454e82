package dev.brood.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.ARRAY;

import dev.brood.CuckooFilter;
import dev.brood.guard.SqlStore.Transaction;
import dev.brood.testing.Threads;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes inside real JDBC transactions, which end after the guard's call has returned. */
class GuardTransactionTest extends GuardFixture {
  private static final Duration SETTLE_TIME = Duration.ofHours(1);
  private static final int ROOMY = 1 << 20;

  private final AtomicLong now = new AtomicLong(Long.MAX_VALUE - 5);

  @BeforeEach
  void allowTransactions() throws SQLException {
    startGuard(ROOMY, ROOMY);
  }

  private void startGuard(long recentBytes, long periodBytes) throws SQLException {
    Limits limits = new Limits(now::get, recentBytes, periodBytes, 10_000_000);
    guard = new Guard<>(store, DIGITS, RATE, SETTLE_TIME, limits);
    guard.rebuild();
  }

  @Test
  void theDefaultsSurviveARollbackAndALateCommit() throws Exception {
    guard = Guard.create(store, DIGITS, RATE);
    guard.rebuild();

    store.begin().run(() -> delete(0, 1_000)).end(false);
    assertFindsEveryStoredKey();
    Transaction late = store.begin().run(() -> put(KEYS, KEYS + 1_000));
    guard.rebuild();
    guard.rebuild();
    late.end(true);

    assertFindsEveryStoredKey();
    assertThat(copies()).isEqualTo(KEYS + 1_000);
    assertThat(guard.stats().bypassedKeys()).isZero();
  }

  @Test
  void aDeleteIsRemovedOnceAfterItHasSettledAndOnlyIfItCommitted() throws Exception {
    store.begin().run(() -> delete(0, 1_000)).end(false);
    store.begin().run(() -> delete(0, 500)).end(true);
    guard.get(0L);
    guard.cleanUp();
    assertThat(guard.stats().pendingRemovals()).isEqualTo(1_000);
    assertThat(guard.stats().falsePositives()).isZero();

    settle();
    assertFindsEveryStoredKey();

    assertThat(guard.stats().pendingRemovals()).as("lookups did the work").isZero();
    assertThat(copies()).isEqualTo(KEYS - 500);
    assertFindsEveryStoredKey();
  }

  @Test
  void aScanInsideATransactionThatIsRolledBackLosesNothing() throws Exception {
    store.begin().run(() -> delete(0, 1_000)).run(guard::rebuild).end(false);

    assertFindsEveryStoredKey();
  }

  @Test
  void aRestoredFilterTakesOverOpenTransactions(@TempDir Path folder) throws Exception {
    assertThat(guard.save(folder.resolve("saved"), () -> "committed")).isTrue();
    Transaction late = store.begin().run(() -> put(KEYS, KEYS + 100));

    assertThat(guard.restore(folder.resolve("saved"), () -> "committed")).isTrue();
    late.end(true);

    assertFindsEveryStoredKey();
  }

  /** With room for the overflow's own filter, and with so little that it keeps the old one. */
  @ParameterizedTest
  @ValueSource(ints = {ROOMY, 4_000})
  void atTheBoundEntriesStayAndNoKeyIsLost(int periodBytes, @TempDir Path folder) throws Exception {
    startGuard(10_000, periodBytes);
    store.begin().run(() -> delete(0, 1_000)).end(true);
    Transaction late = store.begin().run(() -> put(KEYS, 3 * KEYS));

    assertThat(guard.stats().pendingRemovals()).isBetween(1L, 100L);
    assertThat(guard.stats().skippedRemovals()).isEqualTo(1_000 - guard.stats().pendingRemovals());
    guard.rebuild();
    guard.rebuild();
    late.end(true);
    assertFindsEveryStoredKey();
    assertThat(guard.isReady()).isTrue();
    assertThat(guard.save(folder.resolve("saved"), store::version)).isFalse();

    settle();
    guard.rebuild();
    assertThat(copies()).isEqualTo(store.count());
    assertThat(guard.save(folder.resolve("saved"), store::version)).isTrue();
  }

  @Test
  void aScanThatLastsManySettleTimesKeepsOneFilterOfItsWrites() {
    Limits limits = new Limits(now::get, 0, ROOMY, 0);
    Coverage<Long> coverage = new Coverage<>(SETTLE_TIME, RATE, limits);

    coverage.rebuild(
        CuckooFilter.create(KEYS, RATE),
        () -> {
          for (long key = 0; key < 100; key++) {
            coverage.inserted(new Key(DIGITS.encode(key)));
            settle();
          }
        });

    for (long key = 0; key < 100; key++) {
      assertThat(coverage.ask(DIGITS.encode(key))).isNotEqualTo(Coverage.Answer.NO);
    }
    assertThat(coverage).extracting("serving.inherited", ARRAY).hasSize(1);
  }

  @Test
  void aDeleteThatTheStoreDeniesMayStillBeRolledBack() throws Exception {
    store.begin().run(() -> guard.delete(0L)).end(false);
    now.addAndGet(SETTLE_TIME.toNanos() - 1);
    // The guard is told that nothing was deleted, which a store is free to say.
    Transaction denied = store.begin().run(() -> store.delete(0L)).run(() -> guard.delete(0L));
    now.incrementAndGet();

    denied.run(guard::cleanUp).end(false);

    assertThat(copies()).isEqualTo(KEYS);
    assertFindsEveryStoredKey();
  }

  @Test
  void aStoreThatCommitsBeforeReturningGetsPromptRemoval() throws SQLException {
    store.commitsBeforeReturning = true;
    startGuard(ROOMY, ROOMY);

    guard.delete(0L);

    assertThat(copies()).isEqualTo(KEYS - 1);
  }

  @Test
  void aCheckThatFailsKeepsTheEntry() throws SQLException {
    guard.delete(0L);
    settle();
    store.beforeLookup = TIME_OUT;

    assertThatThrownBy(guard::cleanUp).isInstanceOf(SQLException.class);

    assertThat(copies()).isEqualTo(KEYS);
    assertThat(guard.stats().pendingRemovals()).isZero();
  }

  @Test
  void aTransactionWritesAKeyAgainWhileAnotherWaitsForItsRow() throws Exception {
    Transaction first = store.begin().run(() -> guard.put(0L, "first"));
    CountDownLatch secondHasTheTurn = new CountDownLatch(1);
    store.beforeWrite = key -> secondHasTheTurn.countDown();

    Threads.run(
        2,
        thread -> {
          if (thread == 0) {
            store.begin().run(() -> guard.put(0L, "second")).end(true);
          } else {
            secondHasTheTurn.await();
            first.run(() -> guard.put(0L, "first again")).end(true);
          }
        });

    assertThat(guard.get(0L)).contains("second");
  }

  @Test
  void racingTransactionsRebuildsAndRemovalsLoseNoKey() throws Exception {
    Object clock = new Object();
    int[] open = {0};
    Threads.run(
        3,
        thread -> {
          SplittableRandom random = new SplittableRandom(thread);
          for (int round = 0; round < 400; round++) {
            long key = -1 - thread - 3 * random.nextLong(20);
            synchronized (clock) {
              if (open[0]++ == 0) {
                settle();
              }
            }
            Transaction transaction = store.begin();
            for (int i = 0; i < 2; i++) {
              transaction.run(
                  random.nextBoolean() ? () -> guard.put(key, "new") : () -> guard.delete(key));
            }
            transaction.end(random.nextBoolean());
            synchronized (clock) {
              open[0]--;
            }
            assertThat(guard.get(key)).isEqualTo(store.lookup(key));
          }
        },
        guard::rebuild,
        guard::cleanUp);

    assertThat(guard.stats().bypassedKeys()).isZero();
    assertFindsEveryStoredKey();
  }

  private void settle() {
    now.addAndGet(SETTLE_TIME.toNanos());
  }

  private void put(long from, long to) throws SQLException {
    for (long key = from; key < to; key++) {
      assertThat(guard.put(key, "new")).isTrue();
    }
  }

  private void delete(long from, long to) throws SQLException {
    for (long key = from; key < to; key++) {
      assertThat(guard.delete(key)).isTrue();
    }
  }
}
