package dev.brood.group.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.masterreplica.MasterReplica;
import io.lettuce.core.output.BooleanOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

final class LettuceClient implements GroupClient {
  private final RedisAsyncCommands<String, String> redis;

  private record Name(String text) implements ProtocolKeyword {
    @Override
    public byte[] getBytes() {
      return text.getBytes(UTF_8);
    }

    @Override
    public String toString() {
      return text;
    }
  }

  /** One that listens for switches, or a plain one, which asks again when it is disconnected. */
  LettuceClient(List<Integer> ports, boolean listens) {
    RedisURI.Builder builder = RedisURI.builder().withSentinelMasterId("brood");
    ports.forEach(port -> builder.withSentinel("127.0.0.1", port));
    RedisURI uri = builder.withTimeout(Duration.ofSeconds(5)).build();
    RedisClient client = RedisClient.create();
    redis =
        (listens ? MasterReplica.connect(client, StringCodec.UTF8, uri) : client.connect(uri))
            .async();
  }

  @Override
  public int[] run(List<String> commands) {
    List<CompletableFuture<Integer>> replies = commands.stream().map(this::send).toList();
    return replies.stream().mapToInt(CompletableFuture::join).toArray();
  }

  private CompletableFuture<Integer> send(String command) {
    List<String> words = List.of(command.split(" ", -1));
    CommandArgs<String, String> arguments =
        new CommandArgs<>(StringCodec.UTF8).addValues(words.subList(1, words.size()));
    try {
      return redis
          .dispatch(new Name(words.get(0)), new BooleanOutput<>(StringCodec.UTF8), arguments)
          .toCompletableFuture()
          .handle((reply, failure) -> failure != null ? UNKNOWN : JedisClient.number(reply))
          .completeOnTimeout(UNKNOWN, 6, TimeUnit.SECONDS);
    } catch (RedisException noLeader) {
      return CompletableFuture.completedFuture(UNKNOWN);
    }
  }
}
