package dev.brood.cli;

import dev.brood.cli.shell.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Run by the build: writes the archive's man pages and completion script. */
public final class ArchiveFiles {
  private ArchiveFiles() {}

  /** Takes the archive's {@code share} directory, and the release's time as in ISO 8601. */
  public static void main(String[] args) throws IOException {
    Path share = Path.of(args[0]);
    String date = args[1].substring(0, "2000-01-01".length());
    CommandLine brood = Brood.commandLine(Streams.system(), "help");

    Path completions = Files.createDirectories(share.resolve("bash-completion/completions"));
    Files.writeString(completions.resolve("brood"), AutoComplete.bash("brood", brood));

    Path manuals = Files.createDirectories(share.resolve("man/man1"));
    new ManPage(brood.getCommandSpec(), date).saveIn(manuals);
    for (CommandLine command : brood.getSubcommands().values()) {
      new ManPage(command.getCommandSpec(), date).saveIn(manuals);
    }
  }
}
