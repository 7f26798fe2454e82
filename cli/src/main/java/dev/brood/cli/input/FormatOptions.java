package dev.brood.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.brood.KeyRules;
import dev.brood.cli.input.lines.LineSource;
import dev.brood.cli.input.records.BadLines;
import dev.brood.cli.input.records.Blanks;
import dev.brood.cli.input.records.ContentSource;
import dev.brood.cli.input.records.KeyFormat;
import dev.brood.cli.input.records.RecordCounts;
import dev.brood.cli.input.records.RecordSource;
import dev.brood.cli.input.table.Column;
import dev.brood.cli.input.table.Dialect;
import dev.brood.cli.input.table.TableHeaders;
import dev.brood.cli.input.table.TableOptions;
import dev.brood.cli.input.table.TableSource;
import dev.brood.cli.input.text.Encoding;
import dev.brood.cli.input.text.LineReader;
import dev.brood.cli.shell.Arguments;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how the input is written, and where in a record its key is. */
public final class FormatOptions {
  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The input's encoding, if not UTF-8; or 'bytes' to take any bytes as they are.")
  private String encoding = "UTF-8";

  @Option(names = "--comment", paramLabel = "CHAR", description = "Skip comments that start so.")
  private @Nullable String comment;

  @Option(
      names = "--column",
      paramLabel = "NAME|N",
      description = "Take the key from this column of a table. The first is 1. May be repeated.")
  private List<String> columns = new ArrayList<>();

  @Option(names = "--header", description = "With --column N: the first row is a header.")
  private boolean header;

  @Option(names = "--header-line", paramLabel = "N", description = "The header is on this line.")
  private @Nullable Integer headerLine;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description =
          "What separates fields: a character, 'tab' or 'whitespace'. Found if , ; | or tab.")
  private @Nullable String delimiter;

  @Option(
      names = "--quotes",
      negatable = true,
      description = "Whether \" encloses fields, or is an ordinary character.")
  private @Nullable Boolean quotes;

  @Option(
      names = "--escape",
      paramLabel = "CHAR",
      description = "What protects a quote or delimiter within a field, such as \\.")
  private @Nullable String escape;

  @Option(names = "--ragged", description = "Allow rows with more or fewer fields than the first.")
  private boolean ragged;

  @Option(
      names = "--field",
      paramLabel = "PATH",
      description = "Take the key from this field of JSON Lines, such as user.id. May be repeated.")
  private List<String> fields = new ArrayList<>();

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "A column or field with this text has no value. May be repeated.")
  private List<String> nulls = new ArrayList<>();

  @Option(
      names = "--bad-lines",
      paramLabel = "ACTION",
      description =
          "At a record that cannot be parsed: stop (the default), skip it, or keep it as one without a key.")
  private BadLines badLines = BadLines.STOP;

  private final TableHeaders headers = new TableHeaders();
  private boolean rows;
  private boolean matchesOtherSources;

  /** The same options for a list of one key a line. */
  public FormatOptions forPlainLines() {
    FormatOptions plain = new FormatOptions();
    plain.encoding = encoding;
    plain.comment = comment;
    plain.matchOtherSources();
    return plain;
  }

  /** The number of columns or fields in a key: 0 for a whole line or row. */
  public int parts() {
    return columns.size() + fields.size();
  }

  public TableHeaders headers() {
    return headers;
  }

  /** Makes whole rows of a table the keys. */
  public void compareRows() {
    rows = true;
  }

  /**
   * Holds even plain lines to their encoding, as they must match keys that were saved elsewhere.
   */
  public void matchOtherSources() {
    matchesOtherSources = true;
  }

  /** Whether a line ends with the byte 0A, which no other character has. */
  public boolean endsLinesWithOneByte() {
    Charset charset = Encoding.named(encoding).charset();
    return charset.canEncode() && Arrays.equals("\n".getBytes(charset), new byte[] {'\n'});
  }

  private List<String> partNames() {
    return columns.isEmpty() ? fields : columns;
  }

  private boolean isTable() {
    return rows || !columns.isEmpty();
  }

  void validate() {
    Encoding.named(encoding);
    character("--comment", comment);
    require(nulls.isEmpty() || parts() > 0, "--null needs --column or --field");
    if (isTable()) {
      require(!rows || parts() == 0, "--rows takes no --column or --field");
      require(fields.isEmpty(), "give --column or --field, not both");
      require(columns.stream().noneMatch(String::isBlank), "--column takes a name or a number");
      table();
    } else {
      require(
          !header
              && !ragged
              && headerLine == null
              && delimiter == null
              && quotes == null
              && escape == null,
          "--header, --header-line, --delimiter, --quotes, --escape and --ragged need --column");
    }
  }

  /** The bytes of a key that was given as an option. */
  byte[] key(String argument) {
    byte[] bytes = Arguments.bytes(argument);
    Encoding given = Encoding.named(encoding);
    if (given.anyBytes() || Arrays.equals(bytes, argument.getBytes(UTF_8))) {
      return bytes;
    }
    String decoded = new String(bytes, given.charset());
    require(!decoded.contains("\uFFFD"), "--key: not valid " + encoding + "; " + Encoding.ADVICE);
    return decoded.getBytes(UTF_8);
  }

  KeyFormat keyFormat(Blanks blanks, KeyRules rules) {
    List<byte[]> spellings = new ArrayList<>();
    for (String spelling : nulls) {
      spellings.add(Arguments.bytes(spelling));
    }
    if (!columns.isEmpty()) {
      spellings.add(new byte[] {'\\', 'N'});
    }
    // Lines that are only compared with each other, byte for byte, may be in any encoding.
    boolean comparesLines = blanks == Blanks.KEEP && parts() == 0 && !rows && rules.isExact();
    boolean mustBeText =
        !Encoding.named(encoding).anyBytes() && (matchesOtherSources || !comparesLines);
    return new KeyFormat(partNames(), spellings, rules, blanks, badLines, mustBeText);
  }

  RecordCounts newTotals() {
    return new RecordCounts(partNames(), badLines);
  }

  RecordSource open(ContentSource source, InputStream content, KeyFormat keys) throws IOException {
    LineReader reader =
        new LineReader(content, Encoding.named(encoding), isTable(), badLines != BadLines.STOP);
    return isTable()
        ? new TableSource(source, reader, keys, table())
        : new LineSource(reader, keys, comment == null ? -1 : character("--comment", comment));
  }

  private TableOptions table() {
    boolean whitespace = "whitespace".equals(delimiter);
    boolean trustQuotes = quotes != null && quotes;
    require(!whitespace || !trustQuotes, "--delimiter whitespace takes no --quotes");
    require(headerLine == null || headerLine > 0, "--header-line takes a number from 1");
    Dialect dialect =
        new Dialect(
            whitespace ? ' ' : character("--delimiter", delimiter),
            whitespace,
            whitespace || (quotes != null && !quotes) ? Dialect.NONE : '"',
            // Doubling a quote always escapes it.
            "\"".equals(escape) ? Dialect.NONE : character("--escape", escape),
            character("--comment", comment));
    String used =
        ("" + dialect.delimiter() + dialect.escape() + dialect.comment())
            .replace("" + Dialect.NONE, "");
    require(
        used.chars().distinct().count() == used.length(),
        "--delimiter, --escape and --comment must differ");
    List<Column> keys = columns.stream().map(Column::of).toList();
    return new TableOptions(
        keys,
        dialect,
        header || headerLine != null || keys.stream().anyMatch(Column::isName),
        headerLine == null ? 0 : headerLine,
        ragged || whitespace,
        trustQuotes,
        headers);
  }

  private static char character(String option, @Nullable String text) {
    if (text == null) {
      return Dialect.NONE;
    } else if (text.equals("tab") || text.equals("\\t")) {
      return '\t';
    }
    require(
        text.matches("[\\p{ASCII}&&[^\"\r\n]]"),
        option + " takes one ASCII character other than a quote, not '" + text + "'");
    return text.charAt(0);
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }
}
