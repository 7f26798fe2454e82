package dev.brood.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.brood.KeyRules;
import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.cli.input.records.Blanks;
import dev.brood.cli.input.records.KeyFormat;
import dev.brood.cli.input.records.RecordPrinter;
import dev.brood.cli.shell.InputFiles;
import dev.brood.cli.shell.Progress;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A target of {@code cli/fuzz}. Any text must be read or refused with an {@link IOException}, and
 * the result must not depend on how the bytes arrive.
 */
public final class InputFuzzer {
  private static final Map<String, List<String>> OPTIONS =
      Map.of(
          "lines",
          List.of(
              "", "--comment=#", "--encoding=bytes", "--encoding=Shift_JIS", "--bad-lines=keep"),
          "json",
          List.of(
              "--field=a",
              "--field=a.b[0] --field=/c --comment=#",
              "--field=a --bad-lines=skip",
              "--field=/0 --field=/1 --bad-lines=keep"),
          "table",
          List.of(
              "--column=a",
              "--column=a --bad-lines=keep",
              "--rows --header",
              "--rows --bad-lines=skip",
              "--column=1 --header",
              "--column=2",
              "--column=1 --column=b --ragged --quotes",
              "--column=2 --header --escape=\\ --comment=#",
              "--column=a --header-line=2 --no-quotes",
              "--column=2 --delimiter=whitespace --comment=# --escape=\\"));

  private static final Batch BATCH = new Batch();
  private static List<String> options = List.of();
  private static List<FormatOptions> formats = List.of();

  private InputFuzzer() {}

  /** Takes the kind of input. */
  public static void fuzzerInitialize(String[] arguments) {
    options = OPTIONS.get(arguments[0]);
    formats = options.stream().map(ReaderFixture::parse).toList();
  }

  /** The first byte picks the options. */
  public static void fuzzerTestOneInput(byte[] data) {
    if (data.length == 0) {
      return;
    }
    int choice = (data[0] & 0x7F) % formats.size();
    Blanks blanks = data[0] < 0 ? Blanks.KEEP : Blanks.SKIP;
    byte[] input = Arrays.copyOfRange(data, 1, data.length);
    List<String> whole = read(input, Integer.MAX_VALUE, formats.get(choice), blanks);
    List<String> slowly = read(input, 3, formats.get(choice), blanks);
    if (!whole.equals(slowly)) {
      throw new AssertionError(options.get(choice) + ": " + whole + " became " + slowly);
    }
  }

  /**
   * The keys and then what is printed; nothing if it is refused. Threads would take all the time.
   */
  private static List<String> read(byte[] input, int pace, FormatOptions format, Blanks blanks) {
    WholeFile file = new WholeFile(InputFiles.STANDARD_INPUT, ReaderFixture.pipe(input, pace));
    KeyFormat keys = format.keyFormat(blanks, KeyRules.EXACT);
    Sources sources = new Sources(List.of(), List.of(file), format, keys, Progress.hidden(), null);
    List<String> found = new ArrayList<>();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    RecordPrinter printer = new RecordPrinter(out);
    try {
      BATCH.clear();
      for (BatchStep parser; (parser = sources.read(BATCH)) != null; BATCH.clear()) {
        parser.accept(BATCH);
        for (int i = 0; i < BATCH.size(); i++) {
          found.add(
              new String(BATCH.keyBytes(), BATCH.keyStart(i), BATCH.keyLength(i), ISO_8859_1));
          BATCH.selected()[i] = true;
        }
        printer.accept(BATCH);
      }
    } catch (IOException refused) {
      return List.of();
    }
    found.add(out.toString(ISO_8859_1));
    return found;
  }
}
