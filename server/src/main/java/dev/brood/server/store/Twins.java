package dev.brood.server.store;

import dev.brood.CuckooFilter;
import dev.brood.FilterFullException;
import dev.brood.KeyHasher;
import dev.brood.server.store.Settings.FilterOrigin;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;

/**
 * During replay, lets small default filters share their seed and plan again, as they did when they
 * were made by {@link NewFilter#twin}. Read from a file, each has its own.
 */
final class Twins {
  /** Above this size the saving is not worth moving the items. */
  private static final long SMALL_BYTES = 32 << 10;

  /** Weak, because a follower replays for as long as it runs, and filters are deleted. */
  private final Map<KeyHasher, WeakReference<CuckooFilter>> firsts = new HashMap<>();

  /** The value, or an equal one that takes less memory. */
  Value share(Value value) {
    if (value.settings().origin() != FilterOrigin.AUTOMATIC
        || !value.underlay().isEmpty()
        || value.sizeInBytes() > SMALL_BYTES
        || !(value.filter() instanceof CuckooFilter filter)) {
      return value;
    }
    WeakReference<CuckooFilter> known = firsts.get(filter.hasher());
    CuckooFilter first = known == null ? null : known.get();
    if (first == null) {
      firsts.put(filter.hasher(), new WeakReference<>(filter));
    }
    if (first == null || filter.stats().expectedKeys() > 0) {
      return value;
    }
    try {
      CuckooFilter twin = first.emptyCopy();
      twin.merge(filter);
      return new CuckooValue(twin, value.settings());
    } catch (IllegalArgumentException | FilterFullException notTwins) {
      return value;
    }
  }
}
