package dev.brood.cli.input;

import static dev.brood.cli.Run.brood;
import static dev.brood.cli.Run.piping;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.cli.Run;
import dev.brood.cli.input.text.LineReader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinesTest extends ReaderFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ant\nému🐦\n",
        "ant\r\nému🐦",
        "\n \t\nant\n\r\nému🐦\r\n\n",
        "ant\n\uFEFF\n\uFEFFému🐦\n"
      })
  void everyEncodingGivesTheSameKeys(String text) throws IOException {
    assertThat(keys(text, "")).containsExactly("ant", "ému🐦");
    for (String name : List.of("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE")) {
      Charset charset = Charset.forName(name);
      assertThat(keys(("\uFEFF" + text).getBytes(charset), "")).containsExactly("ant", "ému🐦");
      assertThat(keys(text.getBytes(charset), "--encoding=" + name))
          .containsExactly("ant", "ému🐦");
    }
  }

  @Test
  void aMarkIsNoPartOfAKeyToAnyCommand() throws IOException {
    assertThat(dedup("\uFEFFa\n\uFEFFa\nb\uFEFF\n", "").out()).isEqualTo("a\nb\uFEFF\n");
    assertThat(keys("\uFEFFé\n", "--encoding=windows-1252")).containsExactly("é");
  }

  @Test
  void longUtf16IsPrintedAsUtf8() {
    String line = "a" + "🐦".repeat(100_000) + "\n";
    assertThat(dedup(("\uFEFF" + line).getBytes(UTF_16LE), "").out()).isEqualTo(line);
  }

  @ParameterizedTest
  @ValueSource(strings = {"7z\274\257'\34\0\4", "PAR1\25\4\n\25\0\nPAR1", "PK\3\4\24\0", "\0"})
  void whatIsNotTextStops(String file) {
    for (String options : List.of("", "--column=a", "--column=1", "--field=a")) {
      assertThat(stop(raw(file), options)).contains("not text").doesNotContain("--encoding bytes");
    }
    Run plain = dedup(raw(file), "");
    assertThat(plain.status()).isEqualTo(2);
    assertThat(plain.bytes()).isEmpty();
    assertThat(dedup(raw(file), "--encoding=bytes").bytes()).isEqualTo(raw(file + "\n"));
  }

  @Test
  void aNulIsFoundWhereverItIs() {
    assertThat(stop("ant\n".repeat(200_000) + "b\0e\n", "")).contains("line 200001: not text");
  }

  @Test
  void aFilterIsNotAListOfKeys() throws IOException {
    brood("build", Files.writeString(dir.resolve("keys"), "ant\n"), "-o", dir.resolve("g"));
    assertThat(stop(Files.readAllBytes(dir.resolve("g")), "")).contains("not text");
  }

  @Test
  void utf16WithoutAMarkStopsUntilItsByteOrderIsNamed() {
    assertThat(stop("ant\n".getBytes(UTF_16LE), "")).contains("--encoding UTF-16LE");
    assertThat(stop("一\n".getBytes(UTF_16LE), "")).contains("UTF-16LE or UTF-16BE");
    assertThat(stop("ant\n".getBytes(UTF_16BE), "--encoding=UTF-16LE")).contains("not UTF-16LE");
    assertThat(stop("ant\n".getBytes(UTF_16LE), "--encoding=UTF-16BE")).contains("not UTF-16BE");
    assertThat(stop("ant\n".getBytes(UTF_16LE), "--encoding=UTF-16")).contains("UTF-16LE or");
    assertThat(stop(raw("\377\376a\0\n\0b"), "")).contains("line 2: not UTF-16LE");
  }

  @Test
  void aKeyInAnotherEncodingStopsUntilThatIsNamed() {
    build("Müller\n".getBytes(UTF_8), "");
    Path filter = dir.resolve("f");
    Run unnamed = piping(raw("a\nM\374ller\n"), "check", filter);
    assertThat(unnamed.status()).isEqualTo(2);
    assertThat(unnamed.err()).contains("line 2", "--encoding windows-1252");
    assertThat(piping(raw("M\374ller\n"), "check", filter, "--encoding=windows-1252").out())
        .isEqualTo("Müller\n");
    String typed = "--key=M\uDCFCller";
    assertThat(brood("check", filter, typed).err()).contains("--key", "--encoding");
    assertThat(brood("check", filter, typed, "--encoding=latin1").status()).isZero();
    assertThat(brood("check", filter, typed, "--encoding=bytes").status()).isEqualTo(1);
    assertThat(brood("check", filter, "--encoding=klingon").err()).contains("'klingon'");
  }

  @Test
  void onlyPlainDedupTakesLinesInAnyEncoding() {
    byte[] shiftJis = raw("\203\101\203\103\n\203\141\203\103\n");
    assertThat(dedup(shiftJis, "").bytes()).isEqualTo(shiftJis);
    assertThat(stop(shiftJis, "")).contains("line 1: not valid UTF-8", "--encoding");
    assertThat(dedup(shiftJis, "--trim").status()).isEqualTo(2);
    assertThat(dedup(shiftJis, "-i --encoding=Shift_JIS").out()).isEqualTo("アイ\nヂイ\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\303", "\300\200", "\355\240\200", "\364\220\200\200", "\200"})
  void everyKindOfInvalidUtf8IsFound(String bytes) {
    assertThat(stop(raw("\303\251".repeat(3000) + bytes + "\n"), "")).contains("not valid UTF-8");
  }

  @Test
  void aCrAloneStopsUnlessItIsPartOfAKey() throws IOException {
    for (String text : List.of("ant\rbee\r", "ant\rbee\n", "a\nb\rc\nd\n", "a\r\r\n")) {
      assertThat(stop(text, "")).contains("CR alone", "--encoding bytes");
    }
    assertThat(dedup("ant\rant\r", "").status()).isEqualTo(2);
    assertThat(keys("a\rb\r\nc\r", "--encoding=bytes")).containsExactly("a\rb", "c");
  }

  @Test
  void onlyLfAndCrEndALine() throws IOException {
    String key = "a\t\13\14\16\17" + "é\205".repeat(9);
    assertThat(keys(key + "\r\n" + key + "\n", "")).containsExactly(key, key);
  }

  @Test
  void aCommentStartsALineOrFollowsASpace() throws IOException {
    assertThat(keys("# list\n  # more\nant # noisy\npage#top\t#\n#", "--comment=#"))
        .containsExactly("ant", "page#top");
    assertThat(dedup("# x\na # 1\na # 2\n\n", "--comment=#").out()).isEqualTo("a # 1\n\n");
  }

  @Test
  void aLineAtTheLimitIsReadAndALongerOneIsRefusedByFileAndNumber() throws IOException {
    String longest = "x".repeat(LineReader.MAX_RECORD_BYTES);
    Path first = Files.writeString(dir.resolve("a"), "1\n" + longest + "\r\n");
    Path second = Files.writeString(dir.resolve("b"), "1\n2\n" + longest + "xyz\n3\n");
    Run run = brood("dedup", first, second);
    assertThat(run.err()).contains(second + ": line 3", "64 MiB");
    assertThat(run.bytes().length).isEqualTo(longest.length() + 6);
  }
}
