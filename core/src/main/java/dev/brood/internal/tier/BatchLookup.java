package dev.brood.internal.tier;

import dev.brood.internal.table.BlockMath;
import dev.brood.internal.table.DirectTables;
import dev.brood.internal.table.StagedLookup;
import java.util.Arrays;

/** Picks the fastest way to answer each block of a batch. */
final class BatchLookup {
  /** Below this, setting up the vectorised loops costs more than they save. */
  private static final int MIN_DIRECT_BLOCK = 8;

  private BatchLookup() {}

  static int run(Tiers tiers, long[] hashes, int from, int count, boolean[] answers, int at) {
    int found = 0;
    for (int done = 0, block; done < count; done += block) {
      block = Math.min(BlockMath.BLOCK, count - done);
      found += lookUpBlock(tiers, hashes, from + done, block, answers, at + done);
    }
    return found;
  }

  private static int lookUpBlock(
      Tiers tiers, long[] hashes, int from, int count, boolean[] answers, int at) {
    DirectTables direct = tiers.open.length == 1 ? tiers.newest.direct() : null;
    if (direct != null && count >= MIN_DIRECT_BLOCK) {
      int found = direct.lookUp(hashes, from, count, answers, at);
      if (found != DirectTables.DISTURBED) {
        return found;
      }
    }
    Arrays.fill(answers, at, at + count, false);
    for (int tier = tiers.open.length - 1; tier >= 0; tier--) {
      StagedLookup.markFound(tiers.open[tier].tables, hashes, from, count, answers, at);
    }
    int found = 0;
    for (int i = 0; i < count; i++) {
      found += answers[at + i] ? 1 : 0;
    }
    return found;
  }
}
