package dev.brood.cli.input.records;

import dev.brood.cli.shell.Progress;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** One of a run's inputs: a whole file or pipe, or what is new in a log. */
public interface ContentSource {
  /** For messages. */
  String name();

  /** The content, decompressed. */
  InputStream open(Progress progress) throws IOException;

  /** The number of the file's lines above the content, once that is open. */
  default long linesBefore() {
    return 0;
  }

  /** The file from its first line, where a table's layout is. Needs {@link #linesBefore}. */
  default InputStream openTop() throws IOException {
    throw new UnsupportedOperationException();
  }

  /**
   * Leaves the content's last bytes, or for null the whole file, to a later run of a log. False if
   * no more will be written to it.
   */
  default boolean holdBack(byte @Nullable [] last) throws IOException {
    return false;
  }
}
