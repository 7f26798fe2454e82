package dev.brood.cli.input;

import dev.brood.cli.input.text.Compression;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A target of {@code cli/fuzz}. Any bytes must be unpacked or refused with an {@link IOException},
 * and the result must not depend on how they arrive.
 */
public final class CompressionFuzzer {
  private static final int MOST_BYTES = 1 << 16;

  private CompressionFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    byte[] whole = unpack(data, Integer.MAX_VALUE);
    if (!Arrays.equals(whole, unpack(data, 3))) {
      throw new AssertionError("the content depends on how the bytes arrive");
    }
  }

  /** Null if it is refused, or too long to be worth the time. */
  private static byte @Nullable [] unpack(byte[] data, int pace) {
    try (InputStream in = Compression.undo(ReaderFixture.pipe(data, pace))) {
      byte[] content = in.readNBytes(MOST_BYTES);
      return content.length < MOST_BYTES ? content : null;
    } catch (IOException refused) {
      return null;
    }
  }
}
