package dev.brood.cli.dedup;

import dev.brood.CuckooFilter;
import dev.brood.cli.input.Batch;
import dev.brood.cli.input.Step;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A growing filter of every line. */
record FilterMemory(CuckooFilter filter) implements Memory {
  static Memory create(Settings settings, long expectedLines) {
    CuckooFilter.Builder builder =
        CuckooFilter.builder().falsePositiveRate(settings.rate()).keyRules(settings.rules());
    return new FilterMemory(
        (expectedLines > 0 ? builder.expectedKeys(expectedLines) : builder).build());
  }

  static Memory readFrom(InputStream in) throws IOException {
    return new FilterMemory(CuckooFilter.readFrom(in));
  }

  @Override
  public void hash(Batch batch) {
    batch.hashKeys(filter.hasher());
  }

  @Override
  public List<Step> selectionSteps() {
    return List.of(this::selectNew);
  }

  private void selectNew(Batch batch) {
    long[] hashes = batch.hashes();
    boolean[] answers = batch.selected();
    // The batch lookup settles most repeats, and brings into cache what the adds will touch.
    filter.mightContainEachHash(hashes, 0, batch.size(), answers, 0);
    for (int i = 0; i < batch.size(); i++) {
      answers[i] = !answers[i] && filter.addIfAbsentHash(hashes[i]);
    }
  }

  @Override
  public void writeTo(DataOutputStream out) throws IOException {
    filter.writeTo(out);
  }
}
