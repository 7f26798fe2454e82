package dev.brood.guard;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.brood.CuckooFilter;
import dev.brood.KeyEncoder;
import dev.brood.guard.Coverage.Answer;
import dev.brood.guard.RecentWrites.Write;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * Stands in front of a {@link Store} and spares it the lookups of absent keys. As long as every
 * insert goes through this one object, no lookup misses a stored key: not when threads race, when a
 * transaction commits late or rolls back, when the store fails with the outcome unknown, or during
 * a rebuild.
 *
 * <p>A few of the lookups that the filter could answer go to the store anyway. If that shows a key
 * that something else inserted, every lookup goes to the store until the next rebuild.
 *
 * <p>A new guard has no filter and passes every lookup on, until {@link #rebuild} or {@link
 * #restore} gives it one. It is safe for any number of threads, and starts none. The store must not
 * call back into it.
 *
 * @param <K> the type of key
 * @param <V> the type of value
 * @param <X> what the store throws
 */
public final class Guard<K, V, X extends Exception> {
  private static final Duration DEFAULT_SETTLE_TIME = Duration.ofHours(1);
  private static final Duration MAX_SETTLE_TIME = Duration.ofDays(365);
  private static final double DEFAULT_CHECKED_SHARE = 0.005;
  private static final int MIN_HEADROOM = 1_000;

  /** More than one, so that a backlog shrinks while deletes go on. */
  private static final int REMOVALS_PER_CALL = 2;

  private final Store<K, V, X> store;
  private final KeyEncoder<? super K> encoder;
  private final double rate;
  private final Duration settleTime;
  private final Coverage<K> coverage;
  private volatile double checkedShare = DEFAULT_CHECKED_SHARE;

  /** Held by the one thread that is checking settled deletes against the store. */
  private final Lock removing = new ReentrantLock();

  /** Held by whatever replaces or saves the filter, and taken before {@code writes}. */
  private final Lock maintenance = new ReentrantLock();

  /** Shared by writers, and exclusive while the filter is matched to a version of the store. */
  private final ReadWriteLock writes = new ReentrantReadWriteLock();

  private final LongAdder skippedLookups = new LongAdder();
  private final LongAdder checkedLookups = new LongAdder();
  private final LongAdder foundLookups = new LongAdder();
  private final LongAdder falsePositives = new LongAdder();
  private final LongAdder unfilteredLookups = new LongAdder();
  private final LongAdder failedWrites = new LongAdder();
  private final LongAdder rebuilds = new LongAdder();
  private final LongAdder failedRebuilds = new LongAdder();

  Guard(
      Store<K, V, X> store,
      KeyEncoder<? super K> encoder,
      double rate,
      Duration settleTime,
      Limits limits) {
    if (settleTime.isNegative() || settleTime.compareTo(MAX_SETTLE_TIME) > 0) {
      throw new IllegalArgumentException(
          "settleTime must be from zero to a year, not " + settleTime);
    }
    // Refuses a bad rate now rather than at the first rebuild.
    CuckooFilter.builder().falsePositiveRate(rate);
    this.store = Objects.requireNonNull(store);
    this.encoder = Objects.requireNonNull(encoder);
    this.rate = rate;
    this.settleTime = settleTime;
    coverage =
        new Coverage<>(store.commitsBeforeReturning() ? Duration.ZERO : settleTime, rate, limits);
  }

  /**
   * A guard with a settle time of an hour.
   *
   * @param encoder gives the same bytes for two keys exactly if the store takes them for one, so it
   *     folds case if the store does
   */
  public static <K, V, X extends Exception> Guard<K, V, X> create(
      Store<K, V, X> store, KeyEncoder<? super K> encoder, double falsePositiveRate) {
    return create(store, encoder, falsePositiveRate, DEFAULT_SETTLE_TIME);
  }

  /**
   * As {@link #create(Store, KeyEncoder, double)}.
   *
   * @param settleTime the longest that a transaction lasts, and that a write may take effect after
   *     it threw
   */
  public static <K, V, X extends Exception> Guard<K, V, X> create(
      Store<K, V, X> store,
      KeyEncoder<? super K> encoder,
      double falsePositiveRate,
      Duration settleTime) {
    return new Guard<>(store, encoder, falsePositiveRate, settleTime, Limits.DEFAULT);
  }

  /** The key's value. If the filter proves the key absent, the store is seldom asked. */
  public Optional<V> get(K key) throws X {
    byte[] bytes = encoder.encode(key);
    Answer answer = coverage.ask(bytes);
    if (answer == Answer.NO) {
      if (ThreadLocalRandom.current().nextDouble() < checkedShare) {
        return check(key);
      }
      skippedLookups.increment();
      return Optional.empty();
    }
    removeSomeDeleted();
    Optional<V> value = store.lookup(key);
    if (answer == Answer.UNKNOWN || (value.isEmpty() && coverage.awaitsRemoval(bytes))) {
      unfilteredLookups.increment();
    } else {
      (value.isPresent() ? foundLookups : falsePositives).increment();
    }
    return value;
  }

  /** Stores the value, and returns what {@link Store#insert} does. */
  public boolean put(K key, V value) throws X {
    removeSomeDeleted();
    return write(
        key,
        (encoded, before) -> {
          boolean isNew = store.insert(key, value);
          if (isNew) {
            coverage.inserted(encoded);
          } else {
            coverage.found(encoded, before);
          }
          return isNew;
        });
  }

  /** Deletes the key, which need not be stored, and returns what {@link Store#delete} does. */
  public boolean delete(K key) throws X {
    removeSomeDeleted();
    return write(
        key,
        (encoded, before) -> {
          boolean deleted = store.delete(key);
          if (deleted) {
            coverage.deleted(encoded, key, before);
          } else {
            coverage.deleteDenied(encoded);
          }
          return deleted;
        });
  }

  /**
   * Tells the guard of a key that another process has inserted, as a change feed reports it. The
   * key is found from now on. Reporting a key twice, or one that was put here, is safe, but its
   * entry then outlasts its delete until the next rebuild. The store is not called.
   */
  public void insertedElsewhere(K key) {
    this.<RuntimeException>write(
        key,
        (encoded, before) -> {
          coverage.insertedElsewhere(encoded);
          return true;
        });
  }

  /**
   * Sets the share of the filter's "absent" answers that are checked against the store. It is 0.005
   * at first, and 0 turns the checks off.
   *
   * @throws IllegalArgumentException unless the share is from 0 to 1
   */
  public void setCheckedShare(double share) {
    if (!(share >= 0 && share <= 1)) {
      throw new IllegalArgumentException("the checked share must be from 0 to 1, not " + share);
    }
    checkedShare = share;
  }

  /**
   * Removes the entries of all settled deletes, with one lookup in the store for each. Calls that
   * reach the store do a little of this anyway, so only a guard that is seldom used needs it.
   */
  public void cleanUp() throws X {
    removing.lock();
    try {
      removeDeleted(coverage.pendingRemovals());
    } finally {
      removing.unlock();
    }
  }

  /**
   * Scans the store into a new filter of the right size and swaps it in. Lookups and writes go on
   * meanwhile, and none is missed. If it throws, the old filter goes on serving.
   */
  public void rebuild() throws X {
    LongAdder outcome = failedRebuilds;
    maintenance.lock();
    try {
      long keys = store.count() + coverage.pendingRemovals();
      CuckooFilter empty = CuckooFilter.create(keys + Math.max(MIN_HEADROOM, keys / 8), rate);
      coverage.rebuild(empty, () -> store.scan(key -> coverage.scanned(encoder.encode(key))));
      outcome = rebuilds;
    } finally {
      maintenance.unlock();
      outcome.increment();
    }
  }

  /**
   * Scans the store for keys that the filter lacks, as when something wrote around the guard. If
   * there are any, every lookup goes to the store until the next rebuild. Lookups and writes go on
   * meanwhile.
   *
   * @throws IllegalStateException if the guard has never had a filter
   */
  public List<K> audit() throws X {
    if (coverage.filter().isEmpty()) {
      throw new IllegalStateException("there is no filter to audit yet; call rebuild() first");
    }
    Queue<K> suspects = new ConcurrentLinkedQueue<>();
    store.scan(
        key -> {
          byte[] bytes = encoder.encode(key);
          if (lacks(coverage.answerableFor(bytes), bytes)) {
            suspects.add(key);
          }
        });
    List<K> lacking = new ArrayList<>();
    for (K key : suspects) {
      if (adoptIfLacking(key)) {
        lacking.add(key);
      }
    }
    return List.copyOf(lacking);
  }

  /**
   * Saves the filter with the store's version, for {@link #restore} after a restart. Writers wait
   * meanwhile. Any later write makes the file useless, so call this last at shutdown.
   *
   * @return false, with nothing saved, if the guard is not ready, a failed write is still in doubt,
   *     or the last rebuild began amid more unsettled writes than the guard remembers one by one
   */
  public boolean save(Path file, StoreVersion<? extends X> version) throws IOException, X {
    return withWritersStopped(
        () -> {
          Optional<CuckooFilter> filter = coverage.complete();
          if (filter.isPresent()) {
            Checkpoint.save(file, version.read(), filter.get());
          }
          return filter.isPresent();
        });
  }

  /**
   * Serves from a file of {@link #save}, if the store has not changed since.
   *
   * @return false, with nothing changed, if there is no such file, the store's version differs, or
   *     the file's rate is above this guard's; call {@link #rebuild} then
   * @throws IOException if the file is damaged, or is a bare filter with no version
   */
  public boolean restore(Path file, StoreVersion<? extends X> version) throws IOException, X {
    return withWritersStopped(
        () -> {
          Optional<CuckooFilter> filter =
              Checkpoint.load(file, version.read())
                  .filter(saved -> saved.falsePositiveRate() <= rate);
          filter.ifPresent(coverage::restore);
          return filter.isPresent();
        });
  }

  /**
   * Whether a filter is answering lookups. It is false before the first rebuild, and from the
   * discovery of a write around the guard until the next.
   */
  public boolean isReady() {
    return coverage.isReady();
  }

  /** A snapshot of the counters and of the filter. */
  public GuardStats stats() {
    return new GuardStats(
        skippedLookups.sum(),
        checkedLookups.sum(),
        foundLookups.sum(),
        falsePositives.sum(),
        unfilteredLookups.sum(),
        failedWrites.sum(),
        coverage.pendingRemovals(),
        coverage.skippedRemovals(),
        coverage.bypassedKeys(),
        rebuilds.sum(),
        failedRebuilds.sum(),
        rate,
        coverage.isReady(),
        coverage.filter().map(CuckooFilter::stats));
  }

  /** Works on a locked key; {@code before} is as from {@link Coverage#answerableFor}. */
  private interface KeyAction<E extends Exception> {
    boolean run(Key key, @Nullable Generation before) throws E;
  }

  private interface FileAction<X extends Exception> {
    boolean run() throws IOException, X;
  }

  private Optional<V> check(K key) throws X {
    checkedLookups.increment();
    Optional<V> value;
    try {
      value = store.lookup(key);
    } catch (Exception e) {
      // The filter has answered, so a store that is down must not fail this lookup.
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      return Optional.empty();
    }
    if (value.isPresent()) {
      adoptIfLacking(key);
    }
    return value;
  }

  /** The key may have been written since the store showed it, so both are asked again. */
  private boolean adoptIfLacking(K key) throws X {
    return locked(
        key,
        (encoded, before) ->
            lacks(before, encoded.bytes)
                && store.lookup(key).isPresent()
                && coverage.found(encoded, before));
  }

  private static boolean lacks(@Nullable Generation generation, byte[] key) {
    return generation != null && !generation.filter.mightContain(key);
  }

  /** Runs before the caller's own call, so that a failure here leaves no write in doubt. */
  private void removeSomeDeleted() throws X {
    if (coverage.mayHaveDueDelete() && removing.tryLock()) {
      try {
        removeDeleted(REMOVALS_PER_CALL);
      } finally {
        removing.unlock();
      }
    }
  }

  private void removeDeleted(int most) throws X {
    Write<K> delete;
    for (int i = 0; i < most && (delete = coverage.dueDelete()) != null; i++) {
      K key = Objects.requireNonNull(delete.deleted);
      boolean gone = false;
      try {
        // The caller may have changed its key object since, as when it reuses an array.
        gone = Arrays.equals(encoder.encode(key), delete.key.bytes) && store.lookup(key).isEmpty();
      } finally {
        coverage.checked(delete, gone);
      }
    }
  }

  private <E extends Exception> boolean write(K key, KeyAction<E> action) throws E {
    return locked(
        key,
        (encoded, before) -> {
          try {
            return action.run(encoded, before);
          } catch (Throwable e) {
            coverage.failed(encoded, settleTime);
            failedWrites.increment();
            throw e;
          }
        });
  }

  private <E extends Exception> boolean locked(K key, KeyAction<E> action) throws E {
    // An encoder may hand out the caller's own array.
    Key encoded = new Key(encoder.encode(key).clone());
    writes.readLock().lock();
    try {
      return coverage.locks.withLock(
          encoded, () -> action.run(encoded, coverage.answerableFor(encoded.bytes)));
    } finally {
      writes.readLock().unlock();
    }
  }

  private boolean withWritersStopped(FileAction<X> action) throws IOException, X {
    maintenance.lock();
    try {
      stopWriters();
      try {
        return action.run();
      } finally {
        writes.writeLock().unlock();
      }
    } finally {
      maintenance.unlock();
    }
  }

  /** Lets waiting writers by now and then: a running one may be waiting for their transactions. */
  private void stopWriters() throws InterruptedIOException {
    try {
      boolean stopped = writes.writeLock().tryLock();
      while (!stopped) {
        stopped = writes.writeLock().tryLock(1, SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for the guard's writers");
    }
  }
}
