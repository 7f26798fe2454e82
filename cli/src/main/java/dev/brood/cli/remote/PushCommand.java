package dev.brood.cli.remote;

import static dev.brood.cli.shell.Units.formatBytes;
import static dev.brood.cli.shell.Units.formatCount;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.brood.cli.shell.Arguments;
import dev.brood.cli.shell.Errors;
import dev.brood.cli.shell.Progress;
import dev.brood.cli.shell.Signature;
import dev.brood.cli.shell.Subcommand;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * {@code brood push}. The file streams to a temporary key, where the server checks all of it, and a
 * rename then puts it in place.
 */
@Command(
    description = "Send a filter file to a server, replacing the key in one step.",
    footer = {
      "  brood push words.brood words",
      "  brood push words.brood words --host db1 --tls --password-file secret.txt"
    })
public final class PushCommand extends Subcommand {
  private static final int CHUNK_BYTES = 1 << 20;
  private static final int CHUNKS_IN_FLIGHT = 16;

  /** More than a request takes besides its chunk. */
  private static final int REQUEST_OVERHEAD = 256;

  /** The server deletes the temporary key after this long, should this process be killed. */
  private static final Duration TEMPORARY_LIFE = Duration.ofMinutes(10);

  @Parameters(index = "0", paramLabel = "FILTER", description = "The filter file.")
  @SuppressWarnings("NullAway.Init")
  private Path file;

  @Parameters(index = "1", paramLabel = "KEY", description = "The key to create or replace.")
  @SuppressWarnings("NullAway.Init")
  private String name;

  @Option(
      names = "--type",
      paramLabel = "cf|bf",
      description = "Whether the key answers CF.* or BF.* commands (as it does now, or cf).")
  private Optional<KeyType> wantedType = Optional.empty();

  @Option(names = "--force", description = "Replace a full filter with an empty one.")
  private boolean force;

  @Mixin private ConnectionOptions connection;

  private final byte[] temporary = ("brood-push:" + UUID.randomUUID()).getBytes(UTF_8);

  @Override
  public Integer call() throws IOException {
    try (InputStream in = open();
        Server server = connection.connect()) {
      try {
        push(in, server);
      } catch (IOException e) {
        discardTemporary(server, e);
        throw e;
      }
    }
    return 0;
  }

  /** Returns the file's bytes after its signature. */
  private InputStream open() throws IOException {
    try {
      InputStream in = Files.newInputStream(file);
      if (Files.isDirectory(file) || !Signature.FILTER.starts(in)) {
        in.close();
        throw new IOException("not a Brood filter");
      }
      return in;
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }

  private void push(InputStream in, Server server) throws IOException {
    byte[] key = Arguments.bytes(name);
    Optional<KeyType> oldType = KeyType.of(server, key);
    KeyType type = wantedType.orElse(oldType.orElse(KeyType.CF));
    long bytes = upload(in, server, type.command("LOADCHUNK"));
    // This goes out with the last chunk, so the key never lingers without a deadline.
    if (server.call("PEXPIRE", temporary, TEMPORARY_LIFE.toMillis()).equals(0L)) {
      throw new IOException(file + ": the file is truncated, or has bytes after the filter's end");
    }
    long items = type.items(server, temporary);
    if (items == 0 && !force && oldType.isPresent() && oldType.get().items(server, key) > 0) {
      throw new IOException(
          file + " holds no keys, so '" + name + "' was kept; give --force to empty it");
    }
    server.send("MULTI");
    server.send("PERSIST", temporary);
    server.send("RENAME", temporary, key);
    server.call("EXEC");
    summarize(
        String.format(
            "pushed %s in %s to '%s' on %s, for %s commands",
            formatCount(items, "key"), formatBytes(bytes), name, server, type.command("*")));
  }

  /** Returns the file's size. The last chunk's reply is left to the next call. */
  private long upload(InputStream in, Server server, String load) throws IOException {
    List<?> limit = (List<?>) server.call("CONFIG", "GET", "proto-max-bulk-len");
    int chunkBytes =
        Math.min(CHUNK_BYTES, Integer.parseInt(Server.text(limit.get(1))) - REQUEST_OVERHEAD);
    byte[] signature = Signature.FILTER.bytes();
    server.call(load, temporary, 1, signature);
    long sent = 0;
    long size = Files.isRegularFile(file) ? Files.size(file) : Progress.UNKNOWN;
    try (Progress progress = readingProgress(size, false)) {
      byte[] chunk = in.readNBytes(chunkBytes);
      for (long chunks = 1; chunk.length > 0; chunks++) {
        if (chunks % CHUNKS_IN_FLIGHT == 0) {
          server.awaitReplies();
        }
        sent += chunk.length;
        server.send(load, temporary, 1 + sent, chunk);
        progress.advance(chunk.length);
        chunk = in.readNBytes(chunkBytes);
      }
    }
    return signature.length + sent;
  }

  private void discardTemporary(Server server, IOException failure) {
    try {
      if (server.isConnected()) {
        server.call("DEL", temporary);
      }
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
  }
}
