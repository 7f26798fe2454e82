package dev.brood.guard;

import dev.brood.CuckooFilter;
import dev.brood.KeyEncoder;
import dev.brood.guard.Coverage.Answer;
import dev.brood.guard.Coverage.Filters;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Stands in front of a {@link Store} and spares it the lookups of absent keys. As long as every
 * insert goes through this one object, no lookup misses a stored key: not when threads race, when
 * the store fails with the outcome unknown, or during a rebuild.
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

  private final Store<K, V, X> store;
  private final KeyEncoder<? super K> encoder;
  private final double rate;
  private final Duration settleTime;
  private final Coverage coverage = new Coverage();

  /** Held by whatever replaces or saves the filter, and taken before {@code writes}. */
  private final Lock maintenance = new ReentrantLock();

  /** Shared by writers, and exclusive while the filter is matched to a version of the store. */
  private final ReadWriteLock writes = new ReentrantReadWriteLock();

  private final LongAdder skippedLookups = new LongAdder();
  private final LongAdder foundLookups = new LongAdder();
  private final LongAdder falsePositives = new LongAdder();
  private final LongAdder unfilteredLookups = new LongAdder();
  private final LongAdder failedWrites = new LongAdder();
  private final LongAdder rebuilds = new LongAdder();
  private final LongAdder failedRebuilds = new LongAdder();

  private Guard(
      Store<K, V, X> store, KeyEncoder<? super K> encoder, double rate, Duration settleTime) {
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
  }

  /**
   * A guard for a store whose failed writes take effect within an hour or never.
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
   * @param settleTime the longest that a write may take effect after it threw; lookups of its key
   *     go to the store until a rebuild that starts later than that
   */
  public static <K, V, X extends Exception> Guard<K, V, X> create(
      Store<K, V, X> store,
      KeyEncoder<? super K> encoder,
      double falsePositiveRate,
      Duration settleTime) {
    return new Guard<>(store, encoder, falsePositiveRate, settleTime);
  }

  /** The key's value. The store is not asked if the filter proves the key absent. */
  public Optional<V> get(K key) throws X {
    Answer answer = coverage.ask(encoder.encode(key));
    if (answer == Answer.NO) {
      skippedLookups.increment();
      return Optional.empty();
    }
    Optional<V> value = store.lookup(key);
    if (answer == Answer.UNKNOWN) {
      unfilteredLookups.increment();
    } else {
      (value.isPresent() ? foundLookups : falsePositives).increment();
    }
    return value;
  }

  /** Stores the value, and returns what {@link Store#insert} does. */
  public boolean put(K key, V value) throws X {
    return write(
        key,
        bytes -> {
          boolean isNew = store.insert(key, value);
          coverage.inserted(bytes, isNew);
          return isNew;
        });
  }

  /** Deletes the key, which need not be stored, and returns what {@link Store#delete} does. */
  public boolean delete(K key) throws X {
    return write(
        key,
        bytes -> {
          Filters before = coverage.filtersHolding(bytes);
          boolean deleted = store.delete(key);
          if (deleted) {
            coverage.deleted(bytes, before);
          }
          return deleted;
        });
  }

  /**
   * Scans the store into a new filter of the right size and swaps it in. Lookups and writes go on
   * meanwhile, and none is missed. If it throws, the old filter goes on serving.
   */
  public void rebuild() throws X {
    LongAdder outcome = failedRebuilds;
    maintenance.lock();
    try {
      Rebuild rebuild = new Rebuild(store.count(), rate);
      coverage.rebuild(rebuild, () -> store.scan(key -> rebuild.scanned(encoder.encode(key))));
      outcome = rebuilds;
    } finally {
      maintenance.unlock();
      outcome.increment();
    }
  }

  /**
   * Scans the store for keys that the filter lacks, as when something wrote around the guard. The
   * keys returned are found from now on; if there are any, no entry is removed until the next
   * rebuild. Lookups and writes go on meanwhile.
   *
   * @throws IllegalStateException if no filter is ready
   */
  public List<K> audit() throws X {
    if (!isReady()) {
      throw new IllegalStateException("there is no filter to audit yet; call rebuild() first");
    }
    Queue<K> suspects = new ConcurrentLinkedQueue<>();
    store.scan(
        key -> {
          if (coverage.ask(encoder.encode(key)) == Answer.NO) {
            suspects.add(key);
          }
        });
    List<K> lacking = new ArrayList<>();
    for (K key : suspects) {
      if (locked(encoder.encode(key), bytes -> adoptIfLacking(key, bytes))) {
        lacking.add(key);
      }
    }
    return List.copyOf(lacking);
  }

  /**
   * Saves the filter with the store's version, for {@link #restore} after a restart. Writers wait
   * meanwhile. Any later write makes the file useless, so call this last at shutdown.
   *
   * @return false, with nothing saved, if no filter is ready, a failed write is still in doubt, or
   *     a write around the guard has been found since the last rebuild began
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
          filter.ifPresent(coverage::serve);
          return filter.isPresent();
        });
  }

  /** Whether a filter is serving. Until one is, every lookup goes to the store. */
  public boolean isReady() {
    return coverage.serving().isPresent();
  }

  /** A snapshot of the counters and of the serving filter. */
  public GuardStats stats() {
    return new GuardStats(
        skippedLookups.sum(),
        foundLookups.sum(),
        falsePositives.sum(),
        unfilteredLookups.sum(),
        failedWrites.sum(),
        coverage.bypassedKeys(),
        rebuilds.sum(),
        failedRebuilds.sum(),
        rate,
        coverage.serving().map(CuckooFilter::stats));
  }

  private interface KeyAction<X extends Exception> {
    boolean run(byte[] key) throws X;
  }

  private interface FileAction<X extends Exception> {
    boolean run() throws IOException, X;
  }

  private boolean write(K key, KeyAction<X> action) throws X {
    return locked(
        encoder.encode(key),
        bytes -> {
          try {
            return action.run(bytes);
          } catch (Throwable e) {
            coverage.failed(bytes, settleTime);
            failedWrites.increment();
            throw e;
          }
        });
  }

  private boolean locked(byte[] key, KeyAction<X> action) throws X {
    writes.readLock().lock();
    try {
      coverage.locks.lock(key);
      try {
        return action.run(key);
      } finally {
        coverage.locks.unlock(key);
      }
    } finally {
      writes.readLock().unlock();
    }
  }

  private boolean withWritersStopped(FileAction<X> action) throws IOException, X {
    maintenance.lock();
    writes.writeLock().lock();
    try {
      return action.run();
    } finally {
      writes.writeLock().unlock();
      maintenance.unlock();
    }
  }

  /** The scan may have passed on a key that has been deleted since, so the store is asked again. */
  private boolean adoptIfLacking(K key, byte[] bytes) throws X {
    boolean lacking = coverage.askAsWriter(bytes) == Answer.NO && store.lookup(key).isPresent();
    if (lacking) {
      coverage.adoptBypassed(bytes);
    }
    return lacking;
  }
}
