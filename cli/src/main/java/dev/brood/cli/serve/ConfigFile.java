package dev.brood.cli.serve;

import dev.brood.cli.shell.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** A file with one option on each line. Each is parsed as if it had been on the command line. */
final class ConfigFile {
  static final String OPTION = "--config";

  /** Such as {@code port 7000}, {@code port = 7000}, {@code port: 7000} or {@code --port=7000}. */
  private static final Pattern SETTING =
      Pattern.compile("(?:--)?(\\w[\\w-]*+)(?:\\h*+=|\\h*+:(?!\\H)|(?!\\H))(.*)");

  /** What follows the name: text in either kind of quotes or in none, then perhaps a comment. */
  private static final Pattern VALUE =
      Pattern.compile("\\h*?(?:([\"'])(.*)\\1|(|[^\"'#\\h].*?))(?:\\h++#.*|\\h*+)");

  private final Path file;
  private final CommandLine command;
  private final Map<OptionSpec, Object> values = new HashMap<>();

  private ConfigFile(Path file, CommandLine command) {
    this.file = file;
    this.command = command;
  }

  /** Sets those of a parsed command's options that its command line did not. */
  static void apply(Path file, CommandLine command) throws IOException {
    Map<OptionSpec, Object> typed = new HashMap<>();
    command
        .getParseResult()
        .matchedOptions()
        .forEach(option -> typed.put(option, option.getValue()));
    ConfigFile config = new ConfigFile(file, command);
    List<String> lines = TextFile.lines(file);
    for (int at = 0; at < lines.size(); at++) {
      try {
        config.read(lines.get(at).strip());
      } catch (IllegalArgumentException | ParameterException e) {
        throw new IOException(file + ", line " + (at + 1) + ": " + e.getMessage(), e);
      }
    }
    config.values.putAll(typed);
    config.values.forEach(OptionSpec::setValue);
  }

  private void read(String line) {
    if (line.isEmpty() || line.startsWith("#")) {
      return;
    }
    // No message quotes the line, since somebody may have put a password in it.
    Matcher setting = SETTING.matcher(line);
    if (!setting.matches()) {
      throw new IllegalArgumentException("expected an option's name and value, as in 'port 7000'");
    }
    String name = setting.group(1).toLowerCase(Locale.ROOT).replace('_', '-');
    OptionSpec option = command.getCommandSpec().optionsMap().get("--" + name);
    if (option == null || option.usageHelp() || option.longestName().equals(OPTION)) {
      throw new IllegalArgumentException(
          "there is no option '" + name + "' (see 'brood serve --help')");
    }
    if (values.containsKey(option)) {
      throw new IllegalArgumentException("'" + name + "' is given twice");
    }
    Matcher value = VALUE.matcher(setting.group(2));
    if (!value.matches()) {
      throw new IllegalArgumentException("the value of '" + name + "' has unbalanced quotes");
    }
    String text = Objects.requireNonNullElse(value.group(2), value.group(3));
    command.parseArgs("--" + name + "=" + argument(option, text));
    values.put(option, option.getValue());
  }

  private String argument(OptionSpec option, String text) {
    if (option.typeInfo().isBoolean()) {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "", "yes" -> "true";
        case "no" -> "false";
        default -> text;
      };
    }
    if (text.isEmpty()) {
      throw new IllegalArgumentException(option.longestName() + " needs a value");
    }
    // The file must mean the same wherever the server is started.
    boolean isPath = option.auxiliaryTypes()[0] == Path.class;
    return isPath ? file.resolveSibling(text).toString() : text;
  }
}
