package dev.brood.internal.table;

import java.util.concurrent.atomic.AtomicLong;

/**
 * How many values some tables hold or have reserved together, against the most that they may. One
 * word holds that count in its low bits and the number of open reservations above them.
 */
public final class Quota {
  private static final long RESERVATION = 1L << 44;

  private final AtomicLong state = new AtomicLong();
  private volatile long capacity;

  public long room() {
    return capacity - taken(state.get());
  }

  /** Takes room for one value. It waits rather than refuse room that a reservation may return. */
  public boolean tryTake() {
    for (int attempt = 0; ; ) {
      long before = state.get();
      if (taken(before) < capacity) {
        if (state.weakCompareAndSetVolatile(before, before + 1)) {
          return true;
        }
      } else if (before < RESERVATION) {
        return false;
      } else {
        Backoff.pause(attempt++);
      }
    }
  }

  /** As {@link #tryTake}, but also gives up at any rival or reservation. */
  boolean tryTakeAtOnce() {
    long before = state.get();
    return before < capacity && state.weakCompareAndSetVolatile(before, before + 1);
  }

  public void release(long count) {
    state.addAndGet(-count);
  }

  /** Takes room for up to so many values. The caller waits for no lock until it has settled. */
  public boolean tryReserve(int count) {
    for (long before = state.get(); taken(before) + count <= capacity; before = state.get()) {
      if (state.weakCompareAndSetVolatile(before, before + RESERVATION + count)) {
        return true;
      }
    }
    return false;
  }

  public void settle(int unused) {
    release(RESERVATION + unused);
  }

  /** For a caller that has stopped all writers. */
  public void reset(long newTaken, long newCapacity) {
    capacity = newCapacity;
    state.set(newTaken);
  }

  private static long taken(long state) {
    return state & (RESERVATION - 1);
  }
}
