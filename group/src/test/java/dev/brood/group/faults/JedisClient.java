package dev.brood.group.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.Response;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

final class JedisClient implements GroupClient {
  private final RedisSentinelClient redis;

  JedisClient(List<Integer> ports) {
    redis =
        RedisSentinelClient.builder()
            .masterName("brood")
            .sentinels(
                ports.stream()
                    .map(port -> new HostAndPort("127.0.0.1", port))
                    .collect(Collectors.toSet()))
            .build();
  }

  static CommandArguments arguments(String command) {
    String[] words = command.split(" ", -1);
    return new CommandArguments(() -> words[0].getBytes(UTF_8))
        .addObjects((Object[]) Arrays.copyOfRange(words, 1, words.length));
  }

  /** RESP3 has booleans where RESP2 has numbers. */
  static int number(Object reply) {
    if (reply instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    return reply instanceof Long number ? number.intValue() : UNKNOWN;
  }

  @Override
  public int[] run(List<String> commands) {
    List<Response<Object>> replies = new ArrayList<>();
    try (AbstractPipeline pipeline = redis.pipelined()) {
      commands.forEach(command -> replies.add(pipeline.sendCommand(arguments(command))));
    } catch (JedisException e) {
      return commands.stream().mapToInt(command -> UNKNOWN).toArray();
    }
    return replies.stream().mapToInt(JedisClient::outcome).toArray();
  }

  private static int outcome(Response<Object> reply) {
    try {
      return number(reply.get());
    } catch (JedisDataException e) {
      return UNKNOWN;
    }
  }
}
