package dev.brood.internal.jit;

/** Tests written so that C2 compiles them without a jump. */
public final class Branchless {
  private Branchless() {}

  /**
   * C2 turns {@code int != 0} into a flag but {@code long != 0} into a jump, which in a lookup
   * waits on two cache misses: 20% slower at 30M keys when half of the answers are true.
   */
  public static boolean isNonZero(long bits) {
    return Long.bitCount(bits) != 0;
  }
}
