package dev.brood.internal.lock;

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
    } else if (Thread.interrupted()) {
      sleepKeepingInterrupt();
    } else {
      LockSupport.parkNanos(50_000);
    }
  }

  /** Parking returns at once in an interrupted thread, which would make it spin. */
  private static void sleepKeepingInterrupt() {
    try {
      Thread.sleep(1);
    } catch (InterruptedException again) {
      // The flag is set below either way.
    } finally {
      Thread.currentThread().interrupt();
    }
  }
}
