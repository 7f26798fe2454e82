package dev.brood.cli.filter;

import dev.brood.CuckooFilter;
import dev.brood.Filter;
import dev.brood.cli.input.Input;
import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.cli.input.records.RecordCounts;
import dev.brood.cli.shell.Progress;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code brood remove}. */
@Command(
    description = {
      "Remove stored keys from a filter, one copy for each line.",
      "Removing a key that was never stored can hide another, so if any key is certainly absent,"
          + " nothing is removed."
    },
    footer = {
      "  brood remove words.brood --key fledgling",
      "  brood remove users.brood closed.csv --column email --shrink"
    })
public final class RemoveCommand extends RewritingCommand {
  @Option(names = "--shrink", description = "Give back the space that is no longer needed.")
  private boolean shrink;

  RemoveCommand() {
    super("removed");
  }

  @Override
  RecordCounts change(Filter filter, Input input, Progress progress) throws IOException {
    BatchStep hash = new KeyConversion(filter);
    RecordCounts totals =
        input
            .pipeline(
                filter.hasher().rules(), progress, hash, List.of(batch -> remove(filter, batch)))
            .run();
    if (shrink && filter instanceof CuckooFilter cuckoo) {
      cuckoo.trimToSize();
    }
    return totals;
  }

  private void remove(Filter filter, Batch batch) {
    boolean[] removed = batch.selected();
    filter.removeEachHash(batch.hashes(), 0, batch.size(), removed, 0);
    for (int i = 0; i < batch.size(); i++) {
      if (!removed[i]) {
        throw new IllegalArgumentException(
            "'%s' is not in %s, or is listed more often than it was stored; nothing was removed"
                .formatted(batch.keyText(i), filterFile));
      }
    }
  }
}
