package dev.brood.flink;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * A key group's bytes are refused with {@link IOException}, or give a state that moves and saves.
 */
public final class KeyGroupFuzzer {
  private static final long NOW = 1_700_000_000_000L;
  private static final DedupWindow SECOND = DedupWindow.ofEventTime(Duration.ofSeconds(1));

  /** Those of the savepoints that the inputs start from. */
  private static final List<DedupSettings> SETTINGS =
      List.of(DedupSettings.exact(SECOND), DedupSettings.approximate(SECOND, 1e-12));

  private KeyGroupFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    for (DedupSettings settings : SETTINGS) {
      KeyGroupCodec codec = new KeyGroupCodec(settings);
      KeyGroupState group;
      try {
        group = codec.read(new ByteArrayInputStream(input));
      } catch (IOException refused) {
        continue;
      }
      group = group.notAheadOf(NOW, settings);
      group.advanceTo(NOW);
      group.filter.add("id");
      // As the operator clears a generation, which it expects to have a bucket.
      group.generations.values().forEach(BucketSet::removeFirst);
      group.generations.clear();
      ByteArrayOutputStream saved = new ByteArrayOutputStream();
      codec.write(group, saved);
      if (!codec.read(new ByteArrayInputStream(saved.toByteArray())).filter.mightContain("id")) {
        throw new AssertionError("an added id is missing");
      }
    }
  }
}
