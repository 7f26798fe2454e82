package dev.brood.bench.contender;

import dev.brood.SlidingWindowFilter;
import java.util.SplittableRandom;

/** Brood's sliding window. */
final class WindowContender implements Contender.Batching, Contender.Deduplicating {
  private final SlidingWindowFilter filter;

  WindowContender(SlidingWindowFilter filter) {
    this.filter = filter;
  }

  /** Once it is given so many keys it has begun to forget, as a window in use has. */
  static WindowContender ofLast(int keys) {
    WindowContender window = new WindowContender(SlidingWindowFilter.ofLast(keys, RATE));
    window.addInBulk(new SplittableRandom().longs(keys / 4).toArray());
    return window;
  }

  @Override
  public SlidingWindowFilter filter() {
    return filter;
  }

  @Override
  public int lookUp(long[] keys) {
    int found = 0;
    for (long key : keys) {
      found += filter.mightContain(key) ? 1 : 0;
    }
    return found;
  }

  @Override
  public int lookUp(String[] keys) {
    int found = 0;
    for (String key : keys) {
      found += filter.mightContain(key) ? 1 : 0;
    }
    return found;
  }

  @Override
  public void add(long[] keys) {
    addIfAbsent(keys);
  }

  @Override
  public void add(String[] keys) {
    for (String key : keys) {
      filter.addIfAbsent(key);
    }
  }

  @Override
  public void addInBulk(long[] keys) {
    addIfAbsentEach(keys, new boolean[keys.length]);
  }

  @Override
  public void addIfAbsent(long[] keys) {
    for (long key : keys) {
      filter.addIfAbsent(key);
    }
  }

  @Override
  public void addIfAbsentEach(long[] keys, boolean[] stored) {
    filter.addIfAbsentEach(keys, stored);
  }

  @Override
  public long sizeInBytes() {
    return filter.sizeInBytes();
  }
}
