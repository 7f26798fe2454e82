package dev.brood.group.faults;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** The run's threads. Whatever one of them throws fails the run. */
final class RunThreads {
  interface Chore {
    void run() throws Exception;
  }

  private RunThreads() {}

  static Thread start(Chore task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (Exception | AssertionError e) {
                e.printStackTrace();
                System.out.println("FAILED: " + e);
                System.exit(1);
              }
            });
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  static void check(boolean condition, String otherwise) {
    if (!condition) {
      throw new AssertionError(otherwise);
    }
  }

  /** The limit only tells a group that is stuck from a machine that is slow. */
  static void await(String what, Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      check(System.nanoTime() - start < TimeUnit.MINUTES.toNanos(3), "waited in vain for " + what);
      Thread.sleep(50);
    }
  }
}
