package dev.brood.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.server.testing.ServerFixture;
import dev.brood.server.testing.ServerProcess;
import dev.brood.server.testing.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Past a limit, that client gets an error and the rest carry on. */
class LimitsTest extends ServerFixture {
  @Test
  void clients() throws Exception {
    restart(options -> options.maxClients(1));
    wire.ask("PING");
    assertThat(connect().rest()).isEqualTo("-ERR max number of clients reached\r\n");
    assertThat(wire.ask("QUIT")).isEqualTo("+OK");
    wire.close();
    await(() -> connect().ask("PING").equals("+PONG"));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  @Tag("slow")
  void clientsLeaveDescriptorsForTheFiles(@TempDir Path data) throws Exception {
    String[] limited = {"sh", "-c", "ulimit -n 256 && exec \"$@\"", "sh"};
    List<Wire> crowd = new ArrayList<>();
    try (ServerProcess process = new ServerProcess(data, "always", "128m", limited);
        Wire first = new Wire(process.port)) {
      assertThat(first.ask("CF.ADD k a")).isEqualTo(":1");
      while (crowd.size() < 600) {
        crowd.add(new Wire(process.port));
      }
      assertThat(crowd.get(599).rest()).isEqualTo("-ERR max number of clients reached\r\n");
      int loads = 0;
      while (first.call("CF.LOADCHUNK", loads, 1, "\u0089BROOD\r\n").equals("+OK")) {
        loads++;
      }
      assertThat(first.ask("CF.SCANDUMP k 0")).startsWith("[:1");
      assertThat(first.ask("SAVE")).isEqualTo("+OK");
      assertThat(loads).isBetween(1, 16);
      assertThat(crowd.get(50).ask("CF.EXISTS k a")).isEqualTo(":1");
    } finally {
      for (Wire open : crowd) {
        open.close();
      }
    }
  }

  @Test
  void requestSizeIsRefusedOnItsStatedLength() throws IOException {
    Wire other = connect();
    other.send("CF.ADD k a\r\n*3\r\n$6\r\nCF.ADD\r\n$1\r\nk\r\n$2000000000\r\n");
    assertThat(other.rest())
        .isEqualTo(
            ":1\r\n-ERR Protocol error: the request is over the limit of 67108864 bytes\r\n");
    assertThat(wire.call("CF.ADD", "k".repeat(70_000), "a").toString()).contains("key is over");
    assertThat(wire.call("CF.ADD", "k", "a".repeat(5_000_000))).isEqualTo(":1");
  }

  @Test
  void queuedCommands() throws IOException {
    restart(options -> options.maxQueuedCommands(1));
    expect(
        """
        MULTI => +OK
        CF.ADD k a => +QUEUED
        CF.ADD k b => -ERR the transaction is over the limit of 1 commands
        EXEC => -EXECABORT Transaction discarded because of previous errors.
        EXISTS k => :0
        """);
  }

  @Test
  void unreadReplies() throws Exception {
    restart(options -> options.maxUnreadBytes(100_000));
    Wire deaf = connect();
    deaf.send("COMMAND\r\n".repeat(20_000));
    await(() -> wire.ask("INFO").contains("evicted_clients:1"));
    assertThat(deaf.rest()).endsWith("-ERR unread replies are over the limit of 100000 bytes\r\n");
  }

  @Test
  void transactionRunsWholeThoughItsReplyIsTooLarge() throws IOException {
    restart(options -> options.maxUnreadBytes(100_000));
    Wire other = connect();
    other.send("MULTI\n" + "COMMAND\n".repeat(100) + "CF.ADD k a\nEXEC\n");
    assertThat(other.rest()).contains("+QUEUED\r\n-ERR the transaction ran");
    assertThat(wire.ask("CF.EXISTS k a")).isEqualTo(":1");
  }

  @Test
  void memoryStopsGrowthButNotAFilterThatHasItsRoom() throws IOException {
    restart(options -> options.maxMemory(200_000));
    wire.ask("CF.RESERVE reserved 10000");
    wire.ask("BF.RESERVE window 1e-9 1 WINDOW 3600");
    wire.ask("BF.ADD window old");
    wire.ask("BF.INSERT set ERROR 1e-9 ITEMS old");
    long stored = wire.ones("CF.INSERT growing ITEMS", 0, 50_000);
    while (insert("CF.INSERT growing ITEMS", (int) stored, 1000) instanceof List<?> answers) {
      assertThat(answers).hasSize(1000).allMatch(":1"::equals);
      stored += 1000;
    }
    assertThat(wire.items("growing")).isEqualTo(stored);
    assertThat(stored).isBetween(30_000L, 150_000L);
    assertThat(wire.ones("CF.MEXISTS growing", 0, (int) stored)).isEqualTo(stored);
    assertThat(insert("CF.INSERT reserved ITEMS", 0, 10_001)).isEqualTo("-ERR Insufficient memory");
    assertThat(wire.ones("CF.INSERT reserved ITEMS", 0, 10_000)).isEqualTo(10_000);
    expect(
        """
        CF.ADD growing more => -ERR Insufficient memory
        CF.INSERT growing ITEMS more still => -ERR Insufficient memory
        BF.MADD window old new => -ERR Insufficient memory
        BF.MADD window old => [:0]
        BF.INSERT set ITEMS old new => -ERR Insufficient memory
        BF.MADD set old old => [:0, :0]
        BF.ADD set new => -ERR Insufficient memory
        CF.ADD new a => -ERR Insufficient memory to create filter
        DEL growing => :1
        CF.ADD new a => :1
        """);
    assertThat(notices).filteredOn(line -> line.startsWith("refusing writes")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"BF.MADD k", "CF.INSERT k ITEMS", "BF.MADD window"})
  void aKeyThatHoldsAllThatItsRateAllowsSaysSoAndStoresNoneOfTheCommand(String add)
      throws IOException {
    wire.ask(add.startsWith("CF") ? "CF.RESERVE k 1000 ERROR 1e-13" : "BF.RESERVE k 1e-13 1000");
    wire.ask("BF.RESERVE window 1e-13 1000 WINDOW 3600");
    String key = add.split(" ", -1)[1];
    int stored = 0;
    Object reply = insert(add, 0, 5000);
    while (reply instanceof List<?> answers) {
      assertThat(answers).hasSize(5000).allMatch(":1"::equals);
      stored += 5000;
      reply = insert(add, stored, 5000);
    }
    assertThat(reply.toString()).startsWith("-ERR the filter is full").contains("rate of 1.0E-13");
    for (int start = 0; start < 2; start++) {
      assertThat(wire.ones("BF.MEXISTS " + key, 0, stored)).isEqualTo(stored).isPositive();
      assertThat(wire.ones("BF.MEXISTS " + key, stored, stored + 5000)).isZero();
      restart();
    }
  }

  @Test
  void defaultFilterOfTwentyItemsTakesAtMost800BytesEvenAfterARestart() throws IOException {
    for (int key = 100_000; key < 100_200; key += 2) {
      wire.ones("CF.INSERT user:" + key + " ITEMS", 0, 20);
      wire.ones("BF.MADD user:" + (key + 1), 0, 20);
    }
    for (String command : List.of("PING", "SAVE", "PING")) {
      String used = wire.ask("INFO memory").replaceAll("(?s).*\nused_memory:(\\d+).*", "$1");
      assertThat(Long.parseLong(used)).isLessThanOrEqualTo(200 * 800);
      assertThat(wire.ones("CF.MEXISTS user:100050", 0, 20)).isEqualTo(20);
      assertThat(wire.items("user:100050")).isEqualTo(20);
      wire.ask(command);
      restart();
    }
  }

  @Test
  void repeatsHaveNoRoomSetAside() throws IOException {
    restart(options -> options.maxMemory(170_000));
    wire.ask("CF.RESERVE k 100000");
    wire.ones("CF.INSERT k ITEMS", 0, 50_000);
    for (int from = 0; from < 50_000; from += 500) {
      insert("CF.INSERT k ITEMS", from, 500);
    }
    assertThat(wire.items("k")).isLessThan(60_000);
    assertThat(Long.parseLong(wire.field("CF.STATS k", "bytes"))).isLessThan(190_000);
  }

  @Test
  void compactedFilterHasGivenUpItsRoom() throws IOException {
    restart(options -> options.maxMemory(200_000));
    for (int key = 0; key < 3; key++) {
      assertThat(wire.ask("CF.RESERVE " + key + " 100000")).isEqualTo("+OK");
      wire.ask("CF.COMPACT " + key);
    }
    for (int key = 0; key < 3; key++) {
      for (int from = 0; from < 100_000; from += 10_000) {
        insert("CF.INSERT " + key + " ITEMS", from, 10_000);
      }
    }
    assertThat(wire.items("0")).isEqualTo(100_000);
    assertThat(wire.items("1") + wire.items("2")).isLessThan(50_000);
  }

  @Test
  void unreadRepliesOfAClientWithoutThePassword() throws Exception {
    restart(options -> options.password("sesame"));
    wire.ask("AUTH sesame");
    Wire stranger = connect();
    stranger.send("HELLO\n".repeat(300_000));
    await(() -> wire.ask("INFO").contains("evicted_clients:1"));
    assertThat(stranger.rest()).endsWith("unread replies are over the limit of 16384 bytes\r\n");
  }

  @Test
  @Tag("slow")
  void buffersOfAllClientsFitASmallHeap(@TempDir Path data) throws IOException {
    try (ServerProcess small = new ServerProcess(data, "always", "64m");
        Wire modest = new Wire(small.port);
        Wire greedy = new Wire(small.port)) {
      greedy.ask("MULTI");
      assertThatThrownBy(
              () -> {
                while (greedy.call("CF.ADD", "k", new byte[100_000]).equals("+QUEUED")) {
                  assertThat(modest.ask("PING")).isEqualTo("+PONG");
                }
                greedy.read();
              })
          .isInstanceOf(IOException.class);
      assertThat(modest.ask("INFO")).contains("evicted_clients:1");
    }
  }

  private Object insert(String command, int from, int count) throws IOException {
    List<Object> words = new ArrayList<>(List.of(command.split(" ", -1)));
    IntStream.range(from, from + count).forEach(words::add);
    return wire.call(words.toArray());
  }
}
