package dev.brood.cli.input;

import static dev.brood.cli.Run.piping;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.KeyRules;
import dev.brood.cli.Run;
import dev.brood.cli.input.records.Blanks;
import dev.brood.cli.input.text.ByteSearch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules that docs/input.md opens with. {@link AdviceTest} has the input that must stop. */
class LayoutRulesTest extends ReaderFixture {
  @Test
  void onlyTheSameHeaderAgainIsDropped() throws IOException {
    assertThat(keys("id,name\n1,a\nid,name\r\nID,Name\nid, name\n", "--column=id"))
        .containsExactly("1", "ID", "id");
    assertThat(keys("id,name\n\"id\",\"name\"\n", "--column=id")).containsExactly("id");
    assertThat(keys("word\na\nword\n", "--column=word")).containsExactly("a", "word");
  }

  @Test
  void aTitleIsSkippedIfItLacksTheColumn() throws IOException {
    assertThat(keys("Report\nof today\n\nid;code\n1;A1\n", "--column=2 --header"))
        .containsExactly("A1");
    assertThat(keys("sep=;\r\nid;code\r\n1;A1\r\n", "--column=2 --header")).containsExactly("A1");
    assertThat(keys("url\na\nb;c\nd\n", "--column=1 --header")).containsExactly("a", "b;c", "d");
    assertThat(keys("url\np;s=1\np;s=2\n", "--column=url")).containsExactly("p;s=1", "p;s=2");
  }

  @Test
  void aHeaderMayBeWrittenAsAComment() throws IOException {
    String places = "#id,host\n1,a.example\n2,b.example\n# end\n";
    assertThat(keys(places, "--column=2 --comment=# --header-line=1"))
        .containsExactly("a.example", "b.example");
    assertThat(keys("#fields\tts\tuid\thost\n1.0\tC1\th\n2.0\tC2\th\n", "--column=uid"))
        .containsExactly("C1", "C2");
    for (String header : List.of("#Fields: ip uri code\n", "# ip uri code\n")) {
      assertThat(keys(header + "::1 /a 200\n", "--delimiter=whitespace --column=uri"))
          .containsExactly("/a");
    }
    assertThat(keys("#,name\n1,a\n", "--column=name")).containsExactly("a");
    String variants = "##INFO=<ID=DP,Number=1>\n".repeat(6000) + "#CHROM\tPOS\tID\n1\t5\trs1\n";
    assertThat(keys(variants, "--column=ID")).containsExactly("rs1");
  }

  @Test
  void aWellFormedTableIsReadWhateverItsCellsSay() throws IOException {
    String states = "code,state,category\n" + "AL,Alabama,state\nGU,Guam,territory\n".repeat(200);
    assertThat(keys(states, "--column=state")).hasSize(400).containsOnly("Alabama", "Guam");
    assertThat(keys("text\n\"Hello\nworld\"\n", "--column=text")).containsExactly("Hello\nworld");
    assertThat(keys("n,why\n1,\"Step 1\nuse round(x,0)\"\n", "--column=n")).containsExactly("1");
    assertThat(keys("1\tAnn\tLeeds\t53.8,-1.5\n2\tBo\tYork\t53.9,-1.1\n", "--column=2"))
        .containsExactly("Ann", "Bo");
    assertThat(keys("office\nChair of the Board\n", "--column=1 --header"))
        .containsExactly("Chair of the Board");
  }

  @Test
  @Tag("slow")
  void theFirstRowIsParsedLikeAllOthers() throws IOException {
    String names = IntStream.rangeClosed(1, 16_385).mapToObj(i -> "c" + i).collect(joining(","));
    String table = names + "\n" + names.replace('c', 'v') + "\n";
    assertThat(keys(table, "--column=c16385")).containsExactly("v16385");
    assertThat(keys(table, "--column=2")).containsExactly("c2", "v2");
    assertThat(dedup("a," + "x".repeat(17 << 20) + "\n", "--column=1").status()).isZero();
    assertThat(stop("id\t\"size\n1\t5\n2\t7\"\n3\t4\n", "--column=id")).contains("look like rows");
  }

  @Test
  void crCrLfIsOneLineEnd() throws IOException {
    String table = "w,n\r\r\na,1\r\r\na,2\r\r\n\"b\",\"3\"\r\r\n";
    Run run = dedup(table, "--column=w");
    assertThat(run.out()).isEqualTo("w,n\r\r\na,1\r\r\n\"b\",\"3\"\r\r\n");
    assertThat(run.err()).contains("dropped 1 repeat;");
    assertThat(read(raw(table), 1, Blanks.KEEP, "--column=n").printed()).isEqualTo(table);
    assertThat(stop("T\r\r\n" + table + "c\r\r\n", "--column=n --header-line=2"))
        .contains("line 6:");
    assertThat(keys("{\"a\":1}\r\r\n\r\r\n", "--field=a")).containsExactly("1");
  }

  @Test
  void aRunInWhichNoRecordHasAKeyStops() throws IOException {
    assertThat(stop("id,email\n1,\n\n2,\u00a0\u3000\n", "--column=email"))
        .contains("no record has a key", "column 2 (email)");
    assertThat(stop("{\"a\":null}\n{\"a\":\"\\n\"}\n", "--field=a"))
        .contains("no record has a key");
    assertThat(stop("a\nb\n", "--field=a --bad-lines=keep"))
        .contains("no record has a key", "2 bad lines");
    assertThat(keys("id,email\n", "--column=email")).isEmpty();
  }

  @Test
  void aCellIsBlankIfTrimWouldEmptyIt() {
    KeyRules trim = new KeyRules(false, true);
    for (char c = 0; c < Character.MIN_SURROGATE; c++) {
      byte[] cell = String.valueOf(c).getBytes(UTF_8);
      assertThat(ByteSearch.isWhiteSpace(cell, 0, cell.length))
          .isEqualTo(trim.apply(cell, 0, cell.length).length == 0);
    }
  }

  @Test
  void checkAndItsInversePrintEveryRecord() {
    build(raw("a\n"), "");
    String table = "id,email\n1,a\n2,\n";
    Path filter = dir.resolve("f");
    assertThat(piping(table, "check", filter, "--column=email").out()).isEqualTo("id,email\n1,a\n");
    Run inverse = piping(table, "check", "-v", filter, "--column=email");
    assertThat(inverse.out()).isEqualTo("id,email\n2,\n");
    assertThat(inverse.status()).isZero();
    assertThat(
            piping(table + "3\n", "check", "-vc", filter, "--column=email", "--bad-lines=keep")
                .out())
        .isEqualTo("2\n");
  }

  @Test
  void theSummarySaysHowATableWasRead() {
    String table = "Title\n\nid\temail\n1\ta\n";
    String how = "; read with delimiter tab, header on line 3, column 2 (email)\n";
    assertThat(dedup(table, "--column=email").err()).endsWith(how);
    assertThat(build(raw(table), "--column=email").err()).endsWith(how);
    assertThat(piping(table, "check", dir.resolve("f"), "--column=email").err()).endsWith(how);
    assertThat(dedup("1;a\n", "--column=2").err()).endsWith("delimiter ';', no header, column 2\n");
  }

  @Test
  void wholeRowsAreComparedByTheirCells() {
    String rows = "id,t\n1,\"x\ny\"\n2,\"x\ny\"\n1,x\n1x,\n3,\\N\n3,\n";
    assertThat(dedup(rows + "\"1\",\"x\r\ny\"\r\n" + rows, "--rows").out()).isEqualTo(rows);
    assertThat(dedup(rows + rows, "--rows --header").err()).startsWith("printed 6 of 12 lines");
    assertThat(dedup("a b\n\"a b\"\nA B\n", "--rows -i").out()).isEqualTo("a b\n");
    assertThat(dedup("", "--rows --column=1").err()).contains("--rows takes no");
  }

  @Test
  void emptyCellsPastTheHeaderAreNoPartOfARow() {
    assertThat(dedup("a,b,\n1,,\n1,\n1,,x\n1\n", "--rows --header").out())
        .isEqualTo("a,b,\n1,,\n1,,x\n1\n");
  }

  @Test
  void keysAreNotTakenByPositionFromTablesInTwoOrders() throws IOException {
    Path one = Files.writeString(dir.resolve("one"), "id,from,to\n1,a,b\n");
    Path other = Files.writeString(dir.resolve("other"), "id,To,From\n1,a,b\n1,b,a\n");
    for (String key : List.of("--rows --header ", "--column=2 --header ")) {
      assertThat(dedup("", key + one + " " + other).err())
          .contains("other: line 1", "another order");
      assertThat(dedup("", key + one + " --except=" + other).err()).contains("another order");
    }
    assertThat(dedup("", "--column=1 --header " + one + " " + other).status()).isZero();
    assertThat(dedup("", "--column=from --column=to " + other + " --except=" + one).out())
        .isEqualTo("id,To,From\n1,a,b\n");
  }

  @Test
  void aControlCharacterBeforeAQuoteIsASpaceInEveryRow() throws IOException {
    assertThat(keys("a,b\n1,\f\"x\"\n2, \"y\"\n3,\f\"x\"\n", "--column=b"))
        .containsExactly("x", "y", "x");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"3\n", "3,a,b\n", "3,\"a\"b\n", "3,\"open\n", "3,M\374ller\n", "3,\0\0\n"})
  void aBadRowIsSkippedOrKeptAndCounted(String bad) throws IOException {
    String before = "id,name\n1,ant\n";
    byte[] table = raw(before + bad + "4,bee\n" + bad + "5,ant\n");
    assertThat(dedup(table, "--column=name").status()).isEqualTo(2);
    assertThat(keys(table, "--column=name --bad-lines=skip")).containsExactly("ant", "bee", "ant");
    Run skipped = dedup(table, "--column=name --bad-lines=skip");
    assertThat(skipped.out()).isEqualTo(before + "4,bee\n");
    assertThat(skipped.err()).contains("skipped 2 bad lines");
    Run kept = dedup(table, "--column=name --bad-lines=keep");
    assertThat(kept.bytes()).isEqualTo(raw(before + bad + "4,bee\n" + bad));
    assertThat(kept.err()).contains("also printed 2 bad lines");
  }
}
