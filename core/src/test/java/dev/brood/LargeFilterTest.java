package dev.brood;

import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sizes past 2^31 bits, 2^31 slots and 2^32 bytes. These need a heap of 5 GiB. */
@Tag("large")
class LargeFilterTest {
  @Test
  void aTableOfOver2To31BitsFindsEveryKey() {
    CuckooFilter filter = seeded(2e-11).expectedKeys(60_000_000).build();
    filter.addAll(LongStream.range(0, 60_000_000).toArray());

    assertThat(filter.sizeInBytes()).isGreaterThan(1L << 28);
    assertFinds(filter, 0, 60_000_000);
  }

  @ParameterizedTest
  @CsvSource({"1000000000, 1e-5, 31", "2800000000, 0.001, 32"})
  void filesOfOverTwoAndFourGibibytesComeBackTheSame(
      long estimate, double rate, int sizeBits, @TempDir Path folder) throws IOException {
    Path file = folder.resolve("first");
    Path again = folder.resolve("again");
    fill(seeded(rate).expectedKeys(estimate).build(), 0, 2_000_000).save(file);
    assertThat(Files.size(file)).isGreaterThan(1L << sizeBits);

    assertFinds(CuckooFilter.map(file), 0, 2_000_000);
    CuckooFilter loaded = CuckooFilter.load(file);
    assertFinds(loaded, 0, 2_000_000);
    loaded.save(again);
    assertThat(Files.mismatch(file, again)).isEqualTo(-1);
  }
}
