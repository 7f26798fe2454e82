package dev.brood.cli.input.records;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The records of one file, in two steps so that threads share the costly one. */
public interface RecordSource {
  /**
   * Fills an empty batch with text. Called by one thread at a time.
   *
   * @return the step that finds the records in that text, or null at the end of the file
   */
  @Nullable BatchStep read(Batch batch) throws IOException;
}
