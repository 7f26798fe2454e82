package dev.brood.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.server.testing.ServerFixture;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.protocol.ProtocolVersion;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.redisson.Redisson;
import org.redisson.api.RCuckooFilter;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.bloom.BFInsertParams;
import redis.clients.jedis.bloom.BFReserveParams;
import redis.clients.jedis.bloom.CFReserveParams;

@Timeout(120)
class ClientLibrariesTest extends ServerFixture {
  @Test
  void jedisWithItsDefaults() {
    try (RedisClient redis = RedisClient.create("127.0.0.1", port())) {
      redis.cfReserve("seen", 1_000_000);
      redis.cfAdd("seen", "alice");
      assertThat(redis.cfExists("seen", "alice")).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RESP2", "RESP3"})
  void jedis(RedisProtocol protocol) throws IOException {
    restart(options -> options.password("sesame"));
    DefaultJedisClientConfig.Builder config = DefaultJedisClientConfig.builder().protocol(protocol);
    config.password("sesame").database(2).clientName("test").timeoutMillis(60_000);
    try (RedisClient redis =
        RedisClient.builder()
            .hostAndPort("127.0.0.1", port())
            .clientConfig(config.build())
            .build()) {
      redis.cfReserve("k", 1_000_000, CFReserveParams.reserveParams().bucketSize(4));
      assertThat(redis.cfInsertNx("k", "a", "a")).containsExactly(true, false);
      try (AbstractPipeline pipeline = redis.pipelined()) {
        for (int item = 0; item < 100_000; item++) {
          pipeline.cfAdd("k", "item" + item);
        }
      }
      try (AbstractTransaction transaction = redis.multi()) {
        transaction.cfDel("k", "a");
        transaction.cfMExists("k", "item7");
        assertThat(transaction.exec()).containsExactly(true, List.of(true));
      }
      for (Map.Entry<Long, byte[]> chunk = redis.cfScanDump("k", 0);
          chunk.getKey() != 0;
          chunk = redis.cfScanDump("k", chunk.getKey())) {
        redis.cfLoadChunk("copy", chunk.getKey(), chunk.getValue());
      }
      assertThat(redis.cfInfo("k")).containsEntry("Bucket size", 4L);
      assertThat(redis.cfInfo("copy")).containsEntry("Number of items inserted", 100_000L);
      assertThat(redis.cfExists("copy", "item99999")).isTrue();

      redis.bfReserve("b", 1e-9, 1000, BFReserveParams.reserveParams().expansion(4));
      assertThat(redis.bfAdd("b", "x")).isTrue();
      assertThat(redis.bfMAdd("b", "x", "y")).containsExactly(false, true);
      assertThat(redis.bfInsert("b", BFInsertParams.insertParams().noCreate(), "z"))
          .containsExactly(true);
      assertThat(redis.bfInfo("b"))
          .containsEntry("Capacity", 1000L)
          .containsEntry("Expansion rate", 4L);
      for (Map.Entry<Long, byte[]> chunk = redis.bfScanDump("b", 0);
          chunk.getKey() != 0;
          chunk = redis.bfScanDump("b", chunk.getKey())) {
        redis.bfLoadChunk("b2", chunk.getKey(), chunk.getValue());
      }
      assertThat(redis.bfCard("b2")).isEqualTo(3);
      assertThat(redis.bfExists("b2", "x")).isTrue();
      assertThat(redis.bfMExists("b2", "z", "w")).containsExactly(true, false);
    }
  }

  @ParameterizedTest
  @EnumSource
  void lettuce(ProtocolVersion protocol) {
    try (io.lettuce.core.RedisClient client =
        io.lettuce.core.RedisClient.create(RedisURI.create("127.0.0.1", port()))) {
      client.setOptions(ClientOptions.builder().protocolVersion(protocol).build());
      RedisCommands<String, String> redis = client.connect().sync();
      assertThat(redis.cfInsert("k", "a", "b")).containsExactly(true, true);
      assertThat(redis.cfAddNx("k", "a")).isFalse();
      assertThat(redis.cfInfo("k").getNumberOfItemsInserted()).isEqualTo(2);
      redis.watch("k");
      redis.multi();
      redis.cfDel("k", "a");
      assertThat(redis.exec()).containsExactly(true);
      redis.restore("copy", 0, redis.dump("k"));
      assertThat(redis.cfMExists("copy", "b")).containsExactly(true);
      assertThat(redis.scan().getKeys()).containsExactly("k", "copy");
      assertThat(redis.info("keyspace")).contains("db0:keys=2");
      assertThat(redis.command()).isNotEmpty();

      assertThat(redis.bfReserve("b", 1e-9, 1000)).isEqualTo("OK");
      assertThat(redis.bfAdd("b", "x")).isTrue();
      assertThat(redis.bfMAdd("b", "x", "y")).containsExactly(false, true);
      assertThat(redis.bfInsert("b", "z", "x")).containsExactly(true, false);
      assertThat(redis.bfInfo("b").getCapacity()).isEqualTo(1000);
      for (var chunk = redis.bfScanDump("b", 0);
          chunk.getIterator() != 0;
          chunk = redis.bfScanDump("b", chunk.getIterator())) {
        redis.bfLoadChunk("b2", chunk.getIterator(), chunk.getData());
      }
      assertThat(redis.bfCard("b2")).isEqualTo(3);
      assertThat(redis.bfExists("b2", "x")).isTrue();
      assertThat(redis.bfMExists("b2", "z", "w")).containsExactly(true, false);
    }
  }

  @Test
  void redissonWorksAndItsScriptedExpireFailsAtOnce() {
    Config config = new Config();
    config.useSingleServer().setAddress("redis://127.0.0.1:" + port()).setTimeout(60_000);
    RedissonClient redisson = Redisson.create(config);
    try {
      RCuckooFilter<String> filter = redisson.getCuckooFilter("k");
      filter.init(1000);
      assertThat(filter.add("a")).isTrue();
      assertThat(filter.addIfAbsent("a")).isFalse();
      filter.rename("renamed");
      assertThat(filter.exists(List.of("a"))).containsExactly("a");
      assertThat(filter.sizeInMemory()).isGreaterThan(1000);
      assertThat(filter.remainTimeToLive()).isEqualTo(-1);
      assertThatThrownBy(() -> filter.expire(Duration.ofHours(1)))
          .hasMessageContaining("no scripting");
      assertThat(filter.delete()).isTrue();
    } finally {
      redisson.shutdown();
    }
  }
}
