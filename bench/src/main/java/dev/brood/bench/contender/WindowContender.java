package dev.brood.bench.contender;

import dev.brood.SlidingWindowFilter;
import java.util.SplittableRandom;

/** Brood's sliding window over as many keys as the others hold. */
final class WindowContender implements Contender {
  private final SlidingWindowFilter filter;

  WindowContender(int keys) {
    filter = SlidingWindowFilter.ofLast(keys, RATE);
    // Once filled it has then begun to forget, and has the size and rate of a window in use.
    new SplittableRandom().longs(keys / 4).forEach(filter::addIfAbsent);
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
    for (long key : keys) {
      filter.addIfAbsent(key);
    }
  }

  @Override
  public void add(String[] keys) {
    for (String key : keys) {
      filter.addIfAbsent(key);
    }
  }

  @Override
  public long sizeInBytes() {
    return filter.sizeInBytes();
  }
}
