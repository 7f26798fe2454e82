package dev.brood.cli.dedup;

import dev.brood.cli.input.Batch;
import dev.brood.cli.input.Step;
import dev.brood.exact.ExactSet;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * The digest of every line, in two sets by its lowest bit. A set takes one thread at a time, and
 * adding is most of the work, so each set is a step of its own and two batches are added at once.
 */
final class DigestSet implements SeenLines {
  private final Digester digester;
  private final Half even;
  private final Half odd;

  DigestSet(Digester digester) {
    this(digester, ExactSet.create(), ExactSet.create());
  }

  private DigestSet(Digester digester, ExactSet even, ExactSet odd) {
    this.digester = digester;
    this.even = new Half(even, 0);
    this.odd = new Half(odd, 1);
  }

  static SeenLines readFrom(InputStream in, Digester digester) throws IOException {
    return new DigestSet(digester, ExactSet.readFrom(in), ExactSet.readFrom(in));
  }

  @Override
  public void hash(Batch batch) {
    digester.digest(batch);
  }

  @Override
  public List<Step> selectionSteps() {
    return List.of(even, odd);
  }

  @Override
  public void writeTo(DataOutputStream out) throws IOException {
    out.writeLong(digester.seed);
    even.set.writeTo(out);
    odd.set.writeTo(out);
  }

  private static final class Half implements Step {
    private static final int BLOCK = 1024;

    private final ExactSet set;
    private final int lowestBit;
    private final int[] records = new int[BLOCK];
    private final long[] digests = new long[2 * BLOCK];
    private final boolean[] added = new boolean[BLOCK];

    Half(ExactSet set, int lowestBit) {
      this.set = set;
      this.lowestBit = lowestBit;
    }

    @Override
    public void accept(Batch batch) {
      for (int from = 0; from < batch.size(); from += BLOCK) {
        int count = gather(batch.hashes(), from, Math.min(batch.size(), from + BLOCK));
        set.addEach(digests, count, added);
        scatter(count, batch.selected());
      }
    }

    /** Copies every digest and counts only its own, since a branch would be a coin toss. */
    private int gather(long[] all, int from, int to) {
      int count = 0;
      for (int i = from; i < to; i++) {
        records[count] = i;
        digests[2 * count] = all[2 * i];
        digests[2 * count + 1] = all[2 * i + 1];
        count += ~((int) all[2 * i + 1] ^ lowestBit) & 1;
      }
      return count;
    }

    private void scatter(int count, boolean[] selected) {
      for (int i = 0; i < count; i++) {
        selected[records[i]] = added[i];
      }
    }
  }
}
