package dev.brood.server.store;

import java.util.HashSet;
import java.util.Set;

/** The keys that one client watches, and whether any has changed since. */
public final class Watch {
  final Set<Key> keys = new HashSet<>();
  boolean changed;
  long bytes;

  public long sizeInBytes() {
    return bytes;
  }
}
