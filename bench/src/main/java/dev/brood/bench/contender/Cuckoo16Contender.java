package dev.brood.bench.contender;

import dev.brood.KeyHasher;
import dev.brood.KeyRules;
import org.fastfilter.cuckoo.Cuckoo16;

/** FastFilter's 16-bit cuckoo filter. It takes only longs, so text gets Brood's hash first. */
final class Cuckoo16Contender implements Contender {
  private static final KeyHasher TEXT = KeyHasher.of(0, KeyRules.EXACT);
  private final Cuckoo16 filter;

  /** As in {@link Cuckoo16#construct}, which makes a table of this size and inserts each key. */
  Cuckoo16Contender(int keys) {
    filter = new Cuckoo16((int) (keys / 0.95));
  }

  @Override
  public int lookUp(long[] keys) {
    int found = 0;
    for (long key : keys) {
      found += filter.mayContain(key) ? 1 : 0;
    }
    return found;
  }

  @Override
  public int lookUp(String[] keys) {
    int found = 0;
    for (String key : keys) {
      found += filter.mayContain(TEXT.hash(key)) ? 1 : 0;
    }
    return found;
  }

  @Override
  public void add(long[] keys) {
    for (long key : keys) {
      filter.insert(key);
    }
  }

  @Override
  public void add(String[] keys) {
    for (String key : keys) {
      filter.insert(TEXT.hash(key));
    }
  }

  @Override
  public long sizeInBytes() {
    return filter.getBitCount() / 8;
  }
}
