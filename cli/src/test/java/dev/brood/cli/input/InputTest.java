package dev.brood.cli.input;

import static dev.brood.cli.Run.brood;
import static dev.brood.cli.Run.piping;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.CuckooFilter;
import dev.brood.cli.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputTest {
  @TempDir Path dir;

  private Run build(byte[] input, String... options) {
    Stream<Object> command = Stream.of("build", "-o", dir.resolve("f"), "--rate", "1e-9");
    return piping(input, Stream.concat(command, Arrays.stream(options)).toArray());
  }

  private void assertGivesAntAndEmu(byte[] input, String... options) throws IOException {
    Run run = build(input, options);
    assertThat(run.status()).as(run.err()).isZero();
    CuckooFilter filter = CuckooFilter.load(dir.resolve("f"));
    assertThat(filter.size()).isEqualTo(2);
    assertThat(List.of("ant", "ému🐦")).allMatch(filter::mightContain);
  }

  private String refusal(String input, String... options) {
    Run run = build(input.getBytes(UTF_8), options);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).hasLineCount(1);
    return run.err();
  }

  private static byte[] gzip(byte[]... members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (byte[] member : members) {
      try (OutputStream out = new GZIPOutputStream(bytes)) {
        out.write(member);
      }
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ant\nému🐦\n", "ant\r\nému🐦", "\n \t\nant\n\r\nému🐦\r\n\n"})
  void everyEncodingGivesTheSameKeys(String text) throws IOException {
    assertGivesAntAndEmu(text.getBytes(UTF_8));
    for (var charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
      byte[] marked = ("\uFEFF" + text).getBytes(charset);
      assertGivesAntAndEmu(marked);
      assertGivesAntAndEmu(
          gzip(Arrays.copyOf(marked, 5), Arrays.copyOfRange(marked, 5, marked.length)));
    }
  }

  @Test
  void filesJoinedWithTheirMarksGiveTheSameKeys() throws IOException {
    assertGivesAntAndEmu("\uFEFFant\n\uFEFF\n\uFEFFému🐦\n".getBytes(UTF_8));
  }

  @Test
  void longUtf16IsPrintedAsUtf8() {
    String line = "a" + "🐦".repeat(100_000) + "\n";
    assertThat(piping(("\uFEFF" + line).getBytes(UTF_16LE), "dedup").out()).isEqualTo(line);
  }

  @Test
  void brokenEncodingsAreRefused() throws IOException {
    byte[] whole = gzip("ant\n".repeat(1000).getBytes(UTF_8));
    assertThat(build(Arrays.copyOf(whole, whole.length - 12)).status()).isEqualTo(2);
    assertThat(build(new byte[] {-1, -2, 'a', 0, 'b'}).err()).contains("not UTF-16");
    assertThat(refusal("ant\rbee\r")).contains("CR alone");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "bee\n", "a line longer than any header of a gzip member\n"})
  void textAfterGzipDataIsRefusedRatherThanLost(String text) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.write(gzip("ant\n".getBytes(UTF_8), "emu\n".getBytes(UTF_8)));
    file.write(text.getBytes(UTF_8));
    assertThat(build(file.toByteArray()).err()).contains("followed by other bytes");
  }

  @Test
  void crAloneIsRefusedAfterAnEditorAddsALastLineFeed() {
    assertThat(refusal("ant\rbee\n")).contains("CR alone");
    assertThat(build("a\rb\nc\n".getBytes(UTF_8)).err()).contains("2 keys");
    assertThat(build("ant\r\n".getBytes(UTF_8)).err()).contains("1 key");
  }

  @Test
  void swappedArgumentsLeaveTheKeyListAlone() throws IOException {
    Path keys = Files.writeString(dir.resolve("keys"), "ant\n");
    brood("build", keys, "-o", dir.resolve("f"));
    assertThat(brood("build", dir.resolve("f"), "-o", keys).err()).contains("is a Brood filter");
    assertThat(keys).hasContent("ant");
  }

  @Test
  void archivesAndUtf32AreNotKeysButDedupTakesAnyBytes() {
    assertThat(build(new byte[] {-1, -2, 0, 0, 'a', 0, 0, 0}).err()).contains("UTF-32");
    assertThat(build(new byte[] {-3, '7', 'z', 'X', 'Z', 0, 0}).err()).contains("xz -dc");
    assertThat(refusal("BZh91AY&SY")).contains("bzip2 -dc");
    assertThat(refusal("BZh11AY&SY")).contains("bzip2 -dc");
    assertThat(refusal("PK\3\4", "--column=a")).contains("spreadsheet");
    assertThat(piping("PK\3\4\n", "dedup").out()).isEqualTo("PK\3\4\n");
  }

  @Test
  void aHeaderWithAnUnnamedIndexColumnIsNotATitle() throws IOException {
    assertGivesAntAndEmu(",name\n0,ant\n1,ému🐦\n".getBytes(UTF_8), "--column=2", "--header");
  }

  @Test
  void aRecordThatHoldsTheColumnNameIsNotTheHeader() {
    String table = "id,channel,address\n1,sms,555\n2,email,a@x\n3,sms,556\n";
    assertThat(refusal(table, "--column=email")).contains("check the name");
  }

  @Test
  void textsCutInsideDifferentEmojiStayDistinct() {
    String lines = "{\"t\":\"a\\ud83d\"}\n{\"t\":\"a\\ud83c\"}\n{\"t\":\"a?\"}\n";
    assertThat(piping(lines + lines, "dedup", "--field=t").out()).isEqualTo(lines);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name\n1,ant\n2,ému🐦\n",
        "id;Name \r\n1,5;ant\r\n;\r\n\r\n2,5;\"ému🐦\"",
        "name\tnote\rant\ta, b\rému🐦\t5\" disk\r",
        "Birds, and others\n\n\"id\",\"name\"\n\"1,\n\"\"x\"\"\",ant\n2,ému🐦\n",
        "Name,,\nid,name,\n1,ant\n2,ému🐦,\n3,,\n",
        "sep=;\nid;name\n1;ant\nid;name\n2;ému🐦\n",
        "id, name\n1, ant\n2, \"ému🐦\"\n",
        "id,name\n1,ant,\n2,ému🐦,\n",
        "\uFEFF\"id\",name\n1,ant\n\uFEFF\"id\",name\n2,ému🐦\n",
        "name\nant\nému🐦\n"
      })
  void tablesAsPeopleSaveThemGiveTheSameKeys(String table) throws IOException {
    assertGivesAntAndEmu(table.getBytes(UTF_8), "--column", "name");
  }

  @Test
  void aColumnMayBeGivenByNumber() throws IOException {
    assertGivesAntAndEmu("1,5;ant\n2;ému🐦\n".getBytes(UTF_8), "--column=2");
    assertGivesAntAndEmu("Title\na|b\nant|1\nému🐦|2".getBytes(UTF_8), "--column=1", "--header");
    assertGivesAntAndEmu(
        "\"a:ant\nb:ému🐦\n".getBytes(UTF_8), "--column=2", "--delimiter=:", "--no-quotes");
  }

  @Test
  void aDoubtfulRowIsNeverAKey() {
    assertThat(refusal("a,b\n\"1\n\",2\n3\n", "--column=a")).contains("line 4", "1 field");
    assertThat(refusal("a,b\nDoe, J,2\n", "--column=b")).contains("line 2", "3 fields");
    assertThat(refusal("a,b,c\n1,2,3\nDoe, J,2,\n", "--column=b")).contains("line 3", "4 fields");
    assertThat(refusal("a,b,c\nDoe, J,2,\n1,2,3\n", "--column=b")).contains("line 2 has 4");
    assertThat(refusal("a,b\n1,\"2\n3,4\n", "--column=b")).contains("line 2", "quoted");
    assertThat(refusal("a,b\n1,2\n", "--column=c")).contains("'c'", "a, b");
    assertThat(refusal("a,a\n1,2\n", "--column=a")).contains("both named");
    assertThat(refusal("Title\na,b\n", "--column=1")).contains("--header");
    assertThat(refusal("1,5;a\n2,5;b\n", "--column=2")).contains("--delimiter");
  }

  @Test
  void wholeRecordsArePrintedUnderOneHeader() throws IOException {
    Path first = Files.writeString(dir.resolve("a"), "Title\nid,t\n1,\"x\r\ny\"\r\n,p\n1,z\n,p");
    Path second = Files.writeString(dir.resolve("b"), "id,t\r\n1,w\r\n2,w\r\n");
    Run run = brood("dedup", "--column=id", first, second);
    assertThat(run.out()).isEqualTo("id,t\n1,\"x\r\ny\"\r\n,p\n,p\n2,w\r\n");
    assertThat(run.err()).contains("2 records with an empty key");
  }

  @ParameterizedTest
  @ValueSource(strings = {"u.n[1]", ".u.n.1", "$.u.n[1]", "/u/n/1"})
  void aJsonFieldIsFoundByItsPath(String path) throws IOException {
    String lines =
        """
        {"n":["no"],"u":{"x":{"n":[1,2]},"n":[{},"ant"]},"z":[]}

        {"u":{"n":[0,null]}}
        {"u":{"n":[0,"\\u00e9mu🐦"]}}""";
    assertGivesAntAndEmu(lines.getBytes(UTF_8), "--field", path);
  }

  @Test
  void aDoubtfulJsonLineIsNeverAKey() {
    String many = "{\"id\":12345678901234567890}\n".repeat(50_000);
    assertThat(refusal(many + "{}", "--field=id")).contains("line 50001", "no field 'id'");
    assertThat(refusal("{\"id\":{}}", "--field=id")).contains("object or array");
    assertThat(refusal("{\"id\":1}{\"id\":2}", "--field=id")).contains("more than one");
    assertThat(refusal("{\n\"id\":1}", "--field=id")).contains("does not end on this line");
    assertThat(refusal("{\"id\":1,x}", "--field=id")).contains("not JSON");
  }

  @Test
  void aLineAtTheLimitIsReadAndALongerOneIsRefusedByFileAndNumber() throws IOException {
    String longest = "x".repeat(RecordSource.MAX_RECORD_BYTES);
    Path first = Files.writeString(dir.resolve("a"), "1\n" + longest + "\r\n");
    Path second = Files.writeString(dir.resolve("b"), "1\n2\n" + longest + "xyz\n3\n");
    Run run = brood("dedup", first, second);
    assertThat(run.err()).contains(second + ": line 3", "64 MiB");
    assertThat(run.bytes().length).isEqualTo(longest.length() + 6);
  }
}
