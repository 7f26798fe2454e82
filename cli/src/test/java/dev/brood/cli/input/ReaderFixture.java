package dev.brood.cli.input;

import static dev.brood.cli.Run.piping;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.KeyRules;
import dev.brood.cli.Run;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.cli.input.records.Blanks;
import dev.brood.cli.input.records.RecordCounts;
import dev.brood.cli.input.records.RecordPrinter;
import dev.brood.cli.shell.Progress;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Ways to run the reader. Options are given as one text, with spaces between them. */
abstract class ReaderFixture {
  @TempDir Path dir;

  /** What the reader found: the keys, and all that {@code dedup} would print if none repeated. */
  record KeysAndOutput(List<String> keys, String printed, long keyless) {}

  /** The bytes that {@code printf} would write for a text with escapes such as {@code \377}. */
  static byte[] raw(String text) {
    return text.getBytes(ISO_8859_1);
  }

  /** Gives at most {@code pace} bytes at a time. */
  static InputStream pipe(byte[] input, int pace) {
    return new ByteArrayInputStream(input) {
      @Override
      public synchronized int read(byte[] bytes, int offset, int length) {
        return super.read(bytes, offset, Math.min(length, pace));
      }
    };
  }

  static KeysAndOutput read(byte[] input, int pace, Blanks blanks, String options)
      throws IOException {
    FormatOptions format = parse(options);
    List<String> keys = new ArrayList<>();
    BatchStep collect =
        batch -> {
          for (int i = 0; i < batch.size(); i++) {
            keys.add(new String(batch.keyBytes(), batch.keyStart(i), batch.keyLength(i), UTF_8));
            batch.selected()[i] = true;
          }
        };
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    List<BatchStep> steps = List.of(collect, new RecordPrinter(out));
    RecordCounts totals =
        new Input(List.of(), List.of(), format, blanks, pipe(input, pace))
            .pipeline(KeyRules.EXACT, Progress.hidden(), batch -> {}, steps)
            .run();
    return new KeysAndOutput(keys, out.toString(UTF_8), totals.keyless());
  }

  /** The keys, which must not depend on how the input arrives. */
  static List<String> keys(byte[] input, String options) throws IOException {
    KeysAndOutput whole = read(input, Integer.MAX_VALUE, Blanks.SKIP, options);
    assertThat(read(input, input.length < 1000 ? 1 : 1000, Blanks.SKIP, options)).isEqualTo(whole);
    return whole.keys();
  }

  static List<String> keys(String input, String options) throws IOException {
    return keys(input.getBytes(UTF_8), options);
  }

  static Run dedup(byte[] input, String options) {
    return piping(input, (Object[]) words("dedup " + options));
  }

  static Run dedup(String input, String options) {
    return dedup(input.getBytes(UTF_8), options);
  }

  Run build(byte[] input, String options) {
    Stream<Object> command = Stream.of("build", "-o", dir.resolve("f"), "--rate=1e-9");
    return piping(input, Stream.concat(command, Stream.of(words(options))).toArray());
  }

  /** The one line with which both {@code build} and {@code dedup} stop, leaving no file. */
  String stop(byte[] input, String options) {
    Run built = build(input, "-i " + options);
    Run deduped = dedup(input, "-i --state=" + dir.resolve("f") + " " + options);
    assertThat(List.of(built.status(), deduped.status())).as(built.err()).containsOnly(2);
    assertThat(built.err()).hasLineCount(1).isEqualTo(deduped.err()).doesNotContain("internal");
    assertThat(dir.resolve("f")).doesNotExist();
    return built.err();
  }

  String stop(String input, String options) {
    return stop(input.getBytes(UTF_8), options);
  }

  static FormatOptions parse(String options) {
    FormatOptions format = new FormatOptions();
    new CommandLine(format)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .parseArgs(words(options.replace("--rows", "")));
    if (options.contains("--rows")) {
      format.compareRows();
    }
    return format;
  }

  private static String[] words(String options) {
    return Stream.of(options.split(" ")).filter(word -> !word.isEmpty()).toArray(String[]::new);
  }
}
