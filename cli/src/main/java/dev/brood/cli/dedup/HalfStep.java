package dev.brood.cli.dedup;

import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;

/**
 * Selects the new lines among those whose hash has one value of its lowest bit.
 *
 * <p>Adding is most of {@code dedup}'s work, and an ordered step takes one batch at a time. Equal
 * lines fall in the same half, so each half can be a step of its own, and two cores add at once. A
 * filter picks its shard by the lowest bits, so the halves do not wait for each other's locks.
 */
final class HalfStep implements BatchStep {
  private static final int BLOCK = 4096;

  /** Adds the first {@code count} hashes in order, and says of each whether it was new. */
  interface HashAdder {
    void addEach(long[] hashes, int count, boolean[] added);
  }

  private final int lowestBit;
  private final int longsAHash;
  private final HashAdder adder;
  private final int[] records = new int[BLOCK];
  private final long[] hashes = new long[2 * BLOCK];
  private final boolean[] added = new boolean[BLOCK];

  /** A hash is one long, or two with the low one last. */
  HalfStep(int lowestBit, int longsAHash, HashAdder adder) {
    this.lowestBit = lowestBit;
    this.longsAHash = longsAHash;
    this.adder = adder;
  }

  @Override
  public void accept(Batch batch) {
    boolean[] selected = batch.selected();
    for (int from = 0; from < batch.size(); from += BLOCK) {
      int count = gather(batch.hashes(), from, Math.min(batch.size(), from + BLOCK));
      adder.addEach(hashes, count, added);
      for (int i = 0; i < count; i++) {
        selected[records[i]] = added[i];
      }
    }
  }

  /** Copies every hash and counts only its own, since a branch would be a coin toss. */
  private int gather(long[] all, int from, int to) {
    int last = longsAHash - 1;
    int count = 0;
    for (int i = from; i < to; i++) {
      long low = all[longsAHash * i + last];
      records[count] = i;
      hashes[longsAHash * count] = all[longsAHash * i];
      hashes[longsAHash * count + last] = low;
      count += ~((int) low ^ lowestBit) & 1;
    }
    return count;
  }
}
