package dev.brood.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Locale;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A command's help as a man page. Picocli's own generator would need Asciidoctor and Ruby. */
final class ManPage {
  private final String name;
  private final StringBuilder roff = new StringBuilder();

  ManPage(CommandSpec command, String date) {
    name = command.qualifiedName("-");
    String title = name.toUpperCase(Locale.ROOT);
    roff.append(".TH %s 1 %s \"%s\"\n".formatted(title, date, command.root().version()[0]));
    String[] description = command.usageMessage().description();
    section("NAME").text(name + " - " + description[0]);
    Help help = new Help(command, Help.defaultColorScheme(Help.Ansi.OFF));
    section("SYNOPSIS").text(help.synopsis(0).strip().replaceAll("\\s+", " "));
    section("DESCRIPTION").text(String.join(" ", description));
    options(command);
    if (command.parent() == null) {
      overview(command);
    }
    section("EXAMPLES").roff.append(".nf\n");
    for (String example : command.usageMessage().footer()) {
      text(example.replace("%%", "%").strip());
    }
    roff.append(".fi\n");
    if (command.parent() != null) {
      section("SEE ALSO").text("brood(1)");
    }
  }

  void saveIn(Path directory) throws IOException {
    Files.writeString(directory.resolve(name + ".1"), roff);
  }

  private void options(CommandSpec command) {
    section("OPTIONS");
    command.positionalParameters().forEach(argument -> item(argument.paramLabel(), argument));
    command.options().stream()
        .filter(option -> !option.hidden())
        .sorted(Comparator.comparingInt(OptionSpec::order))
        .forEach(
            option -> {
              String value = option.arity().max() == 0 ? "" : " " + option.paramLabel();
              item(String.join(", ", option.names()) + value, option);
            });
  }

  private void overview(CommandSpec brood) {
    section("COMMANDS");
    brood
        .subcommands()
        .forEach(
            (word, command) ->
                item(word, command.getCommandSpec().usageMessage().description()[0]));
    section("EXIT STATUS");
    item("0", "Success.");
    item("1", "The check command selected no line.");
    item("2", "An error.");
    item("141", "The reader of the output closed the pipe.");
    section("ENVIRONMENT");
    item("JAVA_HOME", "The Java to use, version 17 or later. By default, the one on the PATH.");
    item("BROOD_OPTS", "Extra options for Java, such as -Xmx8g.");
    item("BROOD_CACHE", "Where to keep the file that speeds up starting. Empty for nowhere.");
    section("SEE ALSO");
    text(
        brood.subcommands().keySet().stream()
            .map(c -> "brood-" + c + "(1)")
            .collect(joining(", ")));
  }

  private ManPage section(String heading) {
    roff.append(".SH ").append(heading).append('\n');
    return this;
  }

  private void item(String term, ArgSpec described) {
    item(term, String.join(" ", described.description()));
  }

  private void item(String term, String meaning) {
    roff.append(".TP\n.B\n");
    text(term);
    text(meaning);
  }

  /** Escapes what roff would read as a request, or print as typography that a shell refuses. */
  private void text(String line) {
    String escaped = line.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq");
    roff.append(line.startsWith(".") ? "\\&" : "").append(escaped).append('\n');
  }
}
