package dev.brood;

import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.drain;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.read;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.testing.Filters;
import dev.brood.testing.Threads;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileTest {
  private Path file;

  @BeforeEach
  void chooseFile(@TempDir Path folder) {
    file = folder.resolve("filter.brood");
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "1, 0", "1000, 0", "20000, 0", "20000, 20000"})
  void emptyFullGrownAndEmptiedFiltersComeBackTheSame(int added, int removed) throws IOException {
    CuckooFilter filter = fill(seeded(0.01).expectedKeys(1_000).build(), 0, added);
    drain(filter, 0, removed);
    filter.save(file);

    for (Filter loaded : List.of(CuckooFilter.load(file), Filter.load(file))) {
      assertThat(bytesOf(loaded)).isEqualTo(bytesOf(filter));
      assertThat(loaded.sizeInBytes()).isEqualTo(filter.sizeInBytes());
      assertFinds(loaded, removed, added);
    }
  }

  @Test
  void aFilterThatSpendsTheWholeHashComesBack() throws IOException {
    CuckooFilter filter = fill(seeded(1e-15).expectedKeys(4_100).build(), 0, 4_100);

    assertFinds(read(bytesOf(filter)), 0, 4_100);
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void aFilterOfManyBuffersOpensFromAPipe() throws Exception {
    fill(seeded(0.001).expectedKeys(200_000).build(), 0, 1_000).save(file);
    Path pipe = file.resolveSibling("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    Process writer = new ProcessBuilder("cp", file.toString(), pipe.toString()).start();
    try {
      assertFinds(ReadableFilter.open(pipe), 0, 1_000);
    } finally {
      writer.destroy();
    }
  }

  @Test
  void aCheckpointIsNamedRatherThanCalledDamaged() throws Exception {
    Path checkpoint = Path.of(FileTest.class.getResource("guard/v1.checkpoint").toURI());

    assertThatThrownBy(() -> CuckooFilter.map(checkpoint)).hasMessageContaining("of a guard");
    assertThatThrownBy(() -> ReadableFilter.open(checkpoint)).hasMessageContaining("of a guard");
  }

  @Test
  void anArrayHoldsTheFileAndNothingElse() throws IOException {
    CuckooFilter filter = fill(CuckooFilter.create(0, 0.001), 0, 5_000);
    byte[] bytes = filter.toByteArray();

    assertThat(bytes).isEqualTo(bytesOf(filter));
    assertFinds(CuckooFilter.fromByteArray(bytes), 0, 5_000);
    assertThatThrownBy(() -> CuckooFilter.fromByteArray(Arrays.copyOf(bytes, bytes.length + 1)))
        .hasMessageContaining("after its end");
  }

  @Test
  void javaSerializationMakesTheChecksOfAFile() throws Exception {
    CuckooFilter filter = fill(seeded(0.001).build(), 0, 5_000);
    byte[] bytes = Filters.serialize(List.of(filter, "next"));

    List<?> back = (List<?>) Filters.deserialize(bytes);

    assertThat(bytesOf((CuckooFilter) back.get(0))).isEqualTo(bytesOf(filter));
    assertThat(back.get(1)).isEqualTo("next");
    bytes[bytes.length / 2] ^= 1;
    assertThatThrownBy(() -> Filters.deserialize(bytes)).hasMessageContaining("damaged");
  }

  @Test
  void limitsAreSaved() throws IOException {
    CuckooFilter fixed = read(bytesOf(seeded(1e-9).expectedKeys(10).fixedSize().build()));
    CuckooFilter capped = read(bytesOf(seeded(1e-9).maximumBytes(5_000).build()));

    assertThat(LongStream.range(0, 100).filter(fixed::tryAdd)).hasSize(10);
    assertThatThrownBy(() -> fill(capped, 0, 10_000)).hasMessageContaining("5000 bytes");
    assertThat(capped.maximumBytes()).isEqualTo(5_000);
    assertThat(fixed.maximumBytes()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void aStreamIsFlushedLeftOpenAndNotReadPastTheFilter() throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      fill(seeded(0.01).build(), 0, 10).writeTo(out);
      assertThat(CuckooFilter.load(file).size()).isEqualTo(10);
      fill(seeded(0.01).build(), 0, 20).writeTo(out);
      out.write(42);
    }

    try (InputStream in = Files.newInputStream(file)) {
      assertThat(CuckooFilter.readFrom(in).size()).isEqualTo(10);
      assertThat(Filter.readFrom(in).size()).isEqualTo(20);
      assertThat(in.read()).isEqualTo(42);
    }
  }

  @Test
  void aMappedFilterHasTheStatisticsThatTheFileHolds() throws IOException {
    fill(fill(seeded(0.01).expectedKeys(1_000).build(), 0, 5_000), 0, 10).save(file);

    ReadableFilter mapped = ReadableFilter.open(file);

    assertThat(mapped).isInstanceOf(MappedCuckooFilter.class).isNotInstanceOf(Filter.class);
    assertThat(mapped.sizeInBytes()).isEqualTo(Files.size(file));
    assertThat(mapped.stats())
        .usingRecursiveComparison()
        .ignoringFields("bytes", "growthSteps")
        .isEqualTo(CuckooFilter.load(file).stats());
  }

  @Test
  void readersOfAFileThatIsReplacedOverAndOverAlwaysFindAWholeOne() throws IOException {
    fill(CuckooFilter.create(500, 0.03), 0, 500).save(file);
    MappedCuckooFilter first = CuckooFilter.map(file);

    Threads.run(
        2,
        thread -> {
          for (int i = 0; i < 50; i++) {
            fill(CuckooFilter.create(500, 0.03), 0, 100 + i).save(file);
          }
        },
        () -> assertFinds(CuckooFilter.load(file), 0, 100));

    assertFinds(first, 0, 500);
  }
}
