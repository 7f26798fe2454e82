package dev.brood.guard;

import dev.brood.CuckooFilter;
import java.util.HashSet;
import java.util.Set;

/** The next filter, while a scan fills it. {@link Coverage}'s lock guards it. */
final class Rebuild {
  private static final int BATCH = 1024;
  private static final int MAX_SUSPECTS = 1_000;

  private final CuckooFilter filter;
  private final long[] waiting = new long[BATCH];
  private int used;

  /** Stored keys that the serving filter was found to lack since the scan began. */
  private final Set<Key> suspects = new HashSet<>();

  Rebuild(CuckooFilter filter) {
    this.filter = filter;
  }

  void add(byte[] key) {
    if (used == BATCH) {
      flush();
    }
    waiting[used++] = filter.hasher().hash(key);
  }

  void suspect(Key key) {
    if (suspects.size() < MAX_SUSPECTS) {
      suspects.add(key);
    }
  }

  /** The scan has met the key, or need not. */
  void clearSuspect(Key key) {
    suspects.remove(key);
  }

  /** Whether something wrote around the guard behind the scan. */
  boolean missedASuspect() {
    flush();
    return suspects.stream().anyMatch(key -> !filter.mightContain(key.bytes));
  }

  CuckooFilter finish() {
    flush();
    return filter;
  }

  private void flush() {
    filter.addAllHashes(waiting, 0, used);
    used = 0;
  }
}
