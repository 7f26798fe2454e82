package dev.brood.cli.sizing;

import static dev.brood.cli.shell.Units.formatBytes;
import static dev.brood.cli.shell.Units.formatCount;
import static dev.brood.cli.shell.Units.formatRate;

import dev.brood.sizing.Comparison;
import dev.brood.sizing.Estimate;
import dev.brood.sizing.Structure;
import java.util.List;
import org.apache.commons.text.WordUtils;

/** The answer of {@code brood size} as text for an 80-column terminal. */
record SizeReport(Comparison comparison, Unknown unknown) {
  private static final int COLUMNS = 79;
  private static final List<Structure> LEADING =
      List.of(Structure.BROOD, Structure.BLOOM, Structure.BINARY_FUSE_4);

  /** The quantity that was not given. */
  enum Unknown {
    MEMORY,
    KEYS,
    RATE
  }

  /** The groups of the full table, in order. */
  private enum Abilities {
    GROWS("Add, remove and grow:"),
    REMOVES("Add and remove:"),
    ADDS("Add only:"),
    FIXED("Never change:");

    final String heading;

    Abilities(String heading) {
      this.heading = heading;
    }

    static Abilities of(Structure structure) {
      if (structure.canRemove()) {
        return structure.canGrow() ? GROWS : REMOVES;
      }
      return structure.canAdd() ? ADDS : FIXED;
    }
  }

  /** Brood beside the two filters that people most often weigh it against. */
  String brief() {
    if (comparison.get(Structure.BROOD).isEmpty()) {
      return full();
    }
    TextTable table = new TextTable();
    table.add("", answerHeading(""), "size", "bits/key", "rate", "add", "remove", "grow");
    for (Estimate row : comparison.estimates()) {
      Structure structure = row.structure();
      if (LEADING.contains(structure)) {
        table.add(
            structure == Structure.BINARY_FUSE_4 ? "binary fuse" : structure.label(),
            answer(row, ""),
            formatBytes(row.bytes()),
            String.format("%.2f", row.bitsPerKey()),
            formatRate(row.deliveredRate()),
            yesOrNo(structure.canAdd()),
            yesOrNo(structure.canRemove()),
            yesOrNo(structure.canGrow()));
      }
    }
    return table + "\n--all compares more variants, and says which to choose.\n";
  }

  String full() {
    TextTable table = new TextTable();
    table.add("", answerHeading("buckets"), "size", "bits/key", "load", "rate", "f");
    for (Abilities group : Abilities.values()) {
      List<Estimate> rows =
          comparison.estimates().stream()
              .filter(row -> Abilities.of(row.structure()) == group)
              .toList();
      if (!rows.isEmpty()) {
        table.add(group.heading);
      }
      String above = "";
      for (Estimate row : rows) {
        // A variant of the row above is indented under it, and shows only what it adds.
        String label = row.structure().label();
        table.add(
            "  " + (label.startsWith(above + ", ") ? label.replace(above + ", ", "  ") : label),
            answer(row, row.buckets() == 0 ? "" : formatCount(row.buckets())),
            formatBytes(row.bytes()),
            String.format("%.2f", row.bitsPerKey()),
            row.load() == 0 ? "" : String.format("%.1f%%", 100 * row.load()),
            formatRate(row.deliveredRate()),
            row.fingerprintBits() == 0 ? "" : Integer.toString(row.fingerprintBits()));
        above = label;
      }
    }
    StringBuilder text = new StringBuilder(table + "\n");
    comparison.advice().forEach(sentence -> text.append(wrapped(sentence)));
    comparison.warnings().forEach(sentence -> text.append(wrapped("Warning: " + sentence)));
    return text.toString();
  }

  /** Every table shows the size, so when that is the answer this column is spare. */
  private String answerHeading(String spare) {
    return switch (unknown) {
      case MEMORY -> spare;
      case KEYS -> "keys";
      case RATE -> "ask for";
    };
  }

  private String answer(Estimate row, String spare) {
    return switch (unknown) {
      case MEMORY -> spare;
      case KEYS -> formatCount(row.keys());
      case RATE -> formatRate(row.askedRate());
    };
  }

  private static String wrapped(String sentence) {
    return WordUtils.wrap(sentence, COLUMNS - 2, "\n  ", false) + "\n";
  }

  private static String yesOrNo(boolean can) {
    return can ? "yes" : "no";
  }
}
