package dev.brood.cli.dedup;

import dev.brood.KeyRules;
import dev.brood.cli.input.Batch;
import dev.brood.cli.input.Input;
import dev.brood.cli.input.Pipeline;
import dev.brood.cli.input.RecordPrinter;
import dev.brood.cli.input.Step;
import dev.brood.cli.shell.Progress;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/** What {@code dedup} remembers of the lines that it has printed. */
interface Memory {
  /** Fills the batch's hashes. Called by many threads at once. */
  void hash(Batch batch);

  /** The ordered steps that select a batch's new lines and remember them. */
  List<Step> selectionSteps();

  /** Prints the input's new lines when it is run. */
  default Pipeline pipeline(Input input, KeyRules rules, Progress progress, RecordPrinter printer) {
    List<Step> ordered = new ArrayList<>(selectionSteps());
    ordered.add(printer);
    return input.pipeline(rules, progress, this::hash, ordered);
  }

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
