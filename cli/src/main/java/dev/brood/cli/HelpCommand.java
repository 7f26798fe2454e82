package dev.brood.cli;

import dev.brood.cli.shell.Subcommand;
import java.io.IOException;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.apache.commons.text.similarity.JaroWinklerSimilarity;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code brood help}. */
@Command(description = "Show a command's options, with examples.", footer = "  brood help dedup")
final class HelpCommand extends Subcommand {
  private static final double CLOSE_ENOUGH = 0.8;

  @Spec private CommandSpec spec;

  @Parameters(arity = "0..1", paramLabel = "COMMAND", description = "Without one, list them all.")
  private @Nullable String name;

  @Override
  public Integer call() throws IOException {
    CommandLine brood = spec.root().commandLine();
    CommandLine command = name == null ? brood : brood.getSubcommands().get(name);
    if (command == null) {
      throw new IllegalArgumentException(noSuchCommand(String.valueOf(name)));
    }
    print(command.getUsageMessage());
    return 0;
  }

  /** The message for a mistyped command, with the one that was probably meant. */
  static String noSuchCommand(String typed) {
    JaroWinklerSimilarity similarity = new JaroWinklerSimilarity();
    ToDoubleFunction<String> likeness =
        command -> similarity.apply(typed.toLowerCase(Locale.ROOT), command);
    String advice =
        Brood.subcommands().keySet().stream()
            .max(Comparator.comparingDouble(likeness))
            .filter(command -> likeness.applyAsDouble(command) >= CLOSE_ENOUGH)
            .map(command -> "did you mean '" + command + "'?")
            .orElse("see 'brood help'");
    return "there is no command '" + typed + "'; " + advice;
  }
}
