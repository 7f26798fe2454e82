package dev.brood.internal.multiset;

import dev.brood.internal.lock.Backoff;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Shares numbered tasks between the caller and the common pool. Unlike a parallel stream, it never
 * depends on a pool thread starting, allocates nothing to report a failure, and does not return
 * while a task is running. So it can be trusted when the heap runs out.
 */
final class Crew implements Runnable {
  private final int tasks;
  private final AtomicInteger claimed = new AtomicInteger();
  private final AtomicInteger finished = new AtomicInteger();

  /** Null once a task has failed or all are done, so that a late helper keeps nothing alive. */
  private volatile @Nullable IntConsumer task;

  private volatile @Nullable Throwable failure;

  private Crew(int tasks, IntConsumer task) {
    this.tasks = tasks;
    this.task = task;
  }

  /** Runs tasks 0 to {@code tasks - 1}. After a failure it skips the rest, and throws that. */
  static void run(int tasks, boolean withHelp, IntConsumer task) {
    Crew crew = new Crew(tasks, task);
    try {
      int helpers = withHelp ? Math.min(tasks - 1, ForkJoinPool.getCommonPoolParallelism()) : 0;
      for (int i = 0; i < helpers; i++) {
        ForkJoinPool.commonPool().execute(crew);
      }
    } catch (RuntimeException | Error noHelp) {
      // This thread then does more of the work itself.
    }
    crew.run();
    for (int attempt = 0; crew.finished.get() < tasks; attempt++) {
      Backoff.pause(attempt);
    }
    crew.task = null;
    Throwable failure = crew.failure;
    if (failure instanceof Error error) {
      throw error;
    } else if (failure != null) {
      throw (RuntimeException) failure;
    }
  }

  @Override
  public void run() {
    for (int number; (number = claimed.getAndIncrement()) < tasks; finished.incrementAndGet()) {
      try {
        IntConsumer work = task;
        if (work != null) {
          work.accept(number);
        }
      } catch (RuntimeException | Error e) {
        failure = e;
        task = null;
      }
    }
  }
}
