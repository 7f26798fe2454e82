package dev.brood.cli.dedup;

import dev.brood.cli.input.Batch;
import dev.brood.exact.ExactSet;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** The digest of every line. */
final class ExactMemory implements Memory {
  private final Digester digester;
  private final ExactSet digests;

  ExactMemory(Digester digester) {
    this(digester, ExactSet.create());
  }

  private ExactMemory(Digester digester, ExactSet digests) {
    this.digester = digester;
    this.digests = digests;
  }

  static Memory readFrom(InputStream in, Digester digester) throws IOException {
    return new ExactMemory(digester, ExactSet.readFrom(in));
  }

  @Override
  public void hash(Batch batch) {
    digester.digest(batch);
  }

  @Override
  public void selectNew(Batch batch) {
    digests.addEach(batch.hashes(), batch.size(), batch.selected());
  }

  @Override
  public void writeTo(DataOutputStream out) throws IOException {
    out.writeLong(digester.seed);
    digests.writeTo(out);
  }
}
