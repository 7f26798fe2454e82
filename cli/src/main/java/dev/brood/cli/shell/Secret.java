package dev.brood.cli.shell;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds a password. None is taken as an argument, which other users of the machine could see. */
public final class Secret {
  public static final String PASSWORD_VARIABLE = "BROOD_PASSWORD";

  private Secret() {}

  /** The one line of the file, or without a file, the value of the environment variable. */
  public static Optional<String> from(@Nullable Path file, String variable) throws IOException {
    if (file == null) {
      return Optional.ofNullable(System.getenv(variable));
    }
    List<String> lines = TextFile.lines(file).stream().filter(line -> !line.isBlank()).toList();
    if (lines.size() != 1) {
      throw new IOException(file + ": expected one line with the password, not " + lines.size());
    }
    return Optional.of(lines.get(0));
  }
}
