package dev.brood.bench.contender;

import com.github.mgunlogson.cuckoofilter4j.CuckooFilter;

/** CuckooFilter4J with its default hash and concurrency. */
final class CuckooFilter4jContender implements Contender.Removing {
  private final CuckooFilter<Object> filter;

  CuckooFilter4jContender(int keys) {
    filter =
        new CuckooFilter.Builder<>(KeyFunnel.INSTANCE, keys).withFalsePositiveRate(RATE).build();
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
      filter.put(key);
    }
  }

  @Override
  public void add(String[] keys) {
    for (String key : keys) {
      filter.put(key);
    }
  }

  @Override
  public void remove(long[] keys) {
    for (long key : keys) {
      filter.delete(key);
    }
  }

  @Override
  public void churn(long[] old, long[] fresh) {
    for (int i = 0; i < old.length; i++) {
      filter.delete(old[i]);
      filter.put(fresh[i]);
    }
  }

  @Override
  public long sizeInBytes() {
    return filter.getStorageSize() / 8;
  }
}
