package dev.brood.cli.dedup;

import dev.brood.cli.input.Batch;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.InstantSource;

/** What {@code dedup} remembers of the lines that it has printed. */
interface Memory {
  /** Fills the batch's hashes. Called by many threads at once. */
  void hash(Batch batch);

  /** Selects the batch's new lines and remembers them. Called for one batch at a time, in order. */
  void selectNew(Batch batch);

  void writeTo(DataOutputStream out) throws IOException;

  /** An empty memory; {@code expectedLines} is 0 if there is no estimate. */
  static Memory create(Settings settings, long expectedLines, InstantSource clock) {
    if (!settings.isExact()) {
      return settings.forgets()
          ? FilterWindowMemory.create(settings, expectedLines, clock)
          : FilterMemory.create(settings, expectedLines);
    }
    Digester digester = new Digester(new SecureRandom().nextLong(), settings.rules());
    return settings.forgets()
        ? new ExactWindowMemory(digester, settings.window(), clock)
        : new ExactMemory(digester);
  }

  /** Reads what {@link #writeTo} wrote under the same settings. */
  static Memory readFrom(DataInputStream in, Settings settings, InstantSource clock)
      throws IOException {
    if (!settings.isExact()) {
      return settings.forgets()
          ? FilterWindowMemory.readFrom(in, clock)
          : FilterMemory.readFrom(in);
    }
    Digester digester = new Digester(in.readLong(), settings.rules());
    return settings.forgets()
        ? new ExactWindowMemory(digester, settings.window(), clock).readEntries(in)
        : ExactMemory.readFrom(in, digester);
  }
}
