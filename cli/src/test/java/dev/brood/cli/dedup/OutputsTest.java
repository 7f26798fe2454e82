package dev.brood.cli.dedup;

import static dev.brood.cli.Run.brood;
import static dev.brood.cli.Run.piping;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.KeyRules;
import dev.brood.cli.Run;
import dev.brood.cli.input.text.Compression;
import dev.brood.io.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -o} and {@code --output-dir}. {@code CrashIT} kills them. */
class OutputsTest {
  @TempDir Path dir;

  private Path write(String name, String text) throws IOException {
    return write(name, Compression.NONE, text);
  }

  private Path write(String name, Compression kind, String text) throws IOException {
    try (OutputStream out = kind.onto(Files.newOutputStream(dir.resolve(name)))) {
      out.write(text.getBytes(UTF_8));
    }
    return dir.resolve(name);
  }

  private String read(String name) throws IOException {
    try (InputStream in = Compression.undo(Files.newInputStream(dir.resolve(name)))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private Run shards(Object... arguments) {
    Stream<Object> options =
        Stream.of("dedup", "--state", dir.resolve("s"), "--output-dir", dir.resolve("out"));
    return brood(Stream.concat(options, Stream.of(arguments)).toArray());
  }

  @ParameterizedTest
  @EnumSource(Compression.class)
  void eachShardKeepsItsNameCompressionAndHeader(Compression kind) throws IOException {
    Path a = write("a", kind, "id,n\n1,a\n2,b\n");
    Path b = write("b", kind, "id,n\n2,c\n3,d\n");
    Path empty = write("c", kind, "");
    assertThat(shards(a, b, empty, "--column=id").err())
        .contains("printed 3 of 4", "wrote 3 files");
    assertThat(List.of(read("out/a"), read("out/b"), read("out/c")))
        .containsExactly("id,n\n1,a\n2,b\n", "id,n\n3,d\n", "");
    assertThat(Compression.of(dir.resolve("out/b"))).isEqualTo(kind);

    write("b", kind, "id,n\n2,c\n3,d\n1,e\n4,f\n");
    assertThat(shards(a, b, empty, "--column=id").err()).contains("added to 1 file", "left 2");
    assertThat(read("out/b")).isEqualTo("id,n\n3,d\n4,f\n");
    assertThat(dir.resolve("out").toFile().list()).containsExactlyInAnyOrder("a", "b", "c");
  }

  @Test
  void aRerunLeavesFinishedOutputsEvenIfTheInputWasCopiedOrTheyWereTaken() throws IOException {
    String lines = "{\"id\":1}\n{}\n";
    shards(write("a", lines), "--field=id");
    Object time = Files.getLastModifiedTime(dir.resolve("out/a"));
    Files.delete(dir.resolve("a"));
    assertThat(shards(write("a", lines), "--field=id").err()).contains("left 1 finished file");
    assertThat(read("out/a")).isEqualTo(lines);
    assertThat((Object) Files.getLastModifiedTime(dir.resolve("out/a"))).isEqualTo(time);
    Files.delete(dir.resolve("out/a"));
    assertThat(shards(dir.resolve("a"), "--field=id").status()).isZero();
    assertThat(dir.resolve("out")).isEmptyDirectory();
  }

  @Test
  void oneOutputIsReplacedWithoutAStateAndAddedToWithOne() throws IOException {
    Path out = write("all.gz", "old\n");
    assertThat(brood("dedup", write("a", "1\n2\n"), write("b", "2\n3\n"), "-o", out).out())
        .isEmpty();
    assertThat(Compression.of(out)).isEqualTo(Compression.GZIP);
    assertThat(read("all.gz")).isEqualTo("1\n2\n3\n");
    for (String input : List.of("4\n", "4\n", "5\n4\n")) {
      assertThat(piping(input, "dedup", "-o", out, "--state", dir.resolve("s")).status()).isZero();
    }
    assertThat(read("all.gz")).isEqualTo("4\n5\n");
  }

  @Test
  void oneOutputTakesEachFileOnceHoweverTheListChanges() throws IOException {
    Path a = write("a", "{\"id\":1}\n{\"from\":\"a\"}\n");
    Path b = write("b", "{\"id\":2}\n{\"from\":\"b\"}\n");
    for (List<Path> files : List.of(List.of(a), List.of(b, a), List.of(b), List.of(a))) {
      Stream<Object> options =
          Stream.of("dedup", "--field=id", "--state", dir.resolve("s"), "-o", dir.resolve("all"));
      assertThat(brood(Stream.concat(options, files.stream()).toArray()).status()).isZero();
    }
    assertThat(read("all")).isEqualTo(read("a") + read("b"));
  }

  @Test
  void aShardWithoutALastLineEndLetsNoRepeatThrough() throws IOException {
    shards(write("a", "n,id\na,12"), write("b", "n,id\nb,12\n"), "--column=id");
    assertThat(read("out/a") + read("out/b")).isEqualTo("n,id\na,12\nn,id\n");
  }

  @Test
  void theNextRunPublishesWhatWasCommittedButNotYetInPlace() throws IOException {
    shards(write("a", "1\n"));
    shards(write("a", "1\n22\n"), write("b", "3\n"));
    DedupMode mode = new DedupMode(DedupMode.EXACT, WindowLength.FOREVER, KeyRules.EXACT);
    Map<String, Receipt> receipts =
        new StateFile(dir.resolve("s"), mode, AtomicFile.Access.DEFAULT).load(1).outputs;
    write("out/a", "1\n2");
    write("out/" + receipts.get(Path.of("out", "a").toString()).staged(), "22\n");
    Files.move(
        dir.resolve("out/b"),
        dir.resolve("out/" + receipts.get(Path.of("out", "b").toString()).staged()));

    assertThat(piping("3\n4\n", "dedup", "--state", dir.resolve("s")).out()).isEqualTo("4\n");
    assertThat(read("out/a") + read("out/b")).isEqualTo("1\n22\n3\n");
    assertThat(dir.resolve("out").toFile().list()).hasSize(2);
  }

  /** From a run that added a row to one output and wrote another; here it crashed at its commit. */
  @Test
  void aGoldenStatePublishesItsOutputsAndKnowsTheirInput() throws IOException {
    try (InputStream golden = OutputsTest.class.getResourceAsStream("v2-shards.state")) {
      Files.copy(golden, dir.resolve("s"));
    }
    String a = "id,n\n1,a\n2,b\n";
    String b = "id,n\n3,c\n,none\n";
    Files.createDirectory(dir.resolve("out"));
    write("out/a", "id,n\n1,a\n2");
    write("out/.brood-d78baac08237ddb-859e23f98e5e4792.part", "2,b\n");
    write("out/.brood-a44155a82163aebe-859e23f98e5e4792.part", b);

    assertThat(shards(write("a", a + "3,d\n4,e\n"), write("b", b), "--column=id").err())
        .contains("added to 1 file; left 1 finished file");
    assertThat(List.of(read("out/a"), read("out/b"))).containsExactly(a + "4,e\n", b);
    assertThat(dir.resolve("out").toFile().list()).hasSize(2);
  }

  @Test
  void badInputChangesNoOutputAndNoState() throws IOException {
    Run run = shards(write("a", "{\"id\":1}\n"), write("b", "{\n"), "--field=id");
    assertThat(run.status()).isEqualTo(2);
    assertThat(dir.resolve("out")).isEmptyDirectory();
    assertThat(dir.resolve("s")).doesNotExist();
  }

  @Test
  void linesThatTheStateMayDropAreNeverWrittenOver() throws IOException {
    Path a = write("a", "1\n");
    brood("dedup", a, "--state", dir.resolve("s"));
    Files.createDirectory(dir.resolve("out"));
    write("out/a", "1\n");
    assertThat(shards(a).err()).contains("would be replaced", "move it away");
    assertThat(shards(a, "--repeats").status()).isEqualTo(2);
    assertThat(read("out/a")).isEqualTo("1\n");
    Files.move(dir.resolve("out/a"), dir.resolve("kept"));
    assertThat(shards(a).status()).isZero();
  }

  @Test
  void anOutputIsNoInputAndNoOtherOutput() throws IOException {
    Path a = write("a", "1\n1\n");
    Path state = dir.resolve("s");
    assertThat(brood("dedup", a, "--output-dir", dir).err()).contains("also an input");
    assertThat(brood("dedup", "--except", a, "-o", a).err()).contains("also an input");
    assertThat(brood("dedup", a, "--state", state, "-o", state).err()).contains("also an input");
    Files.createDirectory(dir.resolve("other"));
    assertThat(shards(a, write("other/a", "2\n")).err()).contains("two inputs are named a");
    assertThat(shards().err()).contains("standard input is a stream");
    assertThat(read("a")).isEqualTo("1\n1\n");
  }
}
