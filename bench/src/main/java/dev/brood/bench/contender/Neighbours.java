package dev.brood.bench.contender;

import dev.brood.BucketCuckooFilter;
import dev.brood.CuckooFilter;
import dev.brood.Filter;
import dev.brood.KeyRules;
import dev.brood.ReadableFilter;
import dev.brood.SlidingWindowFilter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The other filters of a busy server. Using them first denies the compiler the belief that Brood's
 * code only ever sees one rate, one layout and a filter that never grew.
 */
public final class Neighbours {
  private static final int KEYS = 50_000;
  private static final int BATCH = 1000;

  private Neighbours() {}

  public static void exercise() {
    List<Filter> filters = filters();
    List<SlidingWindowFilter> windows =
        List.of(
            SlidingWindowFilter.ofLast(KEYS / 2, 0.01),
            SlidingWindowFilter.ofLast(Duration.ofHours(1), 1e-6));
    for (long from = 0; from < KEYS; from += BATCH) {
      long[] keys = LongStream.range(from, from + BATCH).toArray();
      for (long key : keys) {
        String text = Long.toString(key);
        for (Filter filter : filters) {
          filter.add(key);
          filter.add(text);
          lookUp(filter, key, text);
          filter.remove(text);
        }
        for (SlidingWindowFilter window : windows) {
          window.addIfAbsent(key);
          lookUp(window, key, text);
        }
      }
      filters.forEach(filter -> filter.mightContainEach(keys, new boolean[BATCH]));
      windows.forEach(window -> window.mightContainEach(keys, new boolean[BATCH]));
    }
    exerciseMapped();
  }

  private static void exerciseMapped() {
    long[] keys = LongStream.range(0, KEYS).toArray();
    MappedContender mapped = new MappedContender(CuckooFilter.create(KEYS, 0.01));
    mapped.add(keys);
    mapped.finishFill();
    for (long key : keys) {
      lookUp(mapped.filter(), key, Long.toString(key));
    }
    mapped.filter().mightContainEach(keys, new boolean[KEYS]);
  }

  private static List<Filter> filters() {
    List<Filter> filters = new ArrayList<>();
    for (double rate : new double[] {0.01, 0.001, 1e-4, 1e-6, 1e-10}) {
      filters.add(CuckooFilter.create(KEYS + 1, rate));
    }
    filters.add(CuckooFilter.builder().build());
    filters.add(CuckooFilter.builder().keyRules(new KeyRules(true, true)).build());
    filters.add(BucketCuckooFilter.builder().expectedKeys(KEYS + 1).build());
    filters.add(BucketCuckooFilter.builder().expectedKeys(KEYS + 1).semiSorted().build());
    return filters;
  }

  private static void lookUp(ReadableFilter filter, long stored, String text) {
    if (!filter.mightContain(stored)) {
      throw new IllegalStateException(filter + " lost key " + stored);
    }
    filter.mightContain(~stored);
    filter.mightContain(text);
  }
}
