package dev.brood.cli.remote;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Which commands a key answers. A filter file is the same for both. */
enum KeyType {
  CF,
  BF;

  /** The type of a key, unless it is missing. */
  static Optional<KeyType> of(Server server, byte[] key) throws IOException {
    return switch (Server.text(server.call("TYPE", key))) {
      case "none" -> Optional.empty();
      case "MBbloomCF" -> Optional.of(CF);
      case "MBbloom--" -> Optional.of(BF);
      default -> throw new IOException(server + ": the key holds no filter that is known here");
    };
  }

  String command(String verb) {
    return name() + "." + verb;
  }

  long items(Server server, byte[] key) throws IOException {
    List<?> fields = (List<?>) server.call(command("INFO"), key);
    int name = fields.stream().map(Server::text).toList().indexOf("Number of items inserted");
    return (Long) fields.get(name + 1);
  }
}
