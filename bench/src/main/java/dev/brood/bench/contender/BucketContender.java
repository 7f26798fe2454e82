package dev.brood.bench.contender;

import dev.brood.BucketCuckooFilter;

/** Brood's bucket filter in the shape of Cuckoo16: buckets of four 16-bit fingerprints. */
final class BucketContender implements Contender.Removing, Contender.Batching {
  private final BucketCuckooFilter filter;

  BucketContender(int keys) {
    filter = BucketCuckooFilter.builder().expectedKeys(keys).fingerprintBits(16).build();
  }

  @Override
  public BucketCuckooFilter filter() {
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
