package dev.brood.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.server.testing.Wire;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.RedisClient;

class EmbeddingTest {
  @Test
  void theManualsExampleKeepsItsItem(@TempDir Path directory) throws IOException {
    // snippet-start: embed
    ServerOptions options = new ServerOptions().port(0).directory(directory).maxMemory(1 << 20);
    try (BroodServer server = BroodServer.start(options);
        RedisClient client = RedisClient.create("127.0.0.1", server.address().getPort())) {
      client.cfAdd("seen", "alice");
    }
    // snippet-end: embed
    try (BroodServer server = BroodServer.start(options);
        Wire wire = new Wire(server.address().getPort())) {
      assertThat(wire.ask("CF.EXISTS seen alice")).isEqualTo(":1");
    }
  }
}
