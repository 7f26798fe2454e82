package dev.brood;

import static dev.brood.testing.Filters.assertEmpty;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.brood.testing.Threads;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationTest {
  private static final int KEYS = 50_000;

  @ParameterizedTest
  @CsvSource({"50000, 0.001", "50000, 1e-12", "1000, 0.001"})
  void lookupsAddsAndRemovesOfNumbersAndBytesAllocateNothing(int estimate, double rate) {
    CuckooFilter filter = seeded(rate).expectedKeys(estimate).build();
    long[] batch = new long[2_000];
    boolean[] answers = new boolean[batch.length];
    ByteBuffer bytes = ByteBuffer.allocate(20);
    byte[] key = bytes.array();
    Runnable round =
        () -> {
          for (int i = 0; i < KEYS / 2; i++) {
            bytes.putInt(0, i);
            filter.add(i);
            filter.tryAdd(key);
          }
          filter.mightContainEach(batch, answers);
          for (int i = 0; i < KEYS / 2; i++) {
            bytes.putInt(0, i);
            answers[0] = filter.mightContain(-i);
            answers[1] = filter.mightContain(key, 0, 17);
            filter.addIfAbsent(i);
            filter.remove(i);
            filter.remove(key);
          }
        };

    // The first round grows tables and scratch space, and the compiler allocates now and then.
    assertThat(LongStream.range(0, 8).map(i -> bytesAllocatedBy(round))).contains(0L);
    assertEmpty(filter);
  }

  @Test
  void aNewThreadBorrowsTheScratchSpaceOfAnEarlierOne() {
    CuckooFilter filter = seeded(0.001).expectedKeys(1_000).build();
    long[] batch = new long[100];
    boolean[] answers = new boolean[batch.length];
    Runnable call = () -> filter.mightContainEach(batch, answers);
    call.run();

    Threads.run(1, thread -> assertThat(bytesAllocatedBy(call)).isLessThan(1_000));
  }

  private static long bytesAllocatedBy(Runnable work) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    work.run();
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}
