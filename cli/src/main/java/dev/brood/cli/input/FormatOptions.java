package dev.brood.cli.input;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where in a record its key is. */
public final class FormatOptions {
  @Option(
      names = "--column",
      paramLabel = "NAME|N",
      description = "Take the key from this column of CSV or TSV. The first is 1.")
  private @Nullable String column;

  @Option(
      names = "--header",
      description = "With --column N: the first row is a header, not a record.")
  private boolean header;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "With --column: what separates fields. Found if it is , ; | or tab.")
  private @Nullable String delimiter;

  @Option(names = "--no-quotes", description = "With --column: \" is an ordinary character.")
  private boolean noQuotes;

  @Option(
      names = "--field",
      paramLabel = "PATH",
      description = "Take the key from this field of JSON Lines, such as user.id.")
  private @Nullable String field;

  Sources.Format format(Blanks blanks) {
    if (column == null) {
      if (header || noQuotes || delimiter != null) {
        throw new IllegalArgumentException("--header, --delimiter and --no-quotes need --column");
      }
      JsonField json = field == null ? null : new JsonField(field, blanks == Blanks.KEEP);
      return file -> new LineSource(Decoding.text(file, blanks), blanks, json);
    }
    if (field != null) {
      throw new IllegalArgumentException("give --column or --field, not both");
    }
    if (column.isBlank() || column.matches("0+")) {
      throw new IllegalArgumentException("--column takes a name, or a number from 1");
    }
    Column chosen = new Column(column, header, delimiter(), !noQuotes);
    return file -> TableSource.open(Decoding.text(file, blanks), chosen, blanks);
  }

  private @Nullable Character delimiter() {
    if (delimiter == null) {
      return null;
    } else if (delimiter.equals("tab") || delimiter.equals("\\t")) {
      return '\t';
    } else if (delimiter.matches("[\\p{ASCII}&&[^\"\r\n]]")) {
      return delimiter.charAt(0);
    }
    throw new IllegalArgumentException(
        "--delimiter takes one ASCII character or 'tab', not '" + delimiter + "'");
  }
}
