package dev.brood.internal.table;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The lock of one shard, for the shard to extend. Unlike the JDK's locks it adds four bytes to its
 * owner, never allocates, and unlocks with a plain store. It is not reentrant.
 */
public class WriteLock {
  private static final VarHandle HELD;

  static {
    try {
      HELD = MethodHandles.lookup().findVarHandle(WriteLock.class, "held", int.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  private volatile int held;

  public final void lock() {
    while (!tryLock()) {
      awaitUnlocked();
    }
  }

  public final boolean tryLock() {
    return HELD.compareAndSet(this, 0, 1);
  }

  public final void unlock() {
    HELD.setRelease(this, 0);
  }

  public final void awaitUnlocked() {
    for (int attempt = 0; held != 0; attempt++) {
      Backoff.pause(attempt);
    }
  }
}
