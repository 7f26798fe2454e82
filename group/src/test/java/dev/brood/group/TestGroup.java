package dev.brood.group;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.group.testing.FreePorts;
import dev.brood.server.BroodServer;
import dev.brood.server.ServerOptions;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.ratis.util.FileUtils;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/** Three members in this process, on free ports of loopback. */
final class TestGroup implements Closeable {
  final List<Integer> ports = new ArrayList<>();
  final List<String> notices = new CopyOnWriteArrayList<>();
  JedisClientConfig client =
      DefaultJedisClientConfig.builder().serverDefaultProtocol().timeoutMillis(60_000).build();
  MemberSetup setup = (options, members, index) -> {};

  private final Path root;
  private final Map<Integer, BroodServer> running = new HashMap<>();

  interface MemberSetup {
    void apply(ServerOptions options, Members members, int index) throws IOException;
  }

  TestGroup(Path root) {
    this.root = root;
    for (int i = 0; i < 3; i++) {
      ports.add(FreePorts.take());
    }
  }

  static void await(String what, Callable<Boolean> condition) throws Exception {
    for (int i = 0; !condition.call(); i++) {
      assertThat(i).as("rounds of waiting for " + what).isLessThan(1200);
      Thread.sleep(50);
    }
  }

  /** The reply as text, with an error's message in place of an exception. */
  static String call(Connection redis, String command, byte[]... more) {
    String[] words = command.split(" ", -1);
    CommandArguments arguments =
        new CommandArguments(() -> words[0].getBytes(UTF_8))
            .addObjects((Object[]) Arrays.copyOfRange(words, 1, words.length))
            .addObjects((Object[]) more);
    try {
      return text(redis.executeCommand(arguments));
    } catch (JedisDataException e) {
      return e.getMessage();
    }
  }

  static String text(Object reply) {
    if (reply instanceof List<?> list) {
      return list.stream().map(TestGroup::text).collect(Collectors.joining(" "));
    }
    return reply instanceof byte[] bytes ? new String(bytes, ISO_8859_1) : String.valueOf(reply);
  }

  Path directory(int index) {
    return root.resolve("member" + index);
  }

  BroodServer server(int index) {
    return running.get(index);
  }

  /** Returns the leader. */
  int startAll() throws Exception {
    for (int i = 0; i < ports.size(); i++) {
      start(i);
    }
    return awaitAll();
  }

  void start(int index) throws IOException {
    Members members =
        new Members(
            ports.stream().map(port -> "127.0.0.1:" + port).collect(Collectors.joining(",")));
    ServerOptions options =
        new ServerOptions()
            .port(ports.get(index))
            .metricsPort(0)
            .directory(directory(index))
            .notices(notices::add)
            .group(members);
    setup.apply(options, members, index);
    running.put(index, BroodServer.start(options));
  }

  void stop(int index) throws IOException {
    running.remove(index).close();
  }

  void wipe(int index) throws IOException {
    stop(index);
    FileUtils.deleteFully(directory(index));
  }

  /** Returns the leader, once it has all running members for followers. */
  int awaitAll() throws Exception {
    AtomicInteger leader = new AtomicInteger();
    await(
        "a leader that all follow",
        () -> {
          int followers = running.size() - 1;
          leader.set(-1);
          for (int index : running.keySet()) {
            if (!call(index, "DBSIZE").matches("\\d+")) {
              return false;
            }
            if (call(index, "WAIT " + followers + " 100").equals("" + followers)) {
              leader.set(index);
            }
          }
          return leader.get() >= 0;
        });
    return leader.get();
  }

  void awaitNotice(String part) throws Exception {
    await(
        "the notice '" + part + "'", () -> notices.stream().anyMatch(line -> line.contains(part)));
  }

  Connection connect(int index) {
    return new Connection(new HostAndPort("127.0.0.1", ports.get(index)), client);
  }

  String call(int index, String command, byte[]... more) {
    try (Connection redis = connect(index)) {
      return call(redis, command, more);
    } catch (JedisConnectionException e) {
      return "disconnected";
    }
  }

  @Override
  public void close() throws IOException {
    for (int index : List.copyOf(running.keySet())) {
      stop(index);
    }
  }
}
