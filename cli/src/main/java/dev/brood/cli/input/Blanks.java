package dev.brood.cli.input;

/** What becomes of blank lines, empty rows and records whose key field is empty. */
public enum Blanks {
  SKIP,
  KEEP;

  static boolean isBlank(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i++) {
      if (bytes[i] != ' ' && bytes[i] != '\t') {
        return false;
      }
    }
    return true;
  }
}
