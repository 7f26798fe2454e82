package dev.brood.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts threads together and fails the test if one of them fails or hangs. */
public final class Threads {
  private Threads() {}

  /** The work of one thread, which is given its number from 0. */
  @FunctionalInterface
  public interface Work {
    void run(int thread) throws Exception;
  }

  /** One round of work that is done over and over. */
  @FunctionalInterface
  public interface Round {
    void run() throws Exception;
  }

  /** Runs the work on so many threads, and beside them repeats each round until they are done. */
  public static void run(int threads, Work work, Round... meanwhile) {
    AtomicInteger working = new AtomicInteger(threads);
    List<Round> tasks = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      int thread = i;
      tasks.add(
          () -> {
            try {
              work.run(thread);
            } finally {
              working.decrementAndGet();
            }
          });
    }
    for (Round round : meanwhile) {
      tasks.add(
          () -> {
            do {
              round.run();
            } while (working.get() > 0);
          });
    }
    runTogether(tasks);
  }

  private static void runTogether(List<Round> tasks) {
    ExecutorService pool = Executors.newFixedThreadPool(tasks.size());
    CompletionService<Boolean> results = new ExecutorCompletionService<>(pool);
    CyclicBarrier start = new CyclicBarrier(tasks.size());
    try {
      for (Round task : tasks) {
        var unused =
            results.submit(
                () -> {
                  start.await();
                  task.run();
                  return true;
                });
      }
      for (int i = 0; i < tasks.size(); i++) {
        Future<Boolean> done = results.poll(5, TimeUnit.MINUTES);
        if (done == null) {
          throw new AssertionError("a thread hangs");
        }
        done.get();
      }
    } catch (ExecutionException | InterruptedException e) {
      throw new AssertionError("a thread failed: " + e.getCause(), e);
    } finally {
      pool.shutdownNow();
    }
  }
}
