package dev.brood.bench.measure;

import static dev.brood.bench.measure.Task.CHUNK;

import com.google.common.base.Suppliers;
import dev.brood.bench.measure.Feature.TimedWork;
import dev.brood.exact.ExactSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/** The exact set beside a {@code HashSet} of UUIDs. Both start empty and grow. */
final class ExactSetFeatures {
  private final int keys;
  private final Supplier<ExactSet> exact = Suppliers.memoize(this::addOneByOne);
  private final Supplier<Set<UUID>> hashSet = Suppliers.memoize(this::addToHashSet);

  ExactSetFeatures(int keys) {
    this.keys = keys;
  }

  List<Feature> all() {

    return List.of(
        new Feature(
            "exact-add",
            keys,
            new TimedWork("`ExactSet.add`", keys, () -> Task.making(this::addOneByOne)),
            new TimedWork("`HashSet<UUID>.add`", keys, () -> Task.making(this::addToHashSet))),
        new Feature(
            "exact-contains",
            keys,
            new TimedWork("`ExactSet.contains`, half stored", CHUNK, this::contains),
            new TimedWork("`HashSet<UUID>.contains`", CHUNK, this::hashSetContains)),
        new Feature(
            "exact-churn",
            keys,
            new TimedWork("`ExactSet.remove` and `add` of a stored value", CHUNK, this::churn),
            new TimedWork("the same in a `HashSet<UUID>`", CHUNK, this::hashSetChurn)));
  }

  /** The low half of the value whose high half is given. */
  private static long low(long high) {
    return high * 0x9E3779B97F4A7C15L;
  }

  private ExactSet addOneByOne() {
    ExactSet set = ExactSet.create();
    for (int i = 0; i < keys; i++) {
      long high = Keys.key(i);
      set.add(high, low(high));
    }
    return set;
  }

  private Set<UUID> addToHashSet() {
    Set<UUID> set = new HashSet<>();
    for (int i = 0; i < keys; i++) {
      long high = Keys.key(i);
      set.add(new UUID(high, low(high)));
    }
    return set;
  }

  private Task contains() {
    ExactSet set = exact.get();
    return Task.onDrawnKeys(
        keys,
        0.5,
        drawn -> {
          long found = 0;
          for (long high : drawn) {
            found += set.contains(high, low(high)) ? 1 : 0;
          }
          return found;
        });
  }

  private Task hashSetContains() {
    Set<UUID> set = hashSet.get();
    return Task.onDrawnKeys(
        keys,
        0.5,
        drawn -> {
          long found = 0;
          for (long high : drawn) {
            found += set.contains(new UUID(high, low(high))) ? 1 : 0;
          }
          return found;
        });
  }

  private Task churn() {
    ExactSet set = exact.get();
    return Task.onDrawnKeys(
        keys,
        1,
        drawn -> {
          long both = 0;
          for (long high : drawn) {
            both += set.remove(high, low(high)) && set.add(high, low(high)) ? 1 : 0;
          }
          return both;
        });
  }

  private Task hashSetChurn() {
    Set<UUID> set = hashSet.get();
    return Task.onDrawnKeys(
        keys,
        1,
        drawn -> {
          long both = 0;
          for (long high : drawn) {
            UUID value = new UUID(high, low(high));
            both += set.remove(value) && set.add(value) ? 1 : 0;
          }
          return both;
        });
  }
}
