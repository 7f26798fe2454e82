package dev.brood.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.server.BroodServer;
import dev.brood.server.ServerOptions;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.h2.jdbcx.JdbcConnectionPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.exceptions.JedisException;

/** Two instances, each with its own client of one server, on one table. */
class SharedNegativeCacheTest {
  private final JdbcConnectionPool database =
      JdbcConnectionPool.create("jdbc:h2:mem:" + UUID.randomUUID(), "", "");
  private final UserTable table = new UserTable(database);
  private BroodServer server;
  private SharedNegativeCache first;
  private SharedNegativeCache second;

  @BeforeEach
  void start() throws Exception {
    table.create(2_500);
    server = BroodServer.start(new ServerOptions().port(0).noPersistence());
    first = instance();
    second = instance();
    first.fill();
  }

  private SharedNegativeCache instance() {
    String host = server.address().getAddress().getHostAddress();
    return new SharedNegativeCache(table, RedisClient.create(host, server.address().getPort()));
  }

  @AfterEach
  void stop() throws Exception {
    first.server().close();
    second.server().close();
    server.close();
    database.dispose();
  }

  @Test
  void eachFindsTheOthersRowsAndSkipsAbsentOnes() throws SQLException {
    first.put("ann@example.org", "Ann");
    second.put("bo@example.org", "Bo");

    assertThat(second.get("ann@example.org")).contains("Ann");
    assertThat(first.get("bo@example.org")).contains("Bo");
    assertThat(second.get("2500@example.org")).isPresent();
    assertThat(IntStream.range(0, 200).filter(i -> second.isCertainlyAbsent(i + "@example.net")))
        .hasSizeGreaterThan(190);
  }

  @Test
  void rowsWrittenWhileTheFilterIsFilledAgainAreFound() throws Exception {
    FutureTask<Boolean> writes =
        new FutureTask<>(
            () -> {
              for (int i = 0; i < 300; i++) {
                second.put(i + "@example.net", "New");
                assertThat(second.get(i + "@example.net")).isPresent();
              }
              return true;
            });
    new Thread(writes).start();
    do {
      first.fill();
    } while (!writes.isDone());

    assertThat(writes.get()).isTrue();
    assertThat(IntStream.range(0, 300)).noneMatch(i -> first.isCertainlyAbsent(i + "@example.net"));
  }

  @Test
  void aLostFilterOrServerHidesNoRow() throws Exception {
    first.server().del(SharedNegativeCache.FILTER);
    first.put("ann@example.org", "Ann");
    assertThat(second.get("1@example.org")).isPresent();

    server.close();

    assertThat(second.get("ann@example.org")).isPresent();
    assertThatThrownBy(() -> first.put("bo@example.org", "Bo")).isInstanceOf(JedisException.class);
    assertThat(table.lookup("bo@example.org")).isEmpty();
  }
}
