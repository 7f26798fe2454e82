package dev.brood.cli.dedup;

import dev.brood.CuckooFilter;
import dev.brood.FilterBuilder;
import dev.brood.SlidingWindowFilter;
import dev.brood.WritableFilter;
import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** A filter of every line, or of those in a window. */
record LineFilter(WritableFilter filter, WindowLength window, Headroom headroom)
    implements SeenLines {
  LineFilter(WritableFilter filter, WindowLength window) {
    this(filter, window, new Headroom(filter));
  }

  static WritableFilter newFilter(DedupMode mode, long expectedLines) {
    if (!mode.forgets()) {
      CuckooFilter.Builder builder = configured(CuckooFilter.builder(), mode);
      return (expectedLines > 0 ? builder.expectedKeys(expectedLines) : builder).build();
    }
    SlidingWindowFilter.Builder builder = configured(SlidingWindowFilter.builder(), mode);
    if (mode.window().lines() > 0) {
      return builder.window(mode.window().lines()).build();
    }
    builder.window(Duration.ofMillis(mode.window().millis()));
    return (expectedLines > 0 ? builder.expectedKeys(expectedLines) : builder).build();
  }

  private static <B extends FilterBuilder<B>> B configured(B builder, DedupMode mode) {
    return builder.falsePositiveRate(mode.rate()).keyRules(mode.rules());
  }

  @Override
  public void hash(Batch batch) {
    batch.hashKeys(filter.hasher());
  }

  @Override
  public int longsAHash() {
    return 1;
  }

  @Override
  public List<BatchStep> selectionSteps() {
    HalfStep.HashAdder adder =
        (hashes, count, added) ->
            headroom.added(filter.addIfAbsentEachHash(hashes, 0, count, added, 0));
    // A window of lines must see them in order, where one of time need not.
    return window.lines() > 0
        ? List.of(batch -> adder.addEach(batch.hashes(), batch.size(), batch.selected()))
        : List.of(new HalfStep(0, 1, adder), new HalfStep(1, 1, adder));
  }

  @Override
  public void writeTo(DataOutputStream out) throws IOException {
    if (headroom.isLarge() && filter instanceof CuckooFilter cuckoo) {
      cuckoo.trimToSize();
    }
    filter.writeTo(out);
  }
}
