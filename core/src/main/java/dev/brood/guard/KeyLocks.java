package dev.brood.guard;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Makes the writers of one key take turns, and holds up no other key.
 *
 * <p>The writer whose turn it is may be waiting, in the store, for a transaction whose thread wants
 * the next turn. The store cannot see that deadlock, so a writer waits only so long and then goes
 * ahead beside the other.
 */
final class KeyLocks {
  private final ConcurrentHashMap<Key, Writers> writersByKey = new ConcurrentHashMap<>();

  /** Spares lookups the map while nobody writes. */
  private final AtomicInteger allWriters = new AtomicInteger();

  private final long patienceNanos;

  interface Action<X extends Exception> {
    boolean run() throws X;
  }

  private static final class Writers {
    final Semaphore turn = new Semaphore(1);
    int count;
    volatile boolean overlapped;
  }

  KeyLocks(long patienceNanos) {
    this.patienceNanos = patienceNanos;
  }

  <X extends Exception> boolean withLock(Key key, Action<X> action) throws X {
    allWriters.incrementAndGet();
    Writers writers = writersByKey.compute(key, (same, present) -> joined(present));
    boolean hasTurn = false;
    try {
      hasTurn = writers.turn.tryAcquire() || await(writers.turn);
      if (!hasTurn) {
        writers.overlapped = true;
      }
      return action.run();
    } finally {
      if (hasTurn) {
        writers.turn.release();
      }
      writersByKey.computeIfPresent(key, (same, present) -> --present.count == 0 ? null : present);
      allWriters.decrementAndGet();
    }
  }

  boolean isLocked(byte[] key) {
    return allWriters.get() != 0 && writersByKey.containsKey(new Key(key));
  }

  /** Whether some of the key's present writers may have run side by side. */
  boolean isOverlapped(Key key) {
    Writers writers = writersByKey.get(key);
    return writers != null && writers.overlapped;
  }

  private static Writers joined(@Nullable Writers present) {
    Writers writers = present != null ? present : new Writers();
    writers.count++;
    return writers;
  }

  /** Leaves an interrupt for the store to act on. */
  private boolean await(Semaphore turn) {
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return turn.tryAcquire(patienceNanos - (System.nanoTime() - start), NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
