package dev.brood.internal.tier;

import dev.brood.internal.table.BlockMath;
import dev.brood.internal.table.DirectTables;
import dev.brood.internal.table.Prefetcher;

/** Picks the fastest way to answer each block of a batch. */
final class BatchLookup {
  /** Below this, setting up a block costs more than it saves. */
  private static final int MIN_BLOCK = 8;

  /** A tier under this size is likely to be in cache already. */
  private static final long MIN_PREFETCH_VALUES = 1 << 19;

  /** Few enough that their pages stay in the TLB; a grown filter then answers a third faster. */
  private static final int PREFETCHED = 32;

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
    if (direct != null && count >= MIN_BLOCK) {
      int found = direct.lookUp(hashes, from, count, answers, at);
      if (found != DirectTables.DISTURBED) {
        return found;
      }
    }
    int found = 0;
    for (int i = 0; i < count; i++) {
      if (i % PREFETCHED == 0) {
        prefetch(tiers, hashes, from + i, Math.min(PREFETCHED, count - i));
      }
      boolean answer = tiers.contains(hashes[from + i]);
      answers[at + i] = answer;
      found += answer ? 1 : 0;
    }
    return found;
  }

  private static void prefetch(Tiers tiers, long[] hashes, int from, int count) {
    for (Tier tier : tiers.open) {
      if (tier.quota.taken() >= MIN_PREFETCH_VALUES) {
        Prefetcher.fetch(tier.tables, hashes, from, count);
      }
    }
  }
}
