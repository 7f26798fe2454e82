package dev.brood.cli.input;

import dev.brood.KeyRules;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The options that make keys equal, which a file stores. */
public final class RuleOptions {
  @Option(
      names = {"-i", "--ignore-case"},
      description = "Overlook case. A saved file remembers this.")
  private boolean ignoreCase;

  @Option(names = "--trim", description = "Overlook spaces around keys. Also remembered.")
  private boolean trim;

  /** The rules for a new file. */
  public KeyRules rules() {
    return new KeyRules(ignoreCase, trim);
  }

  /** A file's rules apply without being given, but one that it lacks cannot be added later. */
  public void requireAllowedBy(KeyRules stored, Path file) {
    if ((ignoreCase && !stored.ignoreCase()) || (trim && !stored.trim())) {
      String option = ignoreCase && !stored.ignoreCase() ? "--ignore-case" : "--trim";
      throw new IllegalArgumentException(
          file + " was made without " + option + ", which cannot be added later; make it again");
    }
  }
}
