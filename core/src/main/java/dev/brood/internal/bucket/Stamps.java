package dev.brood.internal.bucket;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Lets readers notice the one writer. Buckets share 64 stamps that only rise. A stamp's low bits
 * count its buckets that are open for change, at most two; the rest count finished changes. A read
 * of two buckets is good if the sum of their stamps showed none open before, and is the same after.
 */
final class Stamps {
  static final int COUNT = 64;

  private static final int OPEN_MASK = 7;
  private static final VarHandle STAMP = MethodHandles.arrayElementVarHandle(long[].class);

  private final long[] stamps = new long[COUNT];

  long before(long first, long second) {
    long sum = sum(first, second);
    VarHandle.acquireFence();
    return sum;
  }

  boolean unchanged(long first, long second, long before) {
    VarHandle.acquireFence();
    // Stamps only rise, so a sum with its open count cleared matches only if that count was zero.
    return sum(first, second) == (before & ~OPEN_MASK);
  }

  void open(long bucket) {
    STAMP.setOpaque(stamps, index(bucket), stamps[index(bucket)] + 1);
    VarHandle.storeStoreFence();
  }

  void close(long bucket) {
    STAMP.setRelease(stamps, index(bucket), stamps[index(bucket)] + OPEN_MASK);
  }

  private long sum(long first, long second) {
    return (long) STAMP.getOpaque(stamps, index(first))
        + (long) STAMP.getOpaque(stamps, index(second));
  }

  private static int index(long bucket) {
    return (int) bucket & (COUNT - 1);
  }
}
