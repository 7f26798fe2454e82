package dev.brood.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.server.testing.ServerFixture;
import dev.brood.server.testing.ServerProcess;
import dev.brood.server.testing.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults that users met in other filter servers. */
@Tag("slow")
class UserReportsTest extends ServerFixture {
  @Test
  void fullFixedFilterRefusesAndTheServerLives() throws IOException {
    wire.ask("CF.RESERVE cf 4 EXPANSION 0 ERROR 1e-9");
    for (int item = 1; item <= 100; item++) {
      assertThat(wire.ask("CF.ADD cf " + item)).isEqualTo(item <= 4 ? ":1" : "-Filter is full");
    }
    assertThat(wire.ones("CF.MEXISTS cf", 1, 5)).isEqualTo(4);
    assertThat(wire.ask("PING")).isEqualTo("+PONG");
  }

  @Test
  void deletesAcrossGrowthKeepTheSurvivors() throws IOException {
    restart(ServerOptions::fsyncEverySecond);
    wire.ask("CF.RESERVE k 1000 EXPANSION 2");
    wire.ones("CF.INSERT k ITEMS", 0, 10_000);
    for (int gone = 500; gone <= 10_000; gone += 500) {
      delete(gone - 500, gone);
      wire.ask("CF.COMPACT k");
      assertThat(wire.ones("CF.MEXISTS k", gone, 10_000)).isEqualTo(10_000 - gone);
    }
    assertThat(wire.items("k")).isZero();
  }

  @Test
  void oneRepeatedItemDoesNotBlowUpGrowth() throws IOException {
    for (String key : new String[] {"plain", "repeats"}) {
      wire.ask("CF.RESERVE " + key + " 16384 BUCKETSIZE 2 EXPANSION 2");
      wire.ask("CF.INSERT " + key + " ITEMS" + " same".repeat(key.equals("plain") ? 1 : 1000));
      assertThat(wire.ones("CF.INSERT " + key + " ITEMS", 0, 90_000)).isEqualTo(90_000);
    }
    assertThat(size("repeats")).isLessThan(size("plain") * 3 / 2);
    assertThat(Long.parseLong(wire.ask("CF.COUNT repeats same").substring(1)))
        .isBetween(1000L, 1005L);
  }

  @Test
  void rateHoldsOnGrowthAndCompactionLetsReadsGoOn() throws Exception {
    wire.ask("CF.RESERVE k 1000");
    assertThat(wire.ones("CF.INSERT k ITEMS", 0, 1_000_000)).isEqualTo(1_000_000);
    // 1,000 are allowed on average; this is six standard deviations more.
    assertThat(wire.ones("CF.MEXISTS k", 1_000_000, 2_000_000)).isLessThan(1190);
    long before = size("k");
    FutureTask<Object> deleter =
        inBackground(
            () -> {
              delete(0, 200_000);
              return wire.ask("CF.COMPACT k");
            });
    Wire reader = connect();
    do {
      assertThat(reader.ones("CF.MEXISTS k", 500_000, 501_000)).isEqualTo(1000);
    } while (!deleter.isDone());
    assertThat(deleter.get()).isEqualTo("+OK");
    assertThat(size("k")).isLessThan(before);
  }

  @Test
  void rateCanBeSetAndSeenAndDeduplicationDropsNextToNothing() throws IOException {
    wire.ask("CF.RESERVE k 1000000 BUCKETSIZE 10 ERROR 1e-6");
    assertThat(wire.ones("CF.INSERTNX k ITEMS", 0, 1_000_000)).isGreaterThan(1_000_000 - 10);
    assertThat(Double.parseDouble(wire.field("CF.STATS k", "error-rate"))).isEqualTo(1e-6);
    restart(options -> options.falsePositiveRate(0.05));
    wire.ask("CF.ADD other a");
    assertThat(wire.field("CF.STATS other", "error-rate")).isEqualTo("0.05");
  }

  @Test
  void hugeReserveOnASmallHeapMakesNoKey(@TempDir Path data) throws IOException {
    try (ServerProcess small = new ServerProcess(data, "always", "256m");
        Wire client = new Wire(small.port)) {
      assertThat(client.ask("CF.RESERVE k 1000000000000000000")).startsWith("-Capacity must be");
      assertThat(client.ask("CF.RESERVE k 10000000000")).startsWith("-Capacity must be");
      assertThat(client.ask("CF.RESERVE k 1000000000")).startsWith("-ERR Insufficient memory");
      assertThat(client.ask("CF.INSERT k CAPACITY 1000000000 ITEMS a"))
          .startsWith("-ERR Insufficient");
      assertThat(client.ask("DBSIZE")).isEqualTo(":0");
    }
  }

  @Test
  void restoredFilterSurvivesAKill(@TempDir Path data) throws IOException {
    wire.ones("CF.INSERT k ITEMS", 0, 10_000);
    try (ServerProcess killed = new ServerProcess(data, "always", "128m");
        Wire client = new Wire(killed.port)) {
      assertThat(client.load("copy", wire.dump("k", 0))).isEqualTo("+OK");
    }
    restart(options -> options.directory(data));
    assertThat(wire.ones("CF.MEXISTS copy", 0, 10_000)).isEqualTo(10_000);
    stop();
  }

  @Test
  void rebuildingUnderATemporaryNameNeverShowsAGap() throws Exception {
    restart(ServerOptions::fsyncEverySecond);
    wire.ask("CF.ADD live always");
    FutureTask<Object> rebuilder =
        inBackground(
            () -> {
              for (int version = 0; version < 1000; version++) {
                wire.ask("CF.RESERVE next 500 ERROR 0.03");
                wire.ask("CF.INSERT next ITEMS always v" + version);
                assertThat(wire.ask("RENAME next live")).isEqualTo("+OK");
              }
              return wire.ask("CF.EXISTS live v999");
            });
    Wire reader = connect();
    do {
      assertThat(reader.ask("CF.EXISTS live always")).isEqualTo(":1");
    } while (!rebuilder.isDone());
    assertThat(rebuilder.get()).isEqualTo(":1");
  }

  @Test
  void autoCreationIsVisibleAndCanBeSwitchedOff() throws IOException {
    String loseTheFilter =
        """
        CF.RESERVE k 1000000 => +OK
        CF.ADD k a => :1
        PEXPIREAT k 1 => :1
        CF.INSERT k NOCREATE ITEMS a => -ERR not found
        """;
    expect(loseTheFilter + "CF.ADD k a => :1");
    assertThat(wire.field("CF.STATS k", "origin")).isEqualTo("automatic");
    assertThat(wire.ask("INFO")).contains("cf_auto_created_filters:1");
    restart(ServerOptions::noAutoCreate);
    expect("DEL k => :1\n" + loseTheFilter + "CF.ADD k a => -ERR not found");
    expect("CF.INSERT k CAPACITY 100 ITEMS a => -ERR not found");
  }

  private long size(String key) throws IOException {
    return Long.parseLong(wire.field("CF.INFO " + key, "Size"));
  }

  private void delete(int from, int to) throws IOException {
    StringBuilder commands = new StringBuilder();
    for (int item = from; item < to; item++) {
      commands.append("CF.DEL k ").append(item).append('\n');
    }
    wire.send(commands.toString());
    for (int item = from; item < to; item++) {
      assertThat(wire.read()).isEqualTo(":1");
    }
  }

  private static FutureTask<Object> inBackground(Callable<Object> work) {
    FutureTask<Object> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }
}
