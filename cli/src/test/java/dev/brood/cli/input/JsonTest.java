package dev.brood.cli.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.cli.Run;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest extends ReaderFixture {
  @ParameterizedTest
  @ValueSource(strings = {"u.n[1]", ".u.n.1", "$.u.n[1]", "/u/n/1"})
  void aFieldIsFoundByItsPath(String path) throws IOException {
    String lines =
        """
        {"n":["no"],"u":{"x":{"n":[1,2]},"n":[{},"ant"]},"z":[]}

        // a comment
         {"u":{"n":[0,null]}}\t
        \uFEFF{"u":{"n":[0,1]},\r"u":{"n":[0,"\\u00e9mu🐦"]}}\r
        {"u":{"n":[0,1.0]}}""";
    assertThat(keys(lines, "--comment=/ --field=" + path)).containsExactly("ant", "ému🐦", "1.0");
  }

  @Test
  void aRecordWithoutTheFieldHasNoKeyButAFieldThatNoneHasStops() throws IOException {
    String lines = "{\"user\":{\"id\":1}}\n{\"user\":null}\n{\"type\":\"metadata\"}\n";
    assertThat(keys(lines, "--field=user.id")).containsExactly("1");
    Run run = dedup(lines + lines, "--field=user.id");
    assertThat(run.out()).isEqualTo(lines + lines.substring(lines.indexOf('\n') + 1));
    assertThat(run.err()).contains("4 records");
    assertThat(stop(lines, "--field=user.name")).contains("no record has a field 'user.name'");
    assertThat(stop(lines, "--field=type --field=typo")).contains("'typo'");
    assertThat(keys("\n", "--field=id")).isEmpty();
  }

  @Test
  void otherFieldsMayHoldWhatRealWritersWrite() throws IOException {
    String deep = "[".repeat(5000) + "]".repeat(5000);
    for (String value : new String[] {"NaN", "-Infinity", "9".repeat(2000), deep}) {
      assertThat(keys("{\"id\":1,\"score\":" + value + "}", "--field=id")).containsExactly("1");
    }
    assertThat(stop("{\"a\":" + "[".repeat(200_000), "--field=id")).contains("nested deeper");
  }

  @Test
  void valuesThatStandForNothingAreNoKeys() throws IOException {
    String lines = "{\"a\":NaN}\n{\"a\":\" \"}\n{\"a\":\"-\"}\n{\"a\":\"null\"}\n{\"a\":\"NaN\"}\n";
    assertThat(keys(lines, "--field=a --null=-")).containsExactly("null", "NaN");
  }

  @Test
  void aNameMayHoldDots() throws IOException {
    String lines =
        "{\"id.orig_h\":\"a\"}\n{\"id\":{\"orig_h\":\"b\"}}\n{\"id.orig_h\":\"c\",\"id\":1}";
    assertThat(keys(lines, "--field=id.orig_h")).containsExactly("a", "b", "c");
    String both = "{\"a.b\":1,\"a\":{\"b\":2}}";
    assertThat(stop(both, "--field=a.b")).contains("two fields match", "/a/b");
    assertThat(keys(both, "--field=/a/b")).containsExactly("2");
    assertThat(keys(both, "--field=/a.b")).containsExactly("1");
  }

  @Test
  void severalFieldsMakeOneKey() {
    String lines =
        "{\"a\":\"xy\",\"b\":\"z\"}\n{\"a\":\"x\",\"b\":\"yz\"}\n{\"a\":\"x\"}\n{\"b\":\"x\"}\n";
    assertThat(dedup(lines + "{\"b\":null,\"a\":\"x\"}\n" + lines, "--field=a --field=b").out())
        .isEqualTo(lines);
  }

  @Test
  void textsCutInsideDifferentEmojiStayDistinct() throws IOException {
    String lines = "{\"t\":\"a\\ud83d\"}\n{\"t\":\"a\\ud83c\"}\n{\"t\":\"a?\"}\n";
    assertThat(dedup(lines + lines, "--field=t").out()).isEqualTo(lines);
    assertThat(keys(lines, "--field=t")).hasSize(3).doesNotHaveDuplicates();
  }

  @Test
  void anArrayOrObjectIsAKeyWhateverItsSpacing() throws IOException {
    String lines =
        "{\"a\": [ 1.0 , {\"k\" : \"\\u0078 \\\"\", \"l\":[ ]}, null ] ,\"b\":1}\n{\"a\":{ }}";
    assertThat(keys(lines, "--field=a"))
        .containsExactly("[1.0,{\"k\":\"x \\\"\",\"l\":[]},null]", "{}");
    String distinct =
        "{\"a\":[\"x\",\"y\"]}\n{\"a\":[\"x\\\",\\\"y\"]}\n{\"a\":[1]}\n{\"a\":[\"1\"]}\n";
    assertThat(dedup(distinct + distinct.replace("[", " [ "), "--field=a").out())
        .isEqualTo(distinct);
  }

  @Test
  void anObjectIsOneKeyWhateverTheOrderOfItsMembers() throws IOException {
    String sorted = "{'a':[{},{'x':1,'y':[2,1]},3],'b':{'c':null,'d':{}},'e':2}".replace('\'', '"');
    String other =
        "{'e':1,'b':{'d':{},'c':null},'\\u0061':[{},{'y':[2,1],'x':1},3],'e':2}".replace('\'', '"');
    assertThat(keys("[" + other + "]\n[" + sorted + "]\n", "--field=/0"))
        .containsExactly(sorted, sorted);

    int depth = 99_000;
    String deep = "[" + "{\"z\":0,\"a\":".repeat(depth) + 1 + "}".repeat(depth) + "]";
    assertThat(keys(deep, "--field=/0"))
        .containsExactly("{\"a\":".repeat(depth) + 1 + ",\"z\":0}".repeat(depth));
  }

  @Test
  void aBadLineIsNamedForWhatItIsAndCanBePassed() throws IOException {
    assertThat(stop("ERROR\n{\"id\":1}\n", "--field=id")).contains("line 1: not JSON", "'ERROR'");
    String bad = "ERROR\n{\"id\":\n[\n\0\0\n{\"id\":9} x\n";
    String lines = "{\"id\":1}\n" + bad + "{\"id\":2}\n";
    assertThat(keys(lines.repeat(9000), "--field=id --bad-lines=skip"))
        .hasSize(18_000)
        .containsOnly("1", "2");
    Run kept = dedup(lines + lines, "--field=id --bad-lines=keep");
    assertThat(kept.out()).isEqualTo(lines + bad);
    assertThat(kept.err()).contains("also printed 10 bad lines");
  }

  @Test
  void aDoubtfulLineIsNeverAKey() {
    String many = "{\"id\":12345678901234567890}\n".repeat(50_000);
    assertThat(stop(many + "{\"id\":]}", "--field=id")).contains("line 50001", "not JSON");
    assertThat(stop("{\"id\":1}{\"id\":2}", "--field=id")).contains("more than one");
    for (String text : new String[] {"{\n\"id\":1}", "{\"id\":1\n{\"id\":2}", "{\"id\":\"a"}) {
      assertThat(stop(text, "--field=id")).contains("line 1", "does not end on this line");
    }
    assertThat(stop("[{\"id\":1}]", "--field=id")).contains("an array", "jq");
    assertThat(stop("17\n", "--field=id")).contains("not a JSON object");
    assertThat(stop("{\"id\":+1}", "--field=id")).contains("not JSON").doesNotContain("Feature");
    assertThat(stop(raw("{\"id\":\"M\374ller\"}"), "--field=id")).contains("--encoding");
  }
}
