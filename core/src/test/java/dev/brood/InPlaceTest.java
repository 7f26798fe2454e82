package dev.brood;

import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.seeded;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Filters that are read where they lie, and what happens when those bytes change. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it refuses to change a mapped file")
class InPlaceTest {
  private static final int KEYS = 100_000;
  private static final byte[] SAVED = saved(1, KEYS, 0);

  private Path file;

  @BeforeEach
  void chooseFile(@TempDir Path folder) {
    file = folder.resolve("filter.brood");
  }

  private static byte[] saved(long seed, int keys, int firstKey) {
    CuckooFilter filter = seeded(0.001).seed(seed).expectedKeys(keys).build();
    return fill(filter, firstKey, firstKey + keys).toByteArray();
  }

  @Test
  void aBufferIsReadFromItsPositionToItsLimitAndLeftAlone() throws IOException {
    int size = SAVED.length + 20;
    for (ByteBuffer buffer : List.of(ByteBuffer.allocate(size), ByteBuffer.allocateDirect(size))) {
      buffer.position(7).put(SAVED).flip().position(7);
      ByteBuffer before = buffer.duplicate();

      MappedCuckooFilter filter = CuckooFilter.wrap(buffer);

      assertThat(buffer).isEqualTo(before);
      assertThat(buffer.order()).isEqualTo(before.order());
      assertFinds(CuckooFilter.wrap(buffer.asReadOnlyBuffer()), 0, KEYS);
      buffer.clear();
      assertFinds(filter, 0, KEYS);
      assertThatIOException().isThrownBy(() -> CuckooFilter.wrap(buffer));
    }
  }

  @Test
  void aFilterIsMappedFarInsideAFileThatGoesOnGrowing() throws IOException {
    long offset = (3L << 30) + 5;
    try (FileChannel channel = FileChannel.open(file, CREATE_NEW, WRITE, SPARSE)) {
      channel.position(offset).write(ByteBuffer.wrap(SAVED));
      assertThatIOException()
          .isThrownBy(() -> CuckooFilter.map(file, offset, SAVED.length + 1))
          .withMessageContaining("truncated");
      MappedCuckooFilter filter = CuckooFilter.map(file, offset, SAVED.length);
      channel.write(ByteBuffer.allocate(100));

      assertFinds(filter, 0, KEYS);
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 10", "1, 50000", "1, 100000", "1, 300000", "2, 10", "2, 100000", "2, 300000"})
  void anOverwrittenFileThrows(long seed, int keys) throws IOException {
    byte[] other = saved(seed, keys, KEYS);
    for (boolean truncate : List.of(true, false)) {
      for (boolean used : List.of(true, false)) {
        MappedCuckooFilter filter = CuckooFilter.map(Files.write(file, SAVED));
        assertFinds(filter, 0, used ? KEYS : 0);

        if (truncate) {
          Files.write(file, other);
        } else {
          Files.write(file, other, WRITE);
        }

        // A tiny file may leave the tables as they were, and then some answers come first.
        int lookups = keys == 10 && !truncate ? KEYS : 1;
        assertThatThrownBy(() -> assertFinds(filter, 0, lookups))
            .isInstanceOf(UncheckedIOException.class);
        assertThatThrownBy(() -> filter.mightContainEach(new long[9], new boolean[9]))
            .hasMessageContaining("overwritten");
        assertThatIOException().isThrownBy(filter::verify).withMessageContaining("overwritten");
      }
    }
  }

  @RepeatedTest(10)
  void lookupsThatRaceWithATruncationAreRightUntilTheyThrow() throws Exception {
    MappedCuckooFilter filter = CuckooFilter.map(Files.write(file, SAVED));
    CompletableFuture<Throwable> end = lookUpUntilFailure(filter);

    Files.write(file, new byte[0]);

    assertThat(end.get()).isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void lookupsThatRaceWithCloseAreRightUntilTheyThrow() throws Exception {
    MappedCuckooFilter filter = CuckooFilter.map(Files.write(file, SAVED));
    CompletableFuture<Throwable> end = lookUpUntilFailure(filter);

    filter.close();
    filter.close();

    assertThat(end.get()).isInstanceOf(IllegalStateException.class);
    assertThatIllegalStateException().isThrownBy(filter::verify).withMessageContaining("closed");
    assertThat(filter.size()).isEqualTo(KEYS);
  }

  /** Returns once the lookups have run for long enough to be compiled. */
  private static CompletableFuture<Throwable> lookUpUntilFailure(MappedCuckooFilter filter)
      throws InterruptedException {
    CountDownLatch rounds = new CountDownLatch(5);
    long[] keys = LongStream.range(0, KEYS).toArray();
    CompletableFuture<Throwable> end =
        CompletableFuture.runAsync(
                () -> {
                  while (LongStream.of(keys).allMatch(filter::mightContain)
                      && filter.mightContainEach(keys, new boolean[KEYS]) == KEYS) {
                    rounds.countDown();
                  }
                })
            .handle((nothing, e) -> e == null ? new AssertionError("a key is lost") : e.getCause());
    while (!end.isDone() && rounds.getCount() > 0) {
      Thread.sleep(1);
    }
    return end;
  }
}
