package dev.brood.cli.input;

import static dev.brood.cli.Run.brood;
import static dev.brood.cli.Run.piping;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.CuckooFilter;
import dev.brood.KeyEncoder;
import dev.brood.cli.Run;
import dev.brood.cli.input.records.Blanks;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest extends ReaderFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name\n1,ant\n2,ému🐦\n",
        "id;Name \r\n1,5;ant\r\n;\r\n\r\n2,5;\"ému🐦\"",
        "name\tnote\rant\ta, b\rému🐦\t5\" disk\r",
        "Birds, and others\n\n\"id\",\"name\"\n\"1,\n\"\"x\"\"\",ant\n2,ému🐦\n",
        "\"Birds\nid|name\n1|ant\n2|ému🐦\n",
        "Name,,\nid,name,\n1,ant\n2,ému🐦,\n3,,\n",
        "sep=;\nid;name\n1;ant\nid;name\n2;ému🐦\n",
        "id, name\n1, ant\n2, \"ému🐦\"\n",
        "\"i,d\", \"name\"\n\"1, 2\", ant \n2, \"ému🐦\"\n",
        "\"an\nid\",name\n1,ant\n2,ému🐦\n",
        "id,name\n1,ant,\n2,ému🐦,\n",
        "\uFEFF\"id\",name\n1,ant\n\uFEFF\"id\",name\n2,ému🐦\n",
        "name\nant\nému🐦\n"
      })
  void tablesAsPeopleSaveThemGiveTheSameKeys(String table) throws IOException {
    assertThat(keys(table, "--column=name")).containsExactly("ant", "ému🐦");
  }

  @Test
  void aColumnMayBeGivenByNumber() throws IOException {
    assertThat(keys("1,5;a\n2;b\n", "--column=2")).containsExactly("a", "b");
    assertThat(keys("a,1\nb,2\n", "--column=1")).containsExactly("a", "b");
    assertThat(keys("a@x.org\nb\n", "--column=1")).containsExactly("a@x.org", "b");
    assertThat(keys(",name\n0,a\n1,b\n", "--column=2 --header")).containsExactly("a", "b");
    assertThat(keys("\"x:a\ny:b\n", "--column=2 --delimiter=: --no-quotes"))
        .containsExactly("a", "b");
    assertThat(keys("\n \n", "--column=2")).isEmpty();
  }

  @Test
  void aDelimiterInDoubtStops() throws IOException {
    for (String table : List.of("AA11:12\r\nBB22:3\r\n", "aa11  a.txt\n", "Hashes\nAA11:12\n")) {
      assertThat(stop(table, "--column=1")).contains("--delimiter");
    }
    assertThat(keys("AA11:12\r\n", "--column=1 --delimiter=:")).containsExactly("AA11");
    assertThat(keys("aa11  a.txt\n", "--column=1 --delimiter=whitespace")).containsExactly("aa11");
    assertThat(stop("1,5;a\n2,5;b\n", "--column=2")).contains("--delimiter");
    assertThat(stop("a:b\n1:2\n", "--column=b")).contains("--delimiter");
    assertThat(stop("name\nDoe, J\n", "--column=name")).contains("--delimiter");
  }

  @Test
  void aHeaderInDoubtStops() throws IOException {
    String titled =
        "Sorted by,email,\n,,\nid,name,email\n1,Ann,a@example.com\n2,Ann,b@example.com\n";
    assertThat(stop(titled, "--column=email")).contains("fuller row", "--header-line");
    assertThat(keys(titled, "--column=email --header-line=3"))
        .containsExactly("a@example.com", "b@example.com");

    String joined = "id,email\n1,a@example.com\nemail,id\nc@example.com,2\n";
    assertThat(stop(joined, "--column=email")).contains("line 3", "second header");
    assertThat(stop(joined, "--column=2 --header")).contains("line 3", "second header");
    assertThat(stop("id,email\n1,a@x\nEmail,phone\nc@x,2\n", "--column=email")).contains("line 3");

    String value = "id,channel\n1,email\n2,sms\n";
    assertThat(stop(value, "--column=email")).contains("check the name", "--header-line 2");
    assertThat(stop(value, "--column=1 --header-line=9")).contains("ends before");
  }

  @Test
  void aTitleThatNamesTheColumnStopsWhateverTheOtherNames() {
    for (String other : List.of("Name (full)", "user.name", "2024")) {
      String table = "Sorted by,email,\nid," + other + ",email\n1,Ann,a@x\n2,Ann,b@x\n";
      assertThat(stop(table, "--column=email")).contains("fuller row", "--header-line");
    }
    assertThat(stop("id,email\n1,a@x\nemail,Order #\nc@x,2\n", "--column=email"))
        .contains("line 3");
  }

  @Test
  void recordsAreNotSkippedAsATitle() throws IOException {
    assertThat(stop("id,via,note\n1,sms,\n2,email,x\n3,sms,y\n", "--column=email"))
        .contains("check the name");
    for (String values : List.of("Doe, J\nRoe, K\n", "a\nb,c\n", "a\nb,c\nd\n")) {
      assertThat(stop(values + "e,f\ng\n", "--column=1")).contains("--delimiter");
      assertThat(stop("name\n" + values, "--column=1 --header")).contains("one column");
      assertThat(keys("name\n" + values, "--column=1 --header --delimiter=tab"))
          .isEqualTo(values.lines().toList());
    }
  }

  @Test
  void aRecordMayHoldTheNameOfItsColumn() throws IOException {
    assertThat(keys("email,channel\na@x,email\n", "--column=email")).containsExactly("a@x");
    assertThat(keys("word,count\nword,5\n", "--column=word")).containsExactly("word");
    String table = "name,kind\nant,name\n";
    assertThat(stop(table, "--column=name")).contains("--column 1 --header-line 1");
    assertThat(keys(table, "--column=1 --header-line=1")).containsExactly("ant");
  }

  @Test
  void digitsThatMayBeANameStop() throws IOException {
    String table = "school,01,02,03\nA,1,2,3\nB,1,2,4\n";
    assertThat(stop(table, "--column=03")).contains("--column name:03", "--column number:3");
    assertThat(keys(table, "--column=name:03")).containsExactly("3", "4");
    assertThat(keys(table, "--column=number:3 --header")).containsExactly("2", "2");
    assertThat(stop("school,1,2,3\nA,4,5,6\n", "--column=3")).contains("name:3");
    assertThat(stop("school,2024\nA,4\n", "--column=2024")).contains("name:2024");
    assertThat(stop("2,x\nA,4\n", "--column=2 --header")).contains("name:2");
    assertThat(keys("id,name:en\n1,a\n", "--column=name:en")).containsExactly("a");
  }

  @Test
  void aNameInAnotherEncodingStopsUntilThatIsNamed() throws IOException {
    byte[] table = raw("Nr;Stra\337e\n1;Weg\n");
    assertThat(stop(table, "--column=Straße")).contains("--encoding windows-1252");
    assertThat(keys(table, "--column=Straße --encoding=windows-1252")).containsExactly("Weg");
    assertThat(dedup(table, "--column=Nr").bytes()).isEqualTo(table);
    assertThat(stop(raw("a,b\n1,M\374ller\n"), "--column=b")).contains("line 2", "--encoding");
  }

  @Test
  void strayQuotesThatWouldSwallowRowsStop() throws IOException {
    String tsv = "id\tnote\n1\t\"untitled\n2\tdesk\n3\tscreen 27\"\n4\tlamp\n";
    assertThat(stop(tsv, "--column=id")).contains("line 2", "--no-quotes", "--quotes");
    assertThat(keys(tsv, "--column=id --no-quotes")).containsExactly("1", "2", "3", "4");
    assertThat(keys(tsv, "--column=id --quotes")).containsExactly("1", "4");
    String csv = "id,note\n1,\"untitled\n" + "2,desk\n".repeat(90_000) + "3,screen 27\"\n4,lamp\n";
    assertThat(stop(csv, "--column=id")).contains("line 2:", "look like rows");
    assertThat(keys("id,to\n1,\"Main St\nSalem, OR\"\n", "--column=id")).containsExactly("1");
  }

  @Test
  void badQuotesStopWithAdviceThatGivesTheRightKeys() throws IOException {
    String escaped = "1,\"say \\\"hi\\\"\",\"a@example.com\"\n";
    assertThat(stop(escaped, "--column=3")).contains("--escape '\\'").doesNotContain("--no-quotes");
    assertThat(keys(escaped, "--column=3 --escape=\\")).containsExactly("a@example.com");
    assertThat(keys(escaped, "--column=2 --escape=\\")).containsExactly("say \"hi\"");
    assertThat(keys("1,a\\,b\\\\\n2,\\N\n3,c\\d\n", "--column=2 --escape=\\"))
        .containsExactly("a,b\\", "c\\d");
    assertThat(stop("1,\"say \"hi\"\",\"a\"\n", "--column=3")).contains("must be doubled");
    assertThat(stop("a,b\n1,\"2\n3,4\n", "--column=b")).contains("line 2", "--no-quotes");
    assertThat(keys("\"seen\",\"hash\"\n\"2024-01-01\", \"aa11\"\n", "--column=hash"))
        .containsExactly("aa11");
  }

  @Test
  void aQuoteThatNeverClosesStopsAtTheLimit() {
    String table = "a,b\n1,\"2\n" + ("x".repeat(1022) + "\"\"\n").repeat(66 << 10);
    assertThat(dedup(table, "--column=a").err()).contains("line 2:", "64 MiB");
  }

  @Test
  void fieldsMayBeAsInAwk() throws IOException {
    String hosts =
        "# list\n\n127.0.0.1  localhost\n0.0.0.0 ads.example  # noisy\n0.0.0.0\tpix.example\n";
    assertThat(keys(hosts + " ::1 # none\n", "--comment=# --delimiter=whitespace --column=2"))
        .containsExactly("localhost", "ads.example", "pix.example");
    String squid =
        """
        1700000000.1    12 192.0.2.1 TCP_MISS/200 512 GET http://a.example/ - DIRECT/- text/html
        1700000001.2 30012 192.0.2.2 TCP_HIT/304 0 GET http://b.example/x,y - NONE/-
        """;
    assertThat(keys(squid, "--delimiter=whitespace --column=7"))
        .containsExactly("http://a.example/", "http://b.example/x,y");
    String apache =
        """
        192.0.2.1 - - [01/Jan/2024:00:00:00 +0000] "GET /a HTTP/1.1" 200 5 "-" "Agent/1 (X; Y)"
        192.0.2.2 - - [01/Jan/2024:00:00:01 +0000] "GET /b HTTP/1.1" 404 0 "-" "curl/8"
        """;
    assertThat(keys(apache, "--delimiter=whitespace --column=7")).containsExactly("/a", "/b");
    assertThat(keys("  PID CMD\n    7 sh\n", "--delimiter=whitespace --column=CMD"))
        .containsExactly("sh");
    assertThat(stop(apache, "--column=1")).contains("--delimiter whitespace");
    assertThat(stop(apache, "--delimiter=whitespace --column=70")).contains("no record has");
  }

  @Test
  void commentsAndRaggedRowsStopUntilTheyAreAllowed() throws IOException {
    String feed = "# feed\n\"seen\",\"ip\"\n\"2024-01-01\",\"192.0.2.1\"\n# 1 entry\n";
    assertThat(stop(feed, "--column=ip")).contains("line 4", "--comment '#'");
    assertThat(keys(feed, "--column=ip --comment=#")).containsExactly("192.0.2.1");
    assertThat(keys("# it's \"so, ip\n".repeat(99) + feed, "--column=ip --comment=#")).hasSize(1);
    assertThat(stop("# feed\n1,a\n", "--column=1")).contains("--comment '#'");
    String ragged = "id,name,note\n1,Ann\n2,Bo,late\n";
    assertThat(stop(ragged, "--column=id")).contains("line 2", "--ragged");
    assertThat(keys(ragged, "--column=id --ragged")).containsExactly("1", "2");
    assertThat(keys(ragged, "--column=note --ragged")).containsExactly("late");
  }

  @Test
  void aRowThatMayHaveShiftedIsNeverAKey() {
    assertThat(stop("a,b\n\"1\n\",2\n3\n", "--column=a")).contains("line 4", "1 field");
    assertThat(stop("a,b\nDoe, J,2\n", "--column=b")).contains("line 2", "3 fields");
    assertThat(stop("a,b,c\n1,2,3\nDoe, J,2,\n", "--column=b")).contains("line 3", "4 fields");
    assertThat(stop("a,b,c\nDoe, J,2,\n1,2,3\n", "--column=b")).contains("first record has 4");
    assertThat(stop("a,b\n1,2\n", "--column=c")).contains("'c'", "a, b");
    assertThat(stop("a,a\n1,2\n", "--column=a")).contains("both named");
    assertThat(stop("Title\na,b\n", "--column=1")).contains("--header");
    assertThat(stop("a,b\n", "--column=3")).contains("no column 3");
    assertThat(stop("a,b\n", "--column=0")).contains("the first is 1");
  }

  @Test
  void aNullHasNoKey() throws IOException {
    String table = "id,email\n1,\\N\n2,\\N\n3,NULL\n4,null\n";
    assertThat(dedup(table, "--column=email").out()).isEqualTo(table);
    assertThat(keys(table, "--column=email")).containsExactly("NULL", "null");
    assertThat(keys(table, "--column=email --null=NULL --null=n/a")).containsExactly("null");
  }

  @Test
  void severalColumnsMakeTheKeyThatTheLibraryMakes() throws IOException {
    String table = "a,b,c\nxy,1,z\nx,2,yz\n P ,3,\" \37Q\"\n,4,z\n,5,\n";
    assertThat(dedup(table + "xy,6,z\n", "--column=a --column=3").out()).isEqualTo(table);
    build(raw(table), "--column=a --column=c --trim -i");
    CuckooFilter filter = CuckooFilter.load(dir.resolve("f"));
    KeyEncoder<List<String>> pair = KeyEncoder.fields(row -> row.get(0), row -> row.get(1));
    assertThat(filter.size()).isEqualTo(4);
    assertThat(
            List.of(List.of("xy", "z"), List.of("x", "yz"), List.of("p", "\37q"), List.of("", "z")))
        .allMatch(row -> filter.mightContain(pair.encode(row)));
    assertThat(
            piping("xy ; Z\nxyz;\n", "check", dir.resolve("f"), "--column=1", "--column=2").out())
        .isEqualTo("xy ; Z\n");
  }

  @Test
  void wholeRecordsArePrintedUnderOneHeader() throws IOException {
    Path first =
        Files.writeString(dir.resolve("a"), "Title\nid,t\n1,\"x\r\ny\"\r\n,p\n1,z\nid,t\n,p");
    Path second = Files.writeString(dir.resolve("b"), "id,t\r\n1,w\r\n2,w\r\n");
    Run run = brood("dedup", "--column=id", first, second);
    assertThat(run.out()).isEqualTo("id,t\n1,\"x\r\ny\"\r\n,p\n,p\n2,w\r\n");
    assertThat(run.err()).contains("2 records with an empty key");
  }

  @Test
  void optionsThatConflictAreRefused() {
    assertThat(stop("", "--ragged")).contains("need --column");
    assertThat(stop("", "--null=x")).contains("--null needs");
    assertThat(stop("", "--column=1 --field=a")).contains("not both");
    assertThat(stop("", "--column=1 --delimiter=; --comment=;")).contains("must differ");
    assertThat(stop("", "--column=1 --delimiter=::")).contains("one ASCII character");
  }

  /** The pace decides where batches end, which is often inside a quoted field. */
  @ParameterizedTest
  @ValueSource(ints = {7, 100, 5000, Integer.MAX_VALUE})
  void randomTablesMatchTheirModel(int pace) throws IOException {
    Random random = new Random(pace);
    String[] pieces = {"a", "é", "1", " ", ",", "\"", "\n", "\r\n", "\r", "#", "\\", "bcdefghi"};
    StringBuilder table = new StringBuilder("x,key,y\n");
    List<String> keys = new ArrayList<>();
    for (int row = 0; row < Math.min(30_000, 100L * pace); row++) {
      List<String> cells = new ArrayList<>();
      for (int column = 0; column < 3; column++) {
        StringBuilder value = new StringBuilder();
        random.ints(random.nextInt(5), 0, pieces.length).forEach(i -> value.append(pieces[i]));
        String text = value.toString();
        boolean quoted = random.nextInt(4) == 0 || !text.matches("[^\",\r\n]*");
        cells.add(quoted ? '"' + text.replace("\"", "\"\"") + '"' : text);
        if (column == 1 && !text.isBlank()) {
          keys.add(text.replace("\r\n", "\n"));
        }
      }
      table.append(String.join(",", cells)).append(random.nextBoolean() ? "\n" : "\r\n");
    }
    byte[] bytes = table.toString().getBytes(StandardCharsets.UTF_8);
    assertThat(read(bytes, pace, Blanks.SKIP, "--column=key --quotes").keys()).isEqualTo(keys);
    assertThat(read(bytes, pace, Blanks.KEEP, "--column=key --quotes").printed())
        .isEqualTo(table.toString());
  }
}
