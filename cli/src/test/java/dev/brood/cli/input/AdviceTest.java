package dev.brood.cli.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Follows each piece of advice that the reader gives, and checks the keys that it leads to. */
class AdviceTest extends ReaderFixture {
  private static final String URLS = "url\nhttp://a.example/p;s=1\nhttp://a.example/p;s=2\n";
  private static final String COMMENTED = "#id,host\n1,a.example\n2,b.example\n# end\n";
  private static final String ZEEK =
      """
      #separator \\x09
      #set_separator\t,
      #path\tconn
      #fields\tts\tuid\thost
      #types\ttime\tstring\taddr
      1.0\tC1\th
      2.0\tC2\th
      #close\t2027
      """;

  /** The input, the options, each piece of advice in turn after a >, and the keys. */
  static Stream<Arguments> cases() {
    return Stream.of(
        arguments(
            URLS,
            "--column=1 --header > --header-line 1 --delimiter tab",
            "http://a.example/p;s=1|http://a.example/p;s=2"),
        arguments("Title\nx;y\na;b\nc;d\n", "--column=1 --header > --header-line 2", "a|c"),
        arguments(
            "tags\na\tb\nc\td\n",
            "--column=1 --header > --header-line 1 --delimiter ,",
            "a\tb|c\td"),
        arguments(
            "Product,,\nlamp,A1,3\ndesk,B2,4\n", "--column=2 --header > --header-line 1", "A1|B2"),
        arguments("Report,,\n\nid,code,n\n1,A1,3\n", "--column=2 --header > --header-line 3", "A1"),
        arguments(
            COMMENTED, "--column=2 --comment=# --header > --header-line 1", "a.example|b.example"),
        arguments(
            COMMENTED, "--column=host > --comment '#' > --header-line 1", "a.example|b.example"),
        arguments("#host\na\nb\n", "--column=1 --comment=# --header > --header-line 1", "a|b"),
        arguments(
            "# by me, 2027\nid,host\n1,a\n",
            "--column=2 --comment=# --header > --header-line 2",
            "a"),
        arguments(ZEEK, "--column=uid > --comment '#' > --header-line 4", "C1|C2"),
        arguments("title\n".repeat(60) + "id,name\n1,a\n", "--column=name > --header-line=61", "a"),
        arguments("Report,2027\nid,name\n1,a\n", "--column=name > --header-line 2", "a"),
        arguments(
            "Sorted by,email,\nid,name,email\n1,Ann,a@x\n",
            "--column=email > --header-line=2",
            "a@x"),
        arguments("Title\na,b\n1,2\n", "--column=1 > --header-line=2", "1"),
        arguments("name\nDoe, J\n", "--column=name > --delimiter=tab", "Doe, J"),
        arguments("a:b\n1:2\n", "--column=b > --delimiter=:", "2"),
        arguments("\"id,name\n1,a\n", "--column=name > --no-quotes", "a"),
        arguments("AA11:12\n", "--column=1 > --delimiter :", "AA11"),
        arguments("aa11  a.txt\n", "--column=1 > --delimiter whitespace", "aa11"),
        arguments("Job title\nChair\n", "--column=1 --header > --delimiter tab", "Chair"),
        arguments("1,5;a\n2,5;b\n", "--column=2 > --delimiter=;", "a|b"),
        arguments("a b\n1  2\n", "--column=b --delimiter=: > --delimiter=whitespace", "2"),
        arguments("a,a\n1,2\n", "--column=a > --column=2 --header-line 1", "2"),
        arguments("x,2027\nA,4\n", "--column=2027 > --column name:2027", "4"),
        arguments("2,x\nA,4\n", "--column=2 --header > --column number:2", "4"),
        arguments("name,kind\nant,name\n", "--column=name > --column 1 --header-line 1", "ant"),
        arguments("Title\nx|y\na|1\nb|2\n", "--column=1 --header > --header-line 2", "a|b"),
        arguments(
            "tags\nred,blue\nred,1\nred,2\n",
            "--column=1 --header > --header-line 1 --delimiter tab",
            "red,blue|red,1|red,2"),
        arguments("May, 2027\nid,code,n\n1,a,3\n", "--column=2 --header > --header-line=2", "a"),
        arguments("May, 2027\nid;code\n1;a\n", "--column=2 --header > --header-line=2", "a"),
        arguments("Sorted by,n\nid,x,n\n1,2,a\n", "--column=n > --header-line=2", "a"),
        arguments("id,name,note\n1,Ann\n2,Bo,late\n", "--column=name > --ragged", "Ann|Bo"),
        arguments("id,name\n1,Ann\n2,Doe, J\n3,Bo\n", "--column=name > --bad-lines skip", "Ann|Bo"),
        arguments("1,\"a\\\"b\"\n", "--column=2 > --escape '\\'", "a\"b"),
        arguments("id,n\n1,\"a\n2,b\n", "--column=n > --no-quotes", "\"a|b"),
        arguments("id,n\n1,\"a\n2,b\n3,c\"\n", "--column=id > --no-quotes", "1|2|3"),
        arguments("id,n\n1,\"a\n2,b\n3,c\"\n", "--column=id > --quotes", "1"),
        arguments("id\tn\n1\t\"a\n2\tb\"\n", "--column=id > --no-quotes", "1|2"),
        arguments("ERROR\n{\"id\":1}\n", "--field=id > --bad-lines skip", "1"),
        arguments("{\"id\":1\n{\"id\":2}\n", "--field=id > --bad-lines skip", "2"),
        arguments("{\"a.b\":1,\"a\":{\"b\":2}}", "--field=a.b > --field=/a/b", "2"),
        arguments("a\rb\n", "--comment=# > --encoding bytes", "a\rb"),
        arguments("a\0\n\0", "--comment=# > --encoding UTF-16LE", "a"));
  }

  /** Advice with a space is found in the message as it stands. With an =, the user fills it in. */
  @ParameterizedTest
  @MethodSource("cases")
  void adviceLeadsToTheRightKeys(String input, String steps, String expected) throws IOException {
    List<String> calls = List.of(steps.split(" > "));
    String options = calls.get(0);
    for (String advice : calls.subList(1, calls.size())) {
      String shown = advice.replaceAll("--(column|field)=\\S+ ?|=\\S+", "");
      assertThat(stop(input, options)).contains(shown);
      String typed = advice.replace("'", "").replaceAll(" (?!--)", "=");
      for (String option : typed.split(" ", -1)) {
        options = options.replaceAll(option.split("=", -1)[0] + "=\\S+", "") + " " + option;
      }
    }
    assertThat(String.join("|", keys(input, options))).isEqualTo(expected);
  }

  @Test
  void raggedIsOfferedWithTheKeyThatItWouldGive() {
    assertThat(stop("id,name,note\n1,Ann\n", "--column=name"))
        .contains("if its key is 'Ann', give --ragged");
    assertThat(stop("a,b\nrow1,x,y\n", "--column=a")).contains("if its key is 'row1'");
  }

  @Test
  void aRecordThatLooksLikeASecondHeaderCanBeRead() throws IOException {
    String table = "from,to\nto,from\n";
    assertThat(stop(table, "--column=to")).contains("--column N and no --header");
    assertThat(keys(table, "--column=2")).containsExactly("to", "from");
  }

  @Test
  void filesThatAreChangedAsAdvisedGiveTheRightKeys() throws IOException {
    String one = "id,email\n1,a\n";
    String other = "email,id\nb,2\n";
    assertThat(stop(one + other, "--column=email")).contains("give each table a file");
    Path second = Files.writeString(dir.resolve("second"), other + "a,3\n");
    assertThat(dedup(one, "--column=email - " + second).out()).isEqualTo(one + other);

    assertThat(stop("a\rb\r", "")).contains("tr '\\r' '\\n'");
    assertThat(keys("a\rb\r".replace('\r', '\n'), "")).containsExactly("a", "b");
  }

  @Test
  void theAdvisedEncodingsGiveTheKeysOfUtf8() throws IOException {
    assertThat(stop(raw("M\374ller\n"), "")).contains("--encoding windows-1252");
    assertThat(keys(raw("M\374ller\n"), "--encoding=windows-1252")).containsExactly("Müller");
    assertThat(stop("", "--encoding=japanese")).contains("windows-31j").doesNotContain("Shift");
    assertThat(keys(raw("\201\140\n"), "--encoding=windows-31j")).containsExactly("～");
  }
}
