package dev.brood.cli.filter;

import dev.brood.Filter;
import dev.brood.cli.input.Input;
import dev.brood.cli.input.records.RecordCounts;
import dev.brood.cli.shell.Progress;
import java.io.IOException;
import picocli.CommandLine.Command;

/** {@code brood add}. */
@Command(
    description = "Add keys to a filter, which grows as needed and holds its rate.",
    footer = {"  brood add words.brood --key fledgling", "  brood add words.brood new-words.txt"})
public final class AddCommand extends RewritingCommand {
  AddCommand() {
    super("added");
  }

  @Override
  RecordCounts change(Filter filter, Input input, Progress progress) throws IOException {
    BlockAdder adder = new BlockAdder(filter);
    RecordCounts totals = adder.addKeys(input, new KeyConversion(filter), progress);
    adder.flush();
    return totals;
  }
}
