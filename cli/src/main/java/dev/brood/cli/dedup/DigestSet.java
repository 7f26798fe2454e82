package dev.brood.cli.dedup;

import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.exact.ExactSet;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** The digest of every line. A set takes one thread at a time, so each half has its own. */
final class DigestSet implements SeenLines {
  private final Digester digester;
  private final ExactSet even;
  private final ExactSet odd;

  DigestSet(Digester digester) {
    this(digester, ExactSet.create(), ExactSet.create());
  }

  private DigestSet(Digester digester, ExactSet even, ExactSet odd) {
    this.digester = digester;
    this.even = even;
    this.odd = odd;
  }

  static SeenLines readFrom(InputStream in, Digester digester) throws IOException {
    return new DigestSet(digester, ExactSet.readFrom(in), ExactSet.readFrom(in));
  }

  @Override
  public void hash(Batch batch) {
    digester.digest(batch);
  }

  @Override
  public int longsAHash() {
    return 2;
  }

  @Override
  public List<BatchStep> selectionSteps() {
    return List.of(new HalfStep(0, 2, even::addEach), new HalfStep(1, 2, odd::addEach));
  }

  /** Selects the lines that the set holds, and counts them. Threads may share a set to do this. */
  int selectHeld(Batch batch) {
    digester.digest(batch);
    long[] halves = batch.hashes();
    int count = 0;
    for (int i = 0; i < batch.size(); i++) {
      long low = halves[2 * i + 1];
      batch.selected()[i] = ((low & 1) == 0 ? even : odd).contains(halves[2 * i], low);
      count += batch.selected()[i] ? 1 : 0;
    }
    return count;
  }

  @Override
  public void writeTo(DataOutputStream out) throws IOException {
    out.writeLong(digester.seed);
    even.writeTo(out);
    odd.writeTo(out);
  }
}
