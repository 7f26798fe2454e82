package dev.brood;

import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.read;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.internal.lock.WriteLock;
import dev.brood.testing.ChildJvm;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes that an error cuts short, and waits that an interrupt disturbs. */
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class InterruptedWriteTest {
  private static long next;

  /** Writes at every depth near the end of the stack, so that each call within a write fails. */
  public static void main(String[] arguments) throws IOException {
    CuckooFilter filter = fill(seeded(1e-6).expectedKeys(300).build(), -270, 0);
    SlidingWindowFilter window = SlidingWindowFilter.ofLast(100, 1e-6);
    // Classes cannot be loaded on a full stack, so every path is taken once beforehand.
    CuckooFilter other = fill(fill(fill(fill(filter.copy(), 0, 900), 0, 9), 0, 9), 0, 9);
    other.remove(-1);
    Filter buckets = fill(BucketCuckooFilter.builder().buckets(100).seed(1).build(), -330, 0);
    for (long key = -300; key < 0; key++) {
      window.add(key);
    }
    for (int round = 0; round < 60; round++) {
      atEveryDepth(filter::add);
      atEveryDepth(window::add);
      assertThat(window.mightContain(next - 1)).isTrue();
      assertFinds(filter, -270, 0);
      atEveryDepth(buckets::tryAdd);
      assertFinds(buckets, -330, 0);
    }
    assertFinds(fill(filter, 1L << 40, (1L << 40) + 500), 1L << 40, (1L << 40) + 500);
    assertThat(read(bytesOf(filter)).size()).isEqualTo(filter.size());

    System.out.println("done");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Xint", "-Xmixed"})
  void aStackOverflowLeavesNoShardLockedAndLosesNoKey(String mode) throws Exception {
    assertThat(ChildJvm.run(List.of(mode, "-Xss256k"), InterruptedWriteTest.class))
        .endsWith("done");
  }

  @Test
  void anInterruptedWaiterSleepsAndKeepsItsInterrupt() throws InterruptedException {
    WriteLock lock = new WriteLock();
    AtomicBoolean stillInterrupted = new AtomicBoolean();
    Thread waiter =
        new Thread(
            () -> {
              Thread.currentThread().interrupt();
              lock.lock();
              stillInterrupted.set(Thread.currentThread().isInterrupted());
            });
    lock.lock();
    waiter.start();
    // A thread that only parks with its interrupt set is never seen asleep in this method.
    while (Stream.of(waiter.getStackTrace()).noneMatch(f -> f.getMethodName().equals("sleep"))) {
      Thread.sleep(1);
    }
    lock.unlock();
    waiter.join();

    assertThat(stillInterrupted).isTrue();
  }

  @SuppressWarnings("InfiniteRecursion")
  private static void atEveryDepth(LongConsumer write) {
    try {
      atEveryDepth(write);
    } catch (StackOverflowError e) {
      write.accept(next++);
    }
  }
}
