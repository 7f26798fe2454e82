package dev.brood.guard;

import dev.brood.CuckooFilter;
import java.util.List;

/** The filter that serves from one rebuild to the next. */
final class Generation {
  final CuckooFilter filter;

  /** Writes that had not settled when the scan began, and were too many to remember one by one. */
  private final CuckooFilter[] inherited;

  /**
   * Set once a stored key was found to be missing. Others may be missing too, or hide behind false
   * positives, so the filter neither answers lookups nor loses entries from then on.
   */
  private volatile boolean distrusted;

  Generation(CuckooFilter filter, List<CuckooFilter> inherited) {
    this.filter = filter;
    this.inherited = inherited.toArray(CuckooFilter[]::new);
  }

  void distrust() {
    distrusted = true;
  }

  boolean isTrusted() {
    return !distrusted;
  }

  /** Whether the key may be stored although the filter has no copy of it. */
  boolean inherits(byte[] key) {
    for (CuckooFilter keys : inherited) {
      if (keys.mightContain(key)) {
        return true;
      }
    }
    return false;
  }

  boolean inheritsNothing() {
    return inherited.length == 0;
  }

  /** Removes the copy of a key that is gone from the store. */
  void release(Key key) {
    if (!distrusted) {
      filter.remove(key.bytes);
    }
  }
}
