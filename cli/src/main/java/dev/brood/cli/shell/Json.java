package dev.brood.cli.shell;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** The output of {@code --json}. */
public final class Json {
  private Json() {}

  /** A record, map or list as indented JSON, with a final line end. */
  public static String of(Object value) throws IOException {
    return new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(value) + "\n";
  }
}
