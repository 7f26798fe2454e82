package dev.brood.cli.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.cli.input.records.Blanks;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Jazzer's target for {@code cli/fuzz}. Any input must be read or refused with an {@link
 * IOException}, and the result must not depend on how the bytes arrive.
 */
public final class InputFuzzer {
  private static final List<String> OPTIONS =
      List.of(
          "",
          "--comment=#",
          "--encoding=bytes",
          "--encoding=Shift_JIS",
          "--field=a",
          "--field=a.b[0] --field=/c --comment=#",
          "--column=a",
          "--column=a --bad-lines=keep",
          "--field=a --bad-lines=skip",
          "--rows --header",
          "--column=1 --header",
          "--column=2",
          "--column=1 --column=b --ragged --quotes",
          "--column=2 --header --escape=\\ --comment=#",
          "--column=a --header-line=2 --no-quotes",
          "--column=2 --delimiter=whitespace --comment=# --escape=\\");

  private InputFuzzer() {}

  /** The first byte picks the options. */
  public static void fuzzerTestOneInput(byte[] data) {
    if (data.length > 0) {
      String options = OPTIONS.get((data[0] & 0x7F) % OPTIONS.size());
      Blanks blanks = data[0] < 0 ? Blanks.KEEP : Blanks.SKIP;
      byte[] input = Arrays.copyOfRange(data, 1, data.length);
      assertThat(read(input, 3, blanks, options))
          .as(options)
          .isEqualTo(read(input, Integer.MAX_VALUE, blanks, options));
    }
  }

  private static ReaderFixture.@Nullable KeysAndOutput read(
      byte[] input, int pace, Blanks blanks, String options) {
    try {
      return ReaderFixture.read(input, pace, blanks, options);
    } catch (IOException refused) {
      return null;
    }
  }
}
