package dev.brood.bench.contender;

import com.google.common.hash.BloomFilter;
import com.google.common.io.ByteStreams;
import com.google.common.io.CountingOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Guava's Bloom filter. */
final class GuavaContender implements Contender {
  private final BloomFilter<Object> filter;

  GuavaContender(int keys) {
    filter = BloomFilter.create(KeyFunnel.INSTANCE, keys, RATE);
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
  public long sizeInBytes() {
    CountingOutputStream out = new CountingOutputStream(ByteStreams.nullOutputStream());
    try {
      filter.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.getCount();
  }
}
