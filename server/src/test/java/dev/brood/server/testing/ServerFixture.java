package dev.brood.server.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.server.BroodServer;
import dev.brood.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a durable server on a free loopback port, and a client of it. */
public abstract class ServerFixture {
  @TempDir protected Path directory;
  protected final List<String> notices = new CopyOnWriteArrayList<>();
  protected BroodServer server;
  protected Wire wire;
  private final List<Wire> wires = new ArrayList<>();

  @BeforeEach
  protected void restart() throws IOException {
    restart(options -> options);
  }

  protected void restart(UnaryOperator<ServerOptions> change) throws IOException {
    stop();
    // Few enough clients for any limit on open files, which would otherwise add a notice.
    ServerOptions options = new ServerOptions().port(0).directory(directory).maxClients(500);
    server = BroodServer.start(change.apply(options.notices(notices::add)));
    wire = connect();
  }

  @AfterEach
  protected void stop() throws IOException {
    for (Wire open : wires) {
      open.close();
    }
    if (server != null) {
      server.close();
    }
  }

  protected int port() {
    return server.address().getPort();
  }

  protected Wire connect() throws IOException {
    wires.add(new Wire(port()));
    return wires.get(wires.size() - 1);
  }

  /** Runs lines of the form {@code COMMAND => reply}. */
  protected void expect(String script) throws IOException {
    for (String line : script.lines().toList()) {
      String[] parts = line.split(" => ", 2);
      assertThat(wire.ask(parts[0])).as(parts[0]).isEqualTo(parts[1]);
    }
  }

  /** Waits for something that the server does in its own time. */
  public static void await(Callable<Boolean> condition) throws Exception {
    for (int tries = 0; !condition.call(); tries++) {
      assertThat(tries).as("tries").isLessThan(12_000);
      Thread.sleep(10);
    }
  }
}
