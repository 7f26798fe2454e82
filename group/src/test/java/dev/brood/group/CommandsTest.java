package dev.brood.group;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.server.BroodServer;
import dev.brood.server.ServerOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Connection;

/** What clients see of a group that is well. */
@Tag("slow")
class CommandsTest {
  private static TestGroup group;
  private static int leader;
  private static int follower;

  @BeforeAll
  static void start(@TempDir Path root) throws Exception {
    group = new TestGroup(root);
    leader = group.startAll();
    follower = (leader + 1) % 3;
  }

  @AfterAll
  static void stop() throws IOException {
    group.close();
  }

  @Test
  void aFollowerFindsEachAddAsSoonAsItIsAcknowledged() {
    try (Connection writer = group.connect(leader);
        Connection reader = group.connect(follower)) {
      for (int item = 0; item < 50; item++) {
        assertThat(TestGroup.call(writer, "CF.ADD fresh " + item)).isEqualTo("1");
        assertThat(TestGroup.call(reader, "CF.EXISTS fresh " + item)).isEqualTo("1");
      }
    }
  }

  @Test
  void aFollowerRefusesWritesAndTheTransactionsThatHoldThem() {
    try (Connection redis = group.connect(follower)) {
      assertThat(TestGroup.call(redis, "BF.ADD k a")).startsWith("READONLY");
      assertThat(TestGroup.call(redis, "WATCH k")).startsWith("READONLY");
      assertThat(TestGroup.call(redis, "MULTI")).isEqualTo("OK");
      assertThat(TestGroup.call(redis, "DEL k")).startsWith("READONLY");
      assertThat(TestGroup.call(redis, "EXEC")).startsWith("EXECABORT");
      assertThat(TestGroup.call(redis, "WAIT 1 0")).startsWith("ERR WAIT cannot");
    }
  }

  @Test
  void aKeyExpiresOnAFollowerThatTheLeaderIsNeverAskedFor() throws Exception {
    group.call(leader, "BF.ADD brief a");
    group.call(leader, "EXPIRE brief 1000");
    assertThat(Integer.parseInt(group.call(follower, "TTL brief"))).isBetween(900, 1000);
    group.call(leader, "PEXPIRE brief 50");
    Thread.sleep(51);
    assertThat(group.call(follower, "EXISTS brief")).isEqualTo("0");
  }

  @Test
  void aCommitLargerThanAnEntryArrivesWhole() {
    String items = IntStream.range(0, 600_000).mapToObj(i -> " " + i).collect(Collectors.joining());
    group.call(leader, "CF.INSERT many ITEMS" + items);
    assertThat(group.call(follower, "CF.MEXISTS many" + items))
        .hasSize(1_199_999)
        .doesNotContain("0");
  }

  @Test
  void aLoadLargerThanAnEntryArrivesWhole() {
    group.call(leader, "CF.RESERVE large 4000000");
    group.call(leader, "CF.ADD large a");
    byte[] dump = group.call(follower, "DUMP large").getBytes(ISO_8859_1);
    assertThat(dump.length).isGreaterThan(5 << 20);
    assertThat(group.call(leader, "RESTORE copy 0", dump)).isEqualTo("OK");
    assertThat(group.call(follower, "CF.MEXISTS copy a b")).isEqualTo("1 0");
  }

  @Test
  void everyMemberIsASentinel() {
    String port = group.ports.get(leader).toString();
    for (int member = 0; member < 3; member++) {
      assertThat(group.call(member, "SENTINEL get-master-addr-by-name brood"))
          .isEqualTo("127.0.0.1 " + port);
      assertThat(group.call(member, "SENTINEL masters"))
          .contains("name brood", "port " + port, "flags master", "num-other-sentinels 2");
      assertThat(group.call(member, "SENTINEL sentinels brood").split("flags sentinel", -1))
          .hasSize(3);
    }
    assertThat(group.call(leader, "SENTINEL replicas brood"))
        .contains("port " + group.ports.get(follower) + " flags slave");
    assertThat(group.call(leader, "SENTINEL get-master-addr-by-name other")).isEqualTo("null");
    assertThat(group.call(leader, "SENTINEL master other")).startsWith("ERR No such master");
  }

  @Test
  void aSubscriberIsAnsweredInArrays() {
    try (Connection redis = group.connect(follower)) {
      assertThat(TestGroup.call(redis, "PSUBSCRIBE *")).isEqualTo("psubscribe * 1");
      assertThat(TestGroup.call(redis, "PING")).isEqualTo("pong ");
      assertThat(TestGroup.call(redis, "SUBSCRIBE " + "x".repeat(300))).startsWith("ERR");
      assertThat(TestGroup.call(redis, "PUNSUBSCRIBE")).isEqualTo("punsubscribe * 0");
      assertThat(TestGroup.call(redis, "PING")).isEqualTo("PONG");
    }
  }

  @Test
  void rolesAreToldAlikeEverywhere() throws IOException {
    group.call(leader, "CF.ADD told a");
    assertThat(group.call(leader, "WAIT 2 0")).isEqualTo("2");
    assertThat(group.call(leader, "WAIT 3 20")).isEqualTo("2");
    assertThat(group.call(leader, "ROLE")).matches("master \\d+( 127.0.0.1 \\d+ \\d+){2}");
    assertThat(group.call(follower, "ROLE"))
        .startsWith("slave 127.0.0.1 " + group.ports.get(leader) + " connected");
    assertThat(group.call(follower, "HELLO")).contains("role replica");
    assertThat(group.call(leader, "INFO replication"))
        .contains("role:master", "connected_slaves:2");
    assertThat(group.call(follower, "INFO replication"))
        .contains("role:slave", "master_port:" + group.ports.get(leader), "master_link_status:up");
    assertThat(get(leader, "/leader")).startsWith("HTTP/1.1 200");
    assertThat(get(follower, "/leader")).startsWith("HTTP/1.1 503");
    assertThat(get(follower, "/health")).startsWith("HTTP/1.1 200");
    assertThat(get(leader, "/metrics"))
        .contains("brood_server_group_leader 1.0", "brood_server_group_followers 2.0")
        .contains("brood_server_group_term ", "brood_server_group_lag_entries ");
    assertThat(get(follower, "/metrics")).contains("brood_server_group_leader 0.0");
  }

  @Test
  void aSingleServerOpensWhatAnyMemberSaves(@TempDir Path elsewhere) throws IOException {
    for (int member : List.of(leader, follower)) {
      group.call(leader, "BF.ADD saved " + member);
      assertThat(group.call(member, "SAVE")).isEqualTo("OK");
      Path copy = Files.createDirectory(elsewhere.resolve("from" + member));
      Files.copy(group.directory(member).resolve("snapshot"), copy.resolve("snapshot"));
      try (BroodServer single =
              BroodServer.start(new ServerOptions().port(0).directory(copy).notices(line -> {}));
          Connection redis = new Connection("127.0.0.1", single.address().getPort())) {
        assertThat(TestGroup.call(redis, "BF.EXISTS saved " + member)).isEqualTo("1");
      }
    }
  }

  private static String get(int member, String path) throws IOException {
    InetSocketAddress address = group.server(member).metricsAddress();
    try (Socket socket = new Socket(address.getAddress(), address.getPort())) {
      socket.getOutputStream().write(("GET " + path + " HTTP/1.1\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
