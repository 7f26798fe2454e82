package dev.brood.bench.measure;

import static dev.brood.bench.contender.Contender.RATE;
import static dev.brood.bench.measure.Task.CHUNK;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Longs;
import dev.brood.CuckooFilter;
import dev.brood.bench.measure.Feature.TimedWork;
import dev.brood.guard.Guard;
import dev.brood.guard.Store;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What the guard itself costs, beside the bare filter. Its store takes no time. */
final class GuardFeatures {
  private final int keys;
  private final Supplier<CuckooFilter> bare = Suppliers.memoize(this::filled);
  private final Supplier<Guard<Long, Boolean, RuntimeException>> guard =
      Suppliers.memoize(this::rebuilt);

  GuardFeatures(int keys) {
    this.keys = keys;
  }

  List<Feature> all() {
    return List.of(
        new Feature(
            "guard-get-absent",
            keys,
            new TimedWork("`Guard.get` of an absent key", CHUNK, () -> get(0)),
            FilterFeatures.lookUp(keys, bare, 0)),
        new Feature(
            "guard-get-stored",
            keys,
            new TimedWork("`Guard.get` of a stored key", CHUNK, () -> get(1)),
            FilterFeatures.lookUp(keys, bare, 1)),
        new Feature(
            "guard-write",
            keys,
            new TimedWork("`Guard.delete` and `put` of a stored key", CHUNK, this::write),
            new TimedWork("a filter's `remove` and `add`", CHUNK, this::bareWrite)),
        new Feature(
            "guard-rebuild",
            keys,
            new TimedWork("`Guard.rebuild`", keys, () -> Task.making(this::rebuilt)),
            new TimedWork(
                "`addAll` of the same keys on two threads",
                keys,
                () -> Task.making(this::filled))));
  }

  private CuckooFilter filled() {
    return FilterFeatures.with(
        CuckooFilter.create(keys, RATE), Keys.consecutive(new long[keys], 0));
  }

  private Guard<Long, Boolean, RuntimeException> rebuilt() {
    Guard<Long, Boolean, RuntimeException> fresh =
        Guard.create(new FreeStore(keys), Longs::toByteArray, RATE);
    // This store claims to have every key, so a check would turn the filter off.
    fresh.setCheckedShare(0);
    fresh.rebuild();
    return fresh;
  }

  private Task get(double storedShare) {
    Guard<Long, Boolean, RuntimeException> guarded = guard.get();
    return Task.onDrawnKeys(
        keys,
        storedShare,
        drawn -> {
          long found = 0;
          for (long key : drawn) {
            found += guarded.get(key).isPresent() ? 1 : 0;
          }
          return found;
        });
  }

  private Task write() {
    Guard<Long, Boolean, RuntimeException> guarded = guard.get();
    return Task.onDrawnKeys(
        keys,
        1,
        drawn -> {
          for (long key : drawn) {
            guarded.delete(key);
            guarded.put(key, true);
          }
          return drawn.length;
        });
  }

  private Task bareWrite() {
    CuckooFilter filter = bare.get();
    return Task.onDrawnKeys(
        keys,
        1,
        drawn -> {
          for (long key : drawn) {
            filter.remove(key);
            filter.add(key);
          }
          return drawn.length;
        });
  }

  /** Scans the first so many keys, and says yes to every other call without doing any work. */
  private record FreeStore(int keys) implements Store<Long, Boolean, RuntimeException> {
    private static final Optional<Boolean> FOUND = Optional.of(true);

    @Override
    public Optional<Boolean> lookup(Long key) {
      return FOUND;
    }

    @Override
    public boolean insert(Long key, Boolean value) {
      return true;
    }

    @Override
    public boolean delete(Long key) {
      return true;
    }

    @Override
    public void scan(Consumer<? super Long> action) {
      for (int i = 0; i < keys; i++) {
        action.accept(Keys.key(i));
      }
    }

    @Override
    public boolean commitsBeforeReturning() {
      return true;
    }

    @Override
    public long count() {
      return keys;
    }
  }
}
