package dev.brood.cli.input;

import java.io.IOException;

/** A line that gives no key. */
final class BadLineException extends IOException {
  private static final long serialVersionUID = 1;

  /** Counted from 1, after the {@link Batch#lines} of the file's earlier batches. */
  final long line;

  BadLineException(long line, String reason) {
    super(reason);
    this.line = line;
  }

  static BadLineException tooLong(long line) {
    return new BadLineException(
        line, "longer than the limit of " + (RecordSource.MAX_RECORD_BYTES >> 20) + " MiB");
  }
}
