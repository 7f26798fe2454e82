package dev.brood.cli.filter;

import dev.brood.exact.ExactSet;
import java.io.IOException;

/**
 * One of the passes of {@code build --distinct}: hands on the first copy of each hash in its share.
 *
 * <p>Asking the filter what it already holds would skip each key that is a false positive, and
 * removing the key that it matched would then lose both. So hashes are compared exactly.
 */
final class DistinctPass implements HashSink {
  private static final long HASHES_A_PASS = 1 << 20;

  /** At 26 bytes a hash, a sixteenth of them take about as much memory as the filter. */
  private static final int MAX_PASSES = 16;

  /** Mixes the bits, so that no pass fills only one part of the filter. */
  private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;

  private static final int BLOCK = 1024;

  private final int pass;
  private final int passes;
  private final HashSink next;
  private final ExactSet seen = ExactSet.create();
  private final long[] values = new long[2 * BLOCK];
  private final boolean[] isNew = new boolean[BLOCK];
  private final long[] firstCopies = new long[BLOCK];

  DistinctPass(int pass, int passes, HashSink next) {
    this.pass = pass;
    this.passes = passes;
    this.next = next;
  }

  static int passesFor(long distinctHashes) {
    return (int) Math.min(MAX_PASSES, 1 + distinctHashes / HASHES_A_PASS);
  }

  @Override
  public void add(long[] hashes, int count) throws IOException {
    for (int i = 0; i < count; ) {
      int taken = 0;
      for (; i < count && taken < BLOCK; i++) {
        // The set's values have 128 bits; the high half stays zero.
        values[2 * taken + 1] = hashes[i];
        taken += passOf(hashes[i]) == pass ? 1 : 0;
      }
      seen.addEach(values, taken, isNew);
      int kept = 0;
      for (int j = 0; j < taken; j++) {
        firstCopies[kept] = values[2 * j + 1];
        kept += isNew[j] ? 1 : 0;
      }
      next.add(firstCopies, kept);
    }
  }

  private long passOf(long hash) {
    return (((hash * SCRAMBLE) >>> 32) * passes) >>> 32;
  }
}
