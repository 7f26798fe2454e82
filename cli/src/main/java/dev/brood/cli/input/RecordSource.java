package dev.brood.cli.input;

import java.io.IOException;

/** The records of one file, in two steps so that threads share the costly one. */
interface RecordSource {
  /** The longest line or record, without its line end. */
  int MAX_RECORD_BYTES = 64 << 20;

  /**
   * Fills an empty batch, or returns false at the end. It never waits for more input while it has a
   * whole record to give. Called by one thread at a time.
   */
  boolean read(Batch batch) throws IOException;

  /** Finishes a batch that {@link #read} filled. Called by many threads at once. */
  default void parse(Batch batch) throws IOException {}
}
