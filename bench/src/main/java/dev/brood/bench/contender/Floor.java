package dev.brood.bench.contender;

import dev.brood.CuckooFilter;
import java.util.SplittableRandom;

/** The least that a cuckoo lookup can cost: two random reads in a table of Brood's size. */
public final class Floor {
  private final long[] table;

  public Floor(int keys) {
    long bytes =
        CuckooFilter.builder().expectedKeys(keys).falsePositiveRate(Contender.RATE).sizeInBytes();
    table = new SplittableRandom().longs(bytes / Long.BYTES).toArray();
  }

  /** Takes the two places straight from the halves of each key, which is random already. */
  public long read(long[] keys) {
    long[] table = this.table;
    long sum = 0;
    for (long key : keys) {
      sum += table[(int) (((key >>> 32) * table.length) >>> 32)];
      sum += table[(int) (((key & 0xFFFFFFFFL) * table.length) >>> 32)];
    }
    return sum;
  }
}
