package dev.brood;

import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.read;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.brood.testing.ChildJvm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each scenario runs in a JVM of its own, whose heap it could not afford to waste. */
@Tag("slow")
class SmallHeapTest {
  @TempDir Path folder;

  /** Takes a scenario's name, a file and a number of keys. */
  public static void main(String[] arguments) throws IOException {
    Path file = Path.of(arguments[1]);
    long keys = Long.parseLong(arguments[2]);
    switch (arguments[0]) {
      case "outgrow" -> outgrowTheHeap();
      case "bulk" -> outgrowTheHeapInBulk();
      case "repeats" -> {
        CuckooFilter filter = seeded(0.01).expectedKeys(keys).build();
        filter.addAll(new long[(int) keys]);
        assertThat(filter.count(0L)).isEqualTo(keys);
      }
      case "refuse" -> refuseWhatCannotFit();
      case "stream" -> {
        fill(seeded(0.001).expectedKeys(keys).build(), 0, 10_000).save(file);
        assertFinds(CuckooFilter.load(file), 0, 10_000);
      }
      case "map" -> {
        assertFinds(CuckooFilter.map(file), 0, 10_000);
        assertThatIOException()
            .isThrownBy(() -> CuckooFilter.load(file))
            .withMessageContaining("-Xmx");
      }
      default -> throw new IllegalArgumentException(arguments[0]);
    }
    System.out.println("done");
  }

  @Test
  void runningOutOfHeapWhileGrowingLeavesTheFilterWhole() throws Exception {
    run("outgrow", 24, 0);
  }

  @Test
  void aBulkAddThatRunsOutOfHeapStoresNothing() throws Exception {
    run("bulk", 16, 0);
  }

  @Test
  void aBulkAddOfOneKeyManyTimesNeedsNoSecondCopyOfItsInput() throws Exception {
    run("repeats", 120, 8_000_000);
  }

  @Test
  void vastRequestsAndLengthsAreRefusedBeforeAllocating() throws Exception {
    run("refuse", 24, 0);
  }

  @Test
  void aFilterOfTwoThirdsOfTheHeapIsSavedAndLoadedAndALargerOneMapped() throws Exception {
    run("stream", 96, 40_000_000);
    run("map", 24, 0);
  }

  @Test
  @Tag("large")
  void fourHundredMegabytesAreSavedAndLoadedInSixHundred() throws Exception {
    run("stream", 600, 253_000_000);
  }

  private void run(String scenario, int megabytes, long keys) throws Exception {
    String output =
        ChildJvm.run(
            List.of("-Xmx" + megabytes + "m"),
            SmallHeapTest.class,
            scenario,
            folder.resolve("filter").toString(),
            "" + keys);
    assertThat(output).endsWith("done");
  }

  private static void outgrowTheHeap() {
    CuckooFilter filter = seeded(1e-9).expectedKeys(1_000).build();
    List<byte[]> ballast = new ArrayList<>();
    IntStream.range(0, 180).forEach(i -> ballast.add(new byte[100_000]));
    long stored = 0;
    try {
      for (; ; stored++) {
        filter.add(stored);
      }
    } catch (OutOfMemoryError expected) {
      ballast.clear();
    }

    assertThat(filter.size()).isEqualTo(stored).isGreaterThan(10_000);
    assertThat(filter.copy().sizeInBytes()).isEqualTo(filter.sizeInBytes());
    assertFinds(fill(filter, stored, stored + 50_000), 0, stored + 50_000);
  }

  private static void outgrowTheHeapInBulk() {
    long[] batch = new long[100_000];
    for (int round = 0; round < 3; round++) {
      CuckooFilter filter = seeded(1e-9).seed(round).expectedKeys(1_000).build();
      List<byte[]> ballast = new ArrayList<>();
      IntStream.range(0, 70 + 7 * round).forEach(i -> ballast.add(new byte[100_000]));
      long stored = 0;
      try {
        for (; ; stored += batch.length) {
          for (int i = 0; i < batch.length; i++) {
            batch[i] = stored + i;
          }
          filter.addAll(batch);
        }
      } catch (OutOfMemoryError expected) {
        ballast.clear();
      }
      assertThat(filter.size()).isEqualTo(stored).isPositive();
      assertFinds(filter, 0, stored);
      assertThat(filter.size()).as("no helper went on storing").isEqualTo(stored);
      filter.addAll(batch);
      assertFinds(filter, stored, stored + batch.length);
    }
  }

  private static void refuseWhatCannotFit() throws IOException {
    for (long keys : new long[] {1_000_000_000_000_000_000L, 10_000_000_000L, 100_000_000}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> CuckooFilter.create(keys, 0.01))
          .withMessageContaining("bytes");
    }
    ByteBuffer file = ByteBuffer.wrap(bytesOf(seeded(0.01).build())).order(ByteOrder.LITTLE_ENDIAN);
    for (int claimed : new int[] {1 << 27, Integer.MAX_VALUE, -1}) {
      byte[] bytes = file.putInt(32, claimed).putInt(36, ~claimed).array();
      assertThatIOException().isThrownBy(() -> read(bytes)).withMessageContaining("section 0");
    }
  }
}
