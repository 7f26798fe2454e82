package dev.brood.cli.input;

import org.jspecify.annotations.Nullable;

/**
 * Which column holds the keys, as the user gave it.
 *
 * @param name a header's text, or a number from 1
 * @param hasHeader whether a column given by number has a header
 * @param delimiter null to find it from the first lines
 * @param quoted whether double quotes enclose fields
 */
record Column(String name, boolean hasHeader, @Nullable Character delimiter, boolean quoted) {
  boolean isNumber() {
    return name.matches("\\d{1,9}");
  }
}
