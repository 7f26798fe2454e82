package dev.brood.cli.dedup;

import static dev.brood.cli.Run.brood;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.cli.Run;
import dev.brood.cli.input.text.Compression;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A log that is being written, with and without {@code --growing}. */
class GrowingTest {
  @TempDir Path dir;

  /** Files get their times from this, so that no two writes share one. */
  private long seconds = 1_700_000_000;

  private void append(String name, String text) throws IOException {
    Files.writeString(dir.resolve(name), text, CREATE, APPEND);
    Files.setLastModifiedTime(dir.resolve(name), FileTime.fromMillis(1000 * ++seconds));
  }

  private Run run(String options) {
    String line =
        "dedup " + dir.resolve("app.log") + " --state=" + dir.resolve("s") + " " + options;
    return brood((Object[]) line.split(" "));
  }

  private Run after(String text, String options) throws IOException {
    append("app.log", text);
    return run(options);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --rate=1e-9", " --window=100"})
  void aFragmentNeverHidesItsTrueRow(String mode) throws IOException {
    String options = "--column=id" + mode;
    assertThat(after("id,n\n1,5\n2,12", options).out()).isEqualTo("id,n\n1,5\n2,12\n");
    assertThat(after("", options).out()).isEqualTo("id,n\n");
    assertThat(after("9", options).out()).isEqualTo("id,n\n2,129\n");
    assertThat(after("99\n2,7\n", options).out()).isEqualTo("id,n\n2,12999\n");
    assertThat(after("2,129990\n", options).out()).isEqualTo("id,n\n");
  }

  @Test
  void aKeyThatWasCutShortHidesNoOtherRow() throws IOException {
    assertThat(after("n,id\na,12", "--column=id").out()).isEqualTo("n,id\na,12\n");
    assertThat(after("999\nb,12\nc,12\n", "--column=id").out()).isEqualTo("n,id\na,12999\nb,12\n");
  }

  @Test
  void aTrueLastRowWithoutALineEndIsRemembered() throws IOException {
    after("id,n\n2,12", "--column=id");
    assertThat(after("\n2,13\n2,120\n", "--column=id").out()).isEqualTo("id,n\n");
  }

  @Test
  void anUnfinishedLineOrRowIsHeldBackAndNothingIsReadTwice() throws IOException {
    String options = "--growing --column=id";
    assertThat(after("id,", options).out()).isEmpty();
    Run first = after("n\n1,5\n,none\n2,12", options);
    assertThat(first.out()).isEqualTo("id,n\n1,5\n,none\n");
    assertThat(first.err()).contains("held back the unfinished end");
    assertThat(after("999\n3,\"é\nb\n", options).out()).isEqualTo("id,n\n2,12999\n");
    assertThat(after("c\"\n", options).out()).isEqualTo("id,n\n3,\"é\nb\nc\"\n");
    assertThat(after(",only\n", options).status()).isZero();
    assertThat(after("", options).err()).startsWith("printed 0 of 0 lines");
    assertThat(after("4,a\nbad\n", options).err()).contains("app.log: line 10:");
  }

  @Test
  void aTruncationWithoutACopyIsReportedAndAHoleIsSkipped() throws IOException {
    after("a\nb\n", "--growing");
    Files.delete(dir.resolve("app.log"));
    Run run = after("\0\0\0\0c\nb\nd\n", "--growing -q");
    assertThat(run.out()).isEqualTo("c\nd\n");
    assertThat(run.err()).contains("no rotated copy was found");
    assertThat(after("e\n", "--growing").err())
        .isEqualTo("printed 1 of 1 line and dropped 0 repeats\n");
  }

  @Test
  void aWriterMayGoOnInTheRotatedFileAndOtherFilesAreLeftAlone() throws IOException {
    append("app.log.2", "old\n");
    after("a\nb", "--growing");
    Files.move(dir.resolve("app.log"), dir.resolve("app.log.1"));
    assertThat(after("", "--growing").out()).isEmpty();
    append("app.log.1", "c\n");
    append("app.log.clean", "output\n");
    append("app-2.log", "another log\n");
    assertThat(after("d\n", "--growing").out()).isEqualTo("bc\nd\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --column=1"})
  void aRotatedFilesLastLineNeedsNoLineEndOnceTheNewLogHasBegun(String key) throws IOException {
    after("a\nb", "--growing" + key);
    Files.move(dir.resolve("app.log"), dir.resolve("app.log.1"));
    assertThat(after("", "--growing" + key).out()).isEmpty();
    assertThat(after("c\nd", "--growing" + key).out()).isEqualTo("b\nc\n");
    assertThat(after("\n", "--growing" + key).out()).isEqualTo("d\n");
  }

  @Test
  void anOutputIsNotTakenForARotatedFile() throws IOException {
    Path output = dir.resolve("app-2027-01-01.log");
    String options = "--growing --field=id -o " + output;
    after("{\"id\":1}\n{\"id\":1}\n{}\n", options);
    after("{\"id\":2}\n", options);
    assertThat(output).hasContent("{\"id\":1}\n{}\n{\"id\":2}\n");
  }

  @Test
  void aNewStateDoesNotWipeWhatWasGatheredFromEarlierLogs() throws IOException {
    append("clean", "last year\n");
    Run run = after("today\n", "--growing -o " + dir.resolve("clean"));
    assertThat(run.err()).contains("would be replaced");
    assertThat(dir.resolve("clean")).hasContent("last year\n");
  }

  @Test
  void aRotatedFileIsNotNamedBesideItsLog() throws IOException {
    append("app.log.1", "a\n");
    assertThat(after("b\n", "--growing " + dir.resolve("app.log.1")).err())
        .contains("name only the log");
  }

  /** Records without a key are always printed, so they show any line that is read twice. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void everyRowArrivesOnceThroughAnyRotation(int seed) throws IOException {
    Random random = new Random(seed);
    String options = "--growing --column=id -o " + dir.resolve("clean");
    StringBuilder expected = new StringBuilder("id,text\n0,first\n");
    Set<Integer> seen = new HashSet<>(Set.of(0));
    after(expected.toString(), options);
    for (int step = 0; step < 60; step++) {
      StringBuilder rows = new StringBuilder();
      for (int i = random.nextInt(40); i > 0; i--) {
        int id = random.nextInt(1000);
        String row = (id < 100 ? "" : id) + ",\"" + step + "\n" + "x".repeat(id % 200) + "\"\n";
        rows.append(row);
        expected.append(id < 100 || seen.add(id) ? row : "");
      }
      int cut = random.nextInt(rows.length() + 1);
      append("app.log", rows.substring(0, cut));
      if (random.nextBoolean()) {
        assertThat(run(options).err()).startsWith("printed").doesNotContain("missed");
      }
      append("app.log", rows.substring(cut));
      if (random.nextInt(3) == 0) {
        rotate(random.nextInt(3), step);
        append("app.log", "id,text\n");
      }
    }
    run(options);
    assertThat(dir.resolve("clean")).usingCharset(UTF_8).hasContent(expected.toString());
  }

  private void rotate(int style, int step) throws IOException {
    Path log = dir.resolve("app.log");
    if (style == 0) {
      Files.move(log, dir.resolve("app.log." + step));
      return;
    }
    Path copy =
        dir.resolve(style == 1 ? "app-2027-01-01." + step + ".log" : "app.log-" + step + ".gz");
    try (OutputStream out = Compression.named(copy).onto(Files.newOutputStream(copy))) {
      Files.copy(log, out);
    }
    append("" + copy.getFileName(), "");
    Files.writeString(log, "");
  }

  /** Version 2, from a fragment "2,12" and then from the start of this log and its output. */
  @Test
  void aGoldenStateKnowsItsFragmentOutputLogAndKind() throws IOException {
    try (InputStream golden = GrowingTest.class.getResourceAsStream("history.state")) {
      Files.copy(golden, dir.resolve("s"));
    }
    String start = "id,n\n1,a\n,none\n";
    append("clean", start);
    after(start + "1,b\n2,129\n2,c\n", "--growing --column=id -o " + dir.resolve("clean"));
    assertThat(dir.resolve("clean")).hasContent(start + "2,129\n");
    assertThat(run("--rows").err()).contains("made for texts, not whole rows");
  }

  /** From a log of the numbers 1 to 2000, which is longer than a mark's head and tail. */
  @Test
  void aGoldenStateFindsItsPlaceInARotatedLog() throws IOException {
    try (InputStream golden = GrowingTest.class.getResourceAsStream("v2-growing.state")) {
      Files.copy(golden, dir.resolve("s"));
    }
    append("app.log", IntStream.rangeClosed(1, 2001).mapToObj(i -> i + "\n").collect(joining()));
    rotate(2, 1);
    Run run = after("2000\n2002\n", "--growing --window=5");
    assertThat(run.out()).isEqualTo("2001\n2002\n");
    assertThat(run.err()).isEqualTo("printed 2 of 3 lines and dropped 1 repeat\n");
  }

  @Test
  void whatCannotBeFollowedIsRefused() throws IOException {
    assertThat(brood("dedup", "--growing", "--state", dir.resolve("s")).err())
        .contains("files rather than a stream");
    Files.writeString(dir.resolve("app.log"), "a\n", UTF_16);
    assertThat(brood("dedup", "--growing", dir.resolve("app.log")).err()).contains("needs --state");
    assertThat(run("--growing").err()).contains("cannot follow UTF-16");
    assertThat(run("--growing --encoding=UTF-16LE").err()).contains("cannot follow");
    Files.writeString(dir.resolve("app.log"), "id,n\r1,a\r");
    assertThat(run("--growing --column=id").err()).contains("a CR alone");
    Files.writeString(dir.resolve("app.log"), "id,n\r\r");
    assertThat(run("--growing --column=id").err()).contains("held back");
  }
}
