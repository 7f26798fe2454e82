package dev.brood.cli;

import dev.brood.cli.shell.Subcommand;
import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code brood completion}. */
@Command(
    description = "Print a completion script for bash and zsh.",
    footer = "  source <(brood completion)")
final class CompletionCommand extends Subcommand {
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    print(AutoComplete.bash("brood", spec.root().commandLine()));
    return 0;
  }
}
