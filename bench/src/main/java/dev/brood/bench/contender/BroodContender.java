package dev.brood.bench.contender;

import dev.brood.CuckooFilter;

/** Brood's default filter, with thread safety and growth on. */
public final class BroodContender
    implements Contender.Removing, Contender.Batching, Contender.Deduplicating {
  private final CuckooFilter filter;

  BroodContender(CuckooFilter filter) {
    this.filter = filter;
  }

  public BroodContender copy() {
    return new BroodContender(filter.copy());
  }

  @Override
  public CuckooFilter filter() {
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
    for (long key : keys) {
      filter.add(key);
    }
  }

  @Override
  public void add(String[] keys) {
    for (String key : keys) {
      filter.add(key);
    }
  }

  @Override
  public void addInBulk(long[] keys) {
    filter.addAll(keys);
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
  public void remove(long[] keys) {
    for (long key : keys) {
      filter.remove(key);
    }
  }

  @Override
  public void churn(long[] old, long[] fresh) {
    for (int i = 0; i < old.length; i++) {
      filter.remove(old[i]);
      filter.add(fresh[i]);
    }
  }

  @Override
  public long sizeInBytes() {
    return filter.sizeInBytes();
  }
}
