package dev.brood.internal.memory;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * The bytes that a filter holds, against the most that it may. A filter extends it, which spares
 * small ones an object. Safe for any number of threads.
 */
public abstract class ByteBudget {
  private static final AtomicLongFieldUpdater<ByteBudget> USED =
      AtomicLongFieldUpdater.newUpdater(ByteBudget.class, "used");

  private volatile long used;

  public abstract long maximumBytes();

  public final boolean isCapped() {
    return maximumBytes() != Long.MAX_VALUE;
  }

  public final long usedBytes() {
    return used;
  }

  /** Asked before allocating; {@link #tryTake} decides afterwards, so a failure leaks nothing. */
  public final boolean allows(long bytes) {
    return bytes <= 0 || bytes <= maximumBytes() - used;
  }

  /** A refused request never shows in the count, so it cannot make another one fail. */
  public final boolean tryTake(long bytes) {
    for (long before = used; bytes <= 0 || bytes <= maximumBytes() - before; before = used) {
      if (USED.compareAndSet(this, before, before + bytes)) {
        return true;
      }
    }
    return false;
  }

  /** Records a change that needs no permission; negative for memory given back. */
  public final void adjust(long bytes) {
    USED.addAndGet(this, bytes);
  }
}
