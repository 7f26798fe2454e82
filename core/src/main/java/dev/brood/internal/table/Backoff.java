package dev.brood.internal.table;

import java.util.concurrent.locks.LockSupport;

/** How a thread waits for a shard: writes take nanoseconds, a rebuild milliseconds. */
public final class Backoff {
  private Backoff() {}

  @SuppressWarnings("ThreadPriorityCheck") // The holder may be waiting for this very core.
  public static void pause(int attempt) {
    if (attempt < 64) {
      Thread.onSpinWait();
    } else if (attempt < 96) {
      Thread.yield();
    } else {
      LockSupport.parkNanos(50_000);
    }
  }
}
