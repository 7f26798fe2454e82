package dev.brood.cli.dedup;

import dev.brood.WritableFilter;
import dev.brood.cli.dedup.DigestWindow.Clocks;
import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.List;

/** What {@code dedup} remembers of the lines that it has printed. */
interface SeenLines {
  /** Fills the batch's hashes. Called by many threads at once. */
  void hash(Batch batch);

  /** The ordered steps that select a batch's new lines and remember them. */
  List<BatchStep> selectionSteps();

  /** The number of longs that {@link #hash} gives each key. */
  int longsAHash();

  void writeTo(DataOutputStream out) throws IOException;

  /** Nothing seen yet; {@code expectedLines} is 0 if there is no estimate. */
  static SeenLines create(DedupMode mode, long expectedLines) {
    if (!mode.isExact()) {
      return new LineFilter(LineFilter.newFilter(mode, expectedLines), mode.window());
    }
    Digester digester = new Digester(new SecureRandom().nextLong(), mode.rules());
    return mode.forgets()
        ? new DigestWindow(digester, mode.window(), Clocks.SYSTEM)
        : new DigestSet(digester);
  }

  /** Reads what {@link #writeTo} wrote under the same mode. */
  static SeenLines readFrom(DataInputStream in, DedupMode mode) throws IOException {
    if (!mode.isExact()) {
      return new LineFilter(WritableFilter.readFrom(in), mode.window());
    }
    Digester digester = new Digester(in.readLong(), mode.rules());
    return mode.forgets()
        ? new DigestWindow(digester, mode.window(), Clocks.SYSTEM).readEntries(in)
        : DigestSet.readFrom(in, digester);
  }
}
