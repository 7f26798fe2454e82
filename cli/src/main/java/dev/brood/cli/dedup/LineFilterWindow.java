package dev.brood.cli.dedup;

import dev.brood.SlidingWindowFilter;
import dev.brood.cli.input.Batch;
import dev.brood.cli.input.Step;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;

/** A filter of the lines in a window. */
record LineFilterWindow(SlidingWindowFilter filter) implements SeenLines {
  static SeenLines create(DedupMode mode, long expectedLines, InstantSource clock) {
    SlidingWindowFilter.Builder builder =
        SlidingWindowFilter.builder().falsePositiveRate(mode.rate()).keyRules(mode.rules());
    if (mode.window().lines() > 0) {
      builder.window(mode.window().lines());
    } else {
      builder.window(Duration.ofMillis(mode.window().millis())).clock(clock);
      if (expectedLines > 0) {
        builder.expectedKeys(expectedLines);
      }
    }
    return new LineFilterWindow(builder.build());
  }

  static SeenLines readFrom(InputStream in, InstantSource clock) throws IOException {
    return new LineFilterWindow(SlidingWindowFilter.readFrom(in, clock));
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
    filter.addIfAbsentEachHash(batch.hashes(), 0, batch.size(), batch.selected(), 0);
  }

  @Override
  public void writeTo(DataOutputStream out) throws IOException {
    filter.writeTo(out);
  }
}
