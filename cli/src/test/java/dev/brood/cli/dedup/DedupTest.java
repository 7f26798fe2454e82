package dev.brood.cli.dedup;

import static dev.brood.cli.Run.piping;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.brood.KeyRules;
import dev.brood.cli.Run;
import dev.brood.cli.dedup.DigestWindow.Clocks;
import dev.brood.cli.input.FormatOptions;
import dev.brood.cli.input.Input;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.cli.input.records.Blanks;
import dev.brood.cli.input.records.RecordPrinter;
import dev.brood.cli.shell.Progress;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DedupTest {
  @TempDir Path dir;

  private Run resume(String input, String options) {
    return piping(
        input, (Object[]) ("dedup --state=" + dir.resolve("s") + " " + options).split(" "));
  }

  private static String lines(IntStream numbers) {
    return numbers.mapToObj(i -> i + "\n").collect(joining());
  }

  @Test
  void anyBytesComeThroughAsInAnExactModel() {
    Random random = new Random(1);
    StringBuilder input = new StringBuilder("first\n");
    Set<String> model = new LinkedHashSet<>(List.of("first\n"));
    for (int i = 0; i < 400_000; i++) {
      StringBuilder line = new StringBuilder();
      random
          .ints(random.nextInt(9), 0, 6)
          .forEach(c -> line.append("\0 a\u008a\u00ff\13".charAt(c)));
      input.append(line.append('\n'));
      model.add(line.toString());
    }
    assertThat(piping(input.toString().getBytes(ISO_8859_1), "dedup", "--encoding=bytes").bytes())
        .isEqualTo(String.join("", model).getBytes(ISO_8859_1));
  }

  @Test
  void aFilterPrintsEachLineWhereItFirstAppears() {
    int[] input = new Random(2).ints(1_000_000, 0, 200_000).toArray();
    assertThat(piping(lines(IntStream.of(input)), "dedup", "--rate=1e-12").out())
        .isEqualTo(lines(IntStream.of(input).distinct()));
  }

  @Test
  void lineEndsAreKeptButNotCompared() {
    assertThat(piping("a\r\na\n\n\r\nb\rc\nd", "dedup").out()).isEqualTo("a\r\n\nb\rc\nd\n");
    assertThat(piping("É\n é \n", "dedup", "-i", "--trim").out()).isEqualTo("É\n");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 5000})
  void anExactCountWindowMatchesAModelAcrossRuns(int window) {
    Random random = new Random(window);
    Set<Integer> recent = new LinkedHashSet<>();
    for (int run = 0; run < 3; run++) {
      int[] input = random.ints(30_000, 0, 3 * window).toArray();
      StringBuilder expected = new StringBuilder();
      for (int line : input) {
        if (recent.add(line)) {
          expected.append(line).append('\n');
        }
        if (recent.size() > window) {
          recent.remove(recent.iterator().next());
        }
      }
      assertThat(resume(lines(IntStream.of(input)), "--window=" + window).out())
          .isEqualTo(expected.toString());
    }
  }

  @Test
  void aFilteredCountWindowForgets() {
    String input = lines(IntStream.range(0, 2000)) + "1500\n3\n";
    assertThat(piping(input, "dedup", "--window=1k", "--rate=1e-9").out()).endsWith("1999\n3\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --rate=1e-9"})
  void aTimeWindowRemembersAcrossRunsAndForgets(String option) throws Exception {
    String input = lines(IntStream.range(0, 50_000));
    assertThat(resume(input + input, "--window=1h" + option).out()).isEqualTo(input);
    assertThat(resume("7\na\n", "--window=1h" + option).out()).isEqualTo("a\n");

    Files.delete(dir.resolve("s"));
    resume("a\n", "--window=10ms" + option);
    Thread.sleep(30);
    assertThat(resume("a\n", "--window=10ms" + option).out()).isEqualTo("a\n");
  }

  @Test
  void anExactTimeWindowNeitherForgetsEarlyNorStallsWhenTheClockIsSet() throws IOException {
    long year = Duration.ofDays(365).toMillis();
    long[] steady = {5};
    long[] error = {0};
    Clocks clocks = new Clocks(() -> 50 * year + steady[0] + error[0], () -> steady[0]);
    SeenLines seen = secondWindow(clocks);
    printNew(seen, lines(IntStream.range(0, 50_000)));

    error[0] = year;
    steady[0] += 1000;
    assertThat(printNew(seen, "7\na\n")).isEqualTo("a\n");
    steady[0] += 1;
    assertThat(printNew(seen, "7\na\n")).isEqualTo("7\n");

    seen = nextRun(seen, clocks, () -> error[0] = 0);
    assertThat(printNew(seen, "7\na\n")).isEmpty();
    seen = nextRun(seen, clocks, () -> steady[0] += 1000);
    assertThat(printNew(seen, "7\na\n")).isEqualTo("a\n");
  }

  private static DigestWindow secondWindow(Clocks clocks) {
    return new DigestWindow(new Digester(1, KeyRules.EXACT), new WindowLength(0, 1000), clocks);
  }

  private static SeenLines nextRun(SeenLines seen, Clocks clocks, Runnable meanwhile)
      throws IOException {
    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    seen.writeTo(new DataOutputStream(saved));
    meanwhile.run();
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(saved.toByteArray()));
    assertThat(in.readLong()).as("the seed").isEqualTo(1);
    return secondWindow(clocks).readEntries(in);
  }

  private static String printNew(SeenLines seen, String text) throws IOException {
    InputStream in = new ByteArrayInputStream(text.getBytes(ISO_8859_1));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Input input = new Input(List.of(), List.of(), new FormatOptions(), Blanks.KEEP, in);
    Sieve sieve = new Sieve(new DedupState(seen, 1), null, false, false);
    List<BatchStep> steps = sieve.orderedSteps(new RecordPrinter(out), () -> {});
    input.pipeline(KeyRules.EXACT, Progress.hidden(), sieve::prepare, steps).run();
    return out.toString(ISO_8859_1);
  }

  @Test
  void dedupDropsNewKeys_onlyWhenAskedAndTheSummarySaysHowMany() {
    String input = lines(IntStream.range(0, 300_000));
    assertThat(piping(input, "dedup").out()).isEqualTo(input);
    Run run = piping(input + input, "dedup", "--rate=1%");
    assertThat(run.out().lines().count()).isBetween(296_700L, 300_000L);
    assertThat(run.err()).contains("up to about 3000 distinct lines may have been dropped");
  }

  @ParameterizedTest
  @CsvSource({
    "exact, -i",
    "exact-window, -i --window=5",
    "filter, -i --rate=1e-9",
    "filter-window, -i --rate=1e-9 --window=5",
    "v2-exact, -i",
    "v2-exact-window, -i --window=5",
    "v2-exact-time, -i --window=52000w",
    "v2-filter, -i --rate=1e-9",
    "v2-filter-window, -i --rate=1e-9 --window=5",
    "v2-filter-time, -i --rate=1e-9 --window=52000w"
  })
  void goldenStatesCarryOnAndAnyDamageIsRefused(String name, String options) throws IOException {
    byte[] golden;
    try (InputStream in = DedupTest.class.getResourceAsStream(name + ".state")) {
      golden = in.readAllBytes();
    }
    for (int at = 0; at < golden.length; at += 1 + golden.length / 40) {
      byte[] damaged = golden.clone();
      damaged[at] ^= 0x40;
      Files.write(dir.resolve("s"), damaged);
      assertThat(resume("x\n", options).err()).startsWith("brood: " + dir.resolve("s"));
    }
    Files.write(dir.resolve("s"), golden);
    assertThat(resume("ANT\ncow\nbee\n", options).out()).isEqualTo("cow\n");
    assertThat(resume("cow\ndog\n", options).out()).isEqualTo("dog\n");
    assertThat(resume("cow\n", "-q").err()).contains("it was made with", "--ignore-case");
  }

  /** The bytes are a fragment's length, and a staged file's name and offset. */
  @ParameterizedTest
  @ValueSource(ints = {0x150, 0x186, 0x1b3})
  void anImpossibleHistoryIsRefusedThoughItsChecksumFits(int at) throws IOException {
    ByteBuffer state;
    try (InputStream in = DedupTest.class.getResourceAsStream("history.state")) {
      state = ByteBuffer.wrap(in.readAllBytes());
    }
    state.put(at, (byte) (at == 0x186 ? '/' : 0x80));
    CRC32C checksum = new CRC32C();
    checksum.update(state.array(), 0, state.limit() - 4);
    Files.write(
        dir.resolve("s"), state.putInt(state.limit() - 4, (int) checksum.getValue()).array());
    assertThat(resume("2,129\n", "--column=1").err()).containsPattern("damaged: (a row|it holds)");
  }

  @Test
  void aWindowThatHoldsALineTwiceIsRefused() {
    byte[] entries = ByteBuffer.allocate(64).putLong(2).array();
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(entries));
    assertThatIOException()
        .isThrownBy(() -> secondWindow(Clocks.SYSTEM).readEntries(in))
        .withMessageContaining("twice");
  }

  /** Each was made from its first record, in another spelling. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "v2-rows | --rows | whole rows | 1,\"é\", | 1,é",
        "v2-fields | --field=/0 --field=/1 | keys of 2 fields | [1,{\"b\":[2],\"a\":\"é\"}] | [1,2]"
      })
  void goldenStatesKnowTheirKindAndItsKeys(
      String name, String options, String kind, String seen, String fresh) throws IOException {
    try (InputStream golden = DedupTest.class.getResourceAsStream(name + ".state")) {
      Files.copy(golden, dir.resolve("s"));
    }
    assertThat(resume("a\n", "-q").err()).contains("made for " + kind);
    assertThat(resume(seen + "\n" + fresh + "\n", options).out()).isEqualTo(fresh + "\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-q", "--rate=1e-9"})
  void aStateRefusesKeysOfAnotherKind(String mode) {
    resume("a,b\n", mode + " --column=1 --column=2");
    assertThat(resume("a,b\n", mode).err()).contains("made for keys of 2 fields, not texts");
    assertThat(resume("a,b\n", mode + " --rows").err()).contains("2 fields, not whole rows");
    assertThat(resume("[\"a\",\"b\"]\n", mode + " --field=/0 --field=/1").out()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--rows", "--column=1"})
  void aStateKnowsTheOrderOfATablesColumns(String key) {
    resume("x,y\n1,2\n", key + " --header");

    assertThat(resume("y,x\n1,2\n2,1\n", key + " --header").err()).contains("in another order");
    assertThat(resume("X,Y\n1,2\n2,1\n", key + " --header").out()).isEqualTo("X,Y\n2,1\n");
  }

  @Test
  void theGoldenStateKnowsItsHeader() throws IOException {
    try (InputStream golden = DedupTest.class.getResourceAsStream("v2-header.state")) {
      Files.copy(golden, dir.resolve("s"));
    }
    assertThat(resume("y,x\n1,2\n", "--column=1 --header").err()).contains("in another order");
    assertThat(resume("y,x\n2,1\n", "--column=x").out()).isEqualTo("y,x\n");
    assertThat(resume("x,y\n1,3\n", "--column=2 --header").out()).isEqualTo("x,y\n1,3\n");
  }

  @Test
  void aRunThatMeetsBadInputSavesNothing() {
    assertThat(resume("{\"a\":1}\n{\n", "--field=a").status()).isEqualTo(2);
    assertThat(dir).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-q", "--rate=1e-9", "--window=100"})
  void repeatsAreTheLinesThatWouldBeDropped(String option) {
    String table = "id,email\n1,a\n2,\n3,b\n4,a\n5,\n6,a\n";
    assertThat(piping(table, "dedup", "--column=email", "--repeats", option).out())
        .isEqualTo("id,email\n4,a\n6,a\n");
    assertThat(piping("a\n\nb\n\na\n", "dedup", "--repeats", option).out()).isEqualTo("\na\n");
    assertThat(piping("a\nb\na\n", "dedup", "--repeats").err())
        .isEqualTo("printed 1 repeat among 3 lines\n");
  }

  @Test
  void aRunCanBeRepeatedEvenAfterAHastyRerun() throws IOException {
    for (String fresh : List.of("a\n", "b\n")) {
      String input = "a\n" + fresh;
      assertThat(resume(input, "-q").out()).isEqualTo(fresh);
      assertThat(piping(input, "dedup", "--state", dir.resolve("s")).err())
          .contains("printed 0", "copy " + dir.resolve("s.previous"));
      Files.copy(dir.resolve("s.previous"), dir.resolve("s"), REPLACE_EXISTING);
      assertThat(resume(input, "-q").out()).isEqualTo(fresh);
    }
  }

  @Test
  void goingBackNeverGoesBackTwoRuns() throws IOException {
    resume("{\"a\":1}\n", "--field=a");
    // One run fails, and one finds nothing new in other input.
    for (String input : List.of("{\"a\":2}\n{\n", "{\n", "{\"a\":1}\n{\"a\":1}\n")) {
      resume(input, "--field=a");
      assertThat(dir.resolve("s.previous")).isNotEmptyFile();
      Files.write(dir.resolve("s"), Files.readAllBytes(dir.resolve("s.previous")));
      assertThat(resume("{\"a\":1}\n{\"a\":2}\n", "--field=a --repeats").out())
          .isEqualTo("{\"a\":1}\n");
      Files.write(dir.resolve("s.previous"), new byte[0]);
    }
  }

  @Test
  void theFirstRunOnAnOldStateKeepsItAsThePrevious() throws IOException {
    try (InputStream golden = DedupTest.class.getResourceAsStream("exact.state")) {
      Files.copy(golden, dir.resolve("s"));
    }
    byte[] before = Files.readAllBytes(dir.resolve("s"));
    Files.write(dir.resolve("s.previous"), new byte[0]);
    assertThat(resume("", "-i").status()).isZero();
    assertThat(dir.resolve("s.previous")).hasBinaryContent(before);
  }

  @Test
  void aPreviewSavesNothing() {
    assertThat(resume("a\na\n", "--repeats").out()).isEqualTo("a\n");
    assertThat(dir).isEmptyDirectory();
    assertThat(resume("a\na\n", "-q").out()).isEqualTo("a\n");
    assertThat(resume("a\nb\n", "--repeats").out()).isEqualTo("a\n");
    assertThat(resume("a\nb\n", "-q").out()).isEqualTo("b\n");
  }

  @Test
  void exceptionsAreExactAndNotRemembered() throws IOException {
    Path old =
        Files.writeString(dir.resolve("old"), lines(IntStream.range(0, 200_000).map(i -> 2 * i)));
    Run run = resume(lines(IntStream.range(0, 400_000)) + "1\n", "--except=" + old);
    assertThat(run.out()).isEqualTo(lines(IntStream.range(0, 200_000).map(i -> 2 * i + 1)));
    assertThat(run.err()).contains("dropped 1 repeat and 200,000 excepted lines");
    assertThat(resume("1\n2\n", "-q").out()).isEqualTo("2\n");
    assertThat(piping("1\n3\n2\n", "dedup", "--except", old, "--rate=1e-9", "--window=1").out())
        .isEqualTo("1\n3\n");
  }

  @Test
  void exceptionsAreReadLikeTheInputOrAsAList() throws IOException {
    Path table = Files.writeString(dir.resolve("table"), "email;n\nA;1\n");
    Path list = Files.writeString(dir.resolve("list"), "b\n");
    String input = "id,email\n1,a\n2,\n3,c\n4,b\n5,c\n";
    String options = "-i --column=email --except=" + table + " --except-lines=" + list;
    assertThat(resume(input, options + " --repeats").out()).isEqualTo("id,email\n1,a\n4,b\n5,c\n");
    assertThat(resume(input, options).out()).isEqualTo("id,email\n2,\n3,c\n");
    assertThat(resume(input, "-i --column=email --except=" + list).err())
        .contains(list + ": line 1", "--except-lines");
    assertThat(resume(input, "--except=-").err()).contains("standard input cannot");
  }

  @Test
  void exceptionsInAnotherEncodingStopRatherThanMatchNothing() throws IOException {
    Path old = Files.writeString(dir.resolve("old"), "Müller\n", ISO_8859_1);
    Path utf8 = Files.writeString(dir.resolve("utf8"), "Müller\n");
    for (Run run :
        List.of(
            piping("name\nMüller\n", "dedup", "--column=name", "--except-lines", old),
            piping("Müller\n", "dedup", "--except", old),
            piping("", "dedup", old, "--except", utf8))) {
      assertThat(run.err()).contains(old + ": line 1: not valid UTF-8");
      assertThat(run.status()).isEqualTo(2);
    }
    assertThat(piping("", "dedup", old, "--except", old, "--encoding=bytes").err())
        .contains("1 excepted line");
  }

  @Test
  void theSummaryCountsExceptionsThatWereSkipped() throws IOException {
    Path old = Files.writeString(dir.resolve("old"), "id,n\n1,a\n2,b,c\n");
    Run run = piping("id\n1\n2\n", "dedup", "--column=id", "--except", old, "--bad-lines=keep");
    assertThat(run.out()).isEqualTo("id\n2\n");
    assertThat(run.err()).contains("in the exceptions: skipped 1 bad line; read with delimiter");
  }

  @Test
  void anUnrelatedFileIsNotTakenForThePreviousState() throws IOException {
    Path notes = Files.writeString(dir.resolve("s.previous"), "notes");
    Run run = resume("a\n", "-q");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(notes).hasContent("notes");
  }

  @Test
  void anAmbiguousWindowIsRefused() {
    assertThat(piping("", "dedup", "--window=10m").err()).contains("minutes or millions");
  }
}
