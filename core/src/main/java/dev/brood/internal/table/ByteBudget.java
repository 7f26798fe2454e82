package dev.brood.internal.table;

import java.util.concurrent.atomic.AtomicLong;

/** The bytes that a filter holds, against the most that it may. Safe for any number of threads. */
public final class ByteBudget {
  private final long limit;
  private final AtomicLong used = new AtomicLong();

  public ByteBudget(long limit) {
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }

  public long used() {
    return used.get();
  }

  /** Asked before allocating; {@link #tryTake} decides afterwards, so a failure leaks nothing. */
  public boolean allows(long bytes) {
    return bytes <= 0 || bytes <= limit - used.get();
  }

  public boolean tryTake(long bytes) {
    if (used.addAndGet(bytes) > limit && bytes > 0) {
      used.addAndGet(-bytes);
      return false;
    }
    return true;
  }

  /** Records a change that needs no permission; negative for memory given back. */
  public void adjust(long bytes) {
    used.addAndGet(bytes);
  }
}
