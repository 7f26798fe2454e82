package dev.brood.server.store;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Who watches which key. */
final class Watches {
  private static final int BYTES_PER_KEY = 256;

  private final Map<Key, Set<Watch>> watchers = new HashMap<>();

  void add(Watch watch, Key key) {
    if (watch.keys.add(key)) {
      watch.bytes += BYTES_PER_KEY + key.name().length;
      watchers.computeIfAbsent(key, unused -> new HashSet<>()).add(watch);
    }
  }

  void clear(Watch watch) {
    for (Key key : watch.keys) {
      watchers.computeIfPresent(
          key, (unused, all) -> all.remove(watch) && all.isEmpty() ? null : all);
    }
    watch.keys.clear();
    watch.changed = false;
    watch.bytes = 0;
  }

  void changed(Key key) {
    Set<Watch> all = watchers.isEmpty() ? null : watchers.remove(key);
    if (all != null) {
      all.forEach(watch -> watch.changed = true);
    }
  }
}
