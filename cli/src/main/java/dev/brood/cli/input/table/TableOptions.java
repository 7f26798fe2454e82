package dev.brood.cli.input.table;

import java.util.List;

/**
 * What the user said about a table.
 *
 * @param columns none if whole rows are compared
 * @param dialect whose delimiter is {@link Dialect#NONE} if it is to be found
 * @param headerLine counted from 1, or 0 if it is to be found
 * @param trustQuotes whether a quoted field may hold lines that look like rows
 * @param headers those of the tables that were read with these options
 */
public record TableOptions(
    List<Column> columns,
    Dialect dialect,
    boolean hasHeader,
    int headerLine,
    boolean ragged,
    boolean trustQuotes,
    TableHeaders headers) {
  boolean findsHeader() {
    return hasHeader && headerLine == 0;
  }
}
