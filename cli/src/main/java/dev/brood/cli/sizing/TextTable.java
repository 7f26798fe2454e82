package dev.brood.cli.sizing;

import java.util.ArrayList;
import java.util.List;

/** Rows of text in columns: the first flush left, the others flush right. A row may end early. */
final class TextTable {
  private final List<List<String>> rows = new ArrayList<>();

  void add(String... cells) {
    rows.add(List.of(cells));
  }

  @Override
  public String toString() {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder(row.get(0));
      line.append(" ".repeat(widths[0] - line.length()));
      for (int column = 1; column < row.size(); column++) {
        line.append(" ".repeat(2 + widths[column] - row.get(column).length()));
        line.append(row.get(column));
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
