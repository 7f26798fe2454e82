package dev.brood.cli.dedup;

import dev.brood.cli.input.Pipeline;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Makes Ctrl-C and SIGTERM end the input, and holds the process until the state is saved. Behind
 * {@code tail -f} there is no other end.
 */
final class StopSignal implements AutoCloseable {
  /** A run whose output is stuck for this long dies unsaved. */
  private static final int DRAIN_SECONDS = 5;

  private final CountDownLatch drained = new CountDownLatch(1);
  private final CountDownLatch closed = new CountDownLatch(1);

  /** From now on a signal stops this pipeline. */
  void stops(Pipeline pipeline) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stopAndWait(pipeline), "brood-stop"));
  }

  /** Says that all output is written, so that only the save remains. */
  void drained() {
    drained.countDown();
  }

  @Override
  public void close() {
    drained.countDown();
    closed.countDown();
  }

  private void stopAndWait(Pipeline pipeline) {
    pipeline.stop();
    try {
      if (drained.await(DRAIN_SECONDS, TimeUnit.SECONDS)) {
        closed.await();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
