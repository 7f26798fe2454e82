package dev.brood.internal.table;

import java.util.concurrent.atomic.AtomicLong;

/** How many values some tables hold or have reserved together, against the most that they may. */
public final class Quota {
  private final AtomicLong taken = new AtomicLong();
  private volatile long capacity;

  public long room() {
    return capacity - taken.get();
  }

  public boolean tryTake(long count) {
    for (long before = taken.get(); before + count <= capacity; before = taken.get()) {
      if (taken.weakCompareAndSetVolatile(before, before + count)) {
        return true;
      }
    }
    return false;
  }

  public void release(long count) {
    taken.addAndGet(-count);
  }

  /** For a caller that has stopped all writers. */
  public void reset(long newTaken, long newCapacity) {
    capacity = newCapacity;
    taken.set(newTaken);
  }
}
