package dev.brood.guard;

import dev.brood.CuckooFilter;

/** A filter that has a copy of its own for each stored key, unless it is known to be tainted. */
final class Generation {
  final CuckooFilter filter;

  /**
   * Set once a key was found that went around the guard. Others may hide behind false positives,
   * and removing one of those would take another key's entry.
   */
  private volatile boolean tainted;

  Generation(CuckooFilter filter) {
    this.filter = filter;
  }

  void taint() {
    tainted = true;
  }

  boolean isTainted() {
    return tainted;
  }

  /** Removes a key that the store has just deleted; returns false if the filter lacks it. */
  boolean release(byte[] key) {
    return tainted ? filter.mightContain(key) : filter.remove(key);
  }
}
