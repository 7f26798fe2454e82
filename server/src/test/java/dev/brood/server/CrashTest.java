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
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Real processes, killed under load or starved of disk. */
@Tag("slow")
class CrashTest {
  private static final int ITEMS_PER_STEP = 20;

  @TempDir Path directory;

  @Test
  void everyAcknowledgedTransactionIsThereWholeAndOnceAfterEachKill() throws Exception {
    killRepeatedly(8);
  }

  @Test
  @Tag("large")
  void andAfterTwoHundredKills() throws Exception {
    killRepeatedly(200);
  }

  @Test
  void windowForgetsWhatAgedWhileTheServerWasDead() throws Exception {
    try (ServerProcess server = new ServerProcess(directory, "always", "64m");
        Wire wire = new Wire(server.port)) {
      wire.ask("BF.RESERVE short 1e-9 100 WINDOW 1");
      wire.ask("BF.ADD short saved");
      wire.ask("SAVE");
      wire.ask("BF.ADD short logged");
    }
    Thread.sleep(1300);
    try (ServerProcess server = new ServerProcess(directory, "always", "64m");
        Wire wire = new Wire(server.port)) {
      assertThat(wire.ask("BF.MEXISTS short saved logged")).isEqualTo("[:0, :0]");
    }
  }

  @Test
  void secondServerOnTheDirectoryIsRefused() throws IOException {
    ServerOptions options = new ServerOptions().port(0).directory(directory);
    try (BroodServer first = BroodServer.start(options)) {
      assertThatThrownBy(() -> BroodServer.start(options)).hasMessageContaining("another server");
      assertThatThrownBy(() -> new ServerProcess(directory, "always", "64m"))
          .hasMessageContaining("another server");
      assertThat(first.address().getPort()).isPositive();
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void logThatCannotGrowRefusesWritesAndLosesNothing() throws IOException {
    int stored = 0;
    try (ServerProcess server =
            new ServerProcess(
                directory, "always", "128m", "bash", "-c", "ulimit -f 400; exec \"$@\"", "-");
        Wire wire = new Wire(server.port)) {
      wire.ask("CF.RESERVE k 3000000 ERROR 1e-6");
      try {
        for (; stored < 100_000; stored += 100) {
          wire.ones("CF.INSERT k ITEMS", stored, stored + 100);
        }
      } catch (IOException e) {
        assertThat(e).hasMessageContaining("-MISCONF writes are refused: the log cannot grow");
      }
      assertThat(stored).isBetween(10_000, 90_000);
      assertThat(wire.items("k")).isEqualTo(stored);
    }
    try (ServerProcess server = new ServerProcess(directory, "always", "128m");
        Wire wire = new Wire(server.port)) {
      assertThat(wire.items("k")).isEqualTo(stored);
      assertThat(wire.ones("CF.MEXISTS k", 0, stored)).isEqualTo(stored);
    }
  }

  private void killRepeatedly(int kills) throws Exception {
    Random random = new Random(7);
    List<AddingClient> writers =
        List.of(new AddingClient("a"), new AddingClient("b"), new AddingClient("c"));
    ExecutorService threads = Executors.newCachedThreadPool();
    for (int round = 0; round <= kills; round++) {
      List<Future<?>> load = new ArrayList<>();
      try (ServerProcess server =
              new ServerProcess(directory, round % 3 == 2 ? "everysec" : "always", "256m");
          Wire wire = new Wire(server.port)) {
        for (AddingClient writer : writers) {
          writer.verify(wire);
        }
        int target = writers.get(0).acknowledged + 1 + random.nextInt(100);
        writers.forEach(writer -> load.add(threads.submit(() -> writer.run(server.port))));
        boolean snapshots = round % 4 != 0;
        ServerFixture.await(
            () ->
                !wire.ask(snapshots ? "BGSAVE" : "PING").isEmpty()
                    && writers.get(0).acknowledged >= target);
      }
      for (Future<?> writer : load) {
        writer.get();
      }
    }
    threads.shutdown();
  }

  /**
   * Each step is a transaction that adds a run of items to a log filter and to a window, and moves
   * the one item of a cursor filter. Up to four steps are in flight.
   */
  private static final class AddingClient {
    private final String log;
    private final String window;
    private final String cursor;
    private volatile int acknowledged;
    private int sent;

    AddingClient(String name) {
      log = name + ":log";
      window = name + ":window";
      cursor = name + ":cursor";
    }

    void verify(Wire wire) throws IOException {
      if (wire.ask("CF.RESERVE " + log + " 500000").equals("+OK")) {
        assertThat(sent).isZero();
        wire.ask("CF.RESERVE " + cursor + " 10 ERROR 1e-12");
        wire.ask("BF.RESERVE " + window + " 1e-10 1000 WINDOW 86400");
        wire.ask("CF.ADD " + cursor + " 0");
      }
      int items = (int) wire.items(log);
      int steps = items / ITEMS_PER_STEP;
      assertThat(items % ITEMS_PER_STEP).isZero();
      assertThat(steps).isBetween(acknowledged, sent);
      assertThat(wire.ones("CF.MEXISTS " + log, 0, items)).isEqualTo(items);
      assertThat(wire.ones("BF.MEXISTS " + window, 0, items)).isEqualTo(items);
      assertThat(wire.ones("BF.MEXISTS " + window, items, items + 100)).isZero();
      assertThat(wire.items(cursor)).isEqualTo(1);
      assertThat(wire.ask("CF.COUNT " + cursor + " " + steps)).isEqualTo(":1");
      acknowledged = steps;
      sent = steps;
    }

    void run(int port) {
      try (Wire wire = new Wire(port)) {
        for (int step = acknowledged; ; acknowledged = ++step) {
          while (sent < step + 4) {
            wire.send(transaction(sent++));
          }
          for (int queued = 0; queued < 5; queued++) {
            wire.read();
          }
          assertThat(wire.read().toString()).startsWith("[:1, [:1").doesNotContain("-");
        }
      } catch (IOException killed) {
        assertThat(sent).isGreaterThanOrEqualTo(acknowledged);
      }
    }

    private String transaction(int step) {
      StringBuilder items = new StringBuilder();
      for (int item = 0; item < ITEMS_PER_STEP; item++) {
        items.append(' ').append(step * ITEMS_PER_STEP + item);
      }
      String text = "MULTI\nCF.DEL " + cursor + " " + step;
      text += "\nCF.INSERT " + log + " ITEMS" + items + "\nBF.MADD " + window + items;
      return text + "\nCF.ADD " + cursor + " " + (step + 1) + "\nEXEC\n";
    }
  }
}
