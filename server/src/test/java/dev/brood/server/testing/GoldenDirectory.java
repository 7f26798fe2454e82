package dev.brood.server.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A data directory in the first format version, with every kind of file and record. */
public final class GoldenDirectory {
  public static final Path PATH = Path.of("src/test/resources/data-v1");

  private GoldenDirectory() {}

  public static void copyTo(Path directory) throws IOException {
    for (String name : PATH.toFile().list()) {
      Files.copy(PATH.resolve(name), directory.resolve(name));
    }
  }

  /** The commands that made it. */
  public static void fill(Wire wire, Path directory) throws IOException {
    wire.ask("CF.RESERVE first 100 BUCKETSIZE 4 MAXITERATIONS 50 EXPANSION 2");
    wire.ones("CF.INSERT first ITEMS", 0, 100);
    run(wire, "CF.DEL first 0", "PEXPIREAT first 9000000000000", "CF.ADD deleted a", "SAVE");

    wire.load("loaded", wire.dump("first", 0));
    wire.ones("CF.INSERT first ITEMS", 100, 300);
    run(wire, "CF.DEL first 1", "RENAME first renamed", "DEL deleted");

    // A snapshot that cannot replace its file leaves two logs, as a crash during one does.
    Path snapshot = directory.resolve("snapshot");
    Path aside = Files.move(snapshot, directory.resolve("aside"));
    Files.createDirectory(snapshot);
    wire.ask("SAVE");
    Files.delete(snapshot);
    Files.move(aside, snapshot);

    run(wire, "CF.RESERVE fixed 4 EXPANSION 0 ERROR 1e-9", "CF.INSERT fixed ITEMS a b c d e");
    run(
        wire,
        "CF.DEL fixed a",
        "CF.COMPACT fixed",
        "CF.ADD fixed e",
        "PEXPIREAT fixed 8000000000000");
    run(
        wire,
        "SELECT 3",
        "CF.INSERT automatic ITEMS a a",
        "SELECT 5",
        "CF.ADD flushed a",
        "FLUSHDB");
  }

  private static void run(Wire wire, String... commands) throws IOException {
    for (String command : List.of(commands)) {
      wire.ask(command);
    }
  }
}
