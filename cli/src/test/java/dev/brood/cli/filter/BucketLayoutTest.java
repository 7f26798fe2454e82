package dev.brood.cli.filter;

import static dev.brood.cli.Run.brood;
import static dev.brood.cli.Run.piping;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BucketLayoutTest {
  private static final String KEYS =
      IntStream.range(0, 20_000).mapToObj(i -> "key" + i + "\n").collect(joining());

  private Path file;

  @BeforeEach
  void nameTheFile(@TempDir Path folder) {
    file = folder.resolve("keys.brood");
  }

  @ParameterizedTest
  @ValueSource(strings = {"buckets", "semi-sorted"})
  void theOtherCommandsReadWhatBuildMakes(String layout) throws IOException {
    assertThat(build(KEYS, layout).status()).isZero();
    assertThat(piping(KEYS, "check", file, "-c").out()).isEqualTo("20000\n");
    assertThat(brood("info", file).out().replaceAll(" +", " "))
        .contains("layout " + layout, "fingerprint 13 bits", "keys 20,000");
    assertThat(brood("remove", file, "--key", "key7").status()).isZero();
    assertThat(brood("add", file, "--key", "new").status()).isZero();
    assertThat(brood("check", file, "--key", "key7", "--key", "new").out()).isEqualTo("new\n");
    byte[] before = Files.readAllBytes(file);
    assertThat(piping(KEYS, "add", file).err()).contains("the filter is full");
    assertThat(brood("merge", file, file, "-o", file).err()).contains("default layout");
    assertThat(file).hasBinaryContent(before);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 3, 4})
  void eachRepeatedLineIsACopy(int times) {
    assertThat(build(KEYS.repeat(times), "buckets").status()).isZero();
    assertThat(piping(KEYS.repeat(times), "remove", file).err()).contains("holds 0 keys");
  }

  @Test
  void tooManyCopiesAreRefusedWithTheWayOut() {
    assertThat(build("again\n".repeat(9), "buckets").err()).contains("another copy", "--distinct");
    assertThat(file).doesNotExist();
  }

  private Run build(String keys, String layout) {
    return piping(keys, "build", "--layout", layout, "--seed", 1, "-o", file);
  }
}
