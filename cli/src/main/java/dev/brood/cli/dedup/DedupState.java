package dev.brood.cli.dedup;

import dev.brood.KeyKind;
import dev.brood.cli.input.log.LogPosition;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** All that one run of {@code dedup} hands to the next. Files are named as from the state's own. */
final class DedupState {
  /** For {@link #keyParts}. */
  static final int WHOLE_ROWS = -1;

  final SeenLines seen;
  final Fragments fragments = new Fragments();
  final Map<String, Receipt> outputs = new LinkedHashMap<>();
  final Map<String, LogPosition> logs = new LinkedHashMap<>();

  /** The hashes by which {@code TableHeaders} knows the order of each table's columns. */
  final Map<Long, Long> headers = new ConcurrentSkipListMap<>();

  /** The number of columns or fields in a key, where a line is one; 0 if it was not recorded. */
  final int keyParts;

  /** A checksum of what the last run read, by which a rerun is known; -1 if there is none. */
  long lastInput = -1;

  /** The last header that went to standard output. */
  long lastHeader;

  DedupState(SeenLines seen, int keyParts) {
    this.seen = seen;
    this.keyParts = keyParts;
  }

  /** Keys of another kind would all pass for new ones. */
  void requireKeys(int parts) throws IOException {
    if (keyParts != 0 && keyParts != parts) {
      throw new IOException(
          "it was made for %s, not %s; give the same --column, --field or --rows, or another file"
              .formatted(kind(keyParts), kind(parts)));
    }
  }

  private static String kind(int parts) {
    return parts == WHOLE_ROWS ? "whole rows" : KeyKind.fields(parts).toString();
  }
}
