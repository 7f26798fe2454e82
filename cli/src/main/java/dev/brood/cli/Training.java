package dev.brood.cli;

import dev.brood.cli.shell.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Run by the launcher: goes through the main commands, so that Java can list their classes. */
public final class Training {
  private Training() {}

  /** Takes an empty directory to work in. */
  public static void main(String[] args) throws IOException {
    String keys = Files.writeString(Path.of(args[0], "keys"), "id,key\n1,a\n").toString();
    String records = Files.writeString(Path.of(args[0], "records"), "{\"key\":1}\n").toString();
    String filter = Path.of(args[0], "filter").toString();
    String[][] commands = {
      {"build", keys, "-o", filter + ".large", "--keys", "4M"},
      {"check", filter + ".large", "--key", "a"},
      {"build", keys, "-o", filter},
      {"check", filter, keys},
      {"dedup", keys},
      {"dedup", records, "--field", "key"},
      {"dedup", keys, "--rate", "1e-6", "--column", "key"}
    };
    for (String[] command : commands) {
      Brood.run(Streams.system(), command);
    }
  }
}
