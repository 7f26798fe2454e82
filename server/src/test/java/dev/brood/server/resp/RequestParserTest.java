package dev.brood.server.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.server.fuzz.RequestFuzzer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestParserTest {
  @Test
  void readsArraysAndInlineCommandsHoweverTheyAreSplit() {
    String input =
        "*2\r\n$1\r\na\r\n$4\r\n\r\n$*\r\n*0\r\n*-1\r\n\r\n  b\tc \n*1\r\n$0\r\n\r\n*1\r\n$2\r\nd";
    for (int piece = 1; piece <= input.length(); piece++) {
      assertThat(parse(input, piece)).containsExactly("[a, \r\n$*]", "[b, c]", "[]");
    }
  }

  @Test
  void undoesQuotesAndEscapes() {
    assertThat(parse("x \"a b\\x41\\n\\\"\" 'it\\'s \\n' \"\" k\"l m\"\r\n", 5))
        .containsExactly("[x, a bA\n\", it's \\n, , kl m]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*x\r\n",
        "*\r\n",
        "*99999999999\r\n",
        "*2000000000\r\n",
        "*1\r\n:1\r\n",
        "*1\r\n$-1\r\n",
        "*1\r\n$1\r\nab\r\n",
        "*1\n$1\na\n",
        "a \"b\n",
        "a \"b\\\n",
        "a \"\\x4\n",
        "a 'b'c\n"
      })
  void refusesMalformedInput(String input) {
    assertThat(parse(input, 3)).singleElement().asString().startsWith("ERR Protocol error: ");
  }

  @Test
  void refusesALineThatNeverEnds() {
    assertThat(parse("a".repeat(70_000), 1000))
        .singleElement()
        .asString()
        .contains("over the limit");
  }

  private static List<String> parse(String input, int piece) {
    return RequestFuzzer.parse(input.getBytes(ISO_8859_1), piece);
  }
}
