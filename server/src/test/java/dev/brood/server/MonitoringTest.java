package dev.brood.server;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.server.testing.ServerFixture;
import dev.brood.server.testing.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** An operator can tell a server that is loading, working or dead. */
class MonitoringTest extends ServerFixture {
  @Test
  void metricsHoldNoKeyNames() throws IOException {
    restart(options -> options.metricsPort(0));
    wire.ask("CF.ADD private\"}name a");
    wire.ask("private");
    assertThat(get("/metrics"))
        .contains("brood_server_filters 1.0", "brood_server_filters_automatic_total 1.0")
        .doesNotContain("private");
    assertThat(get("/health")).startsWith("HTTP/1.1 200").endsWith("ok\n");
    assertThat(get("/%zz")).startsWith("HTTP/1.1 404");
  }

  @Test
  void countsEachCallWhetherPipelinedQueuedOrWaitedFor() throws IOException {
    restart(options -> options.metricsPort(0));
    Wire client = connect();
    client.send(
        "CF.ADD k a\n".repeat(300)
            + "CF.EXISTS k a\nPING\n".repeat(20)
            + "MULTI\nCF.ADD k b\nEXEC\nSAVE\nSAVE\nQUIT\n");
    client.rest();
    String metric = "brood_server_command_duration_seconds";
    assertThat(get("/metrics"))
        .contains(
            metric + "_count{command=\"cf.add\"} 301\n",
            metric + "_bucket{command=\"cf.add\",le=\"+Inf\"} 301\n",
            metric + "_count{command=\"cf.exists\"} 20\n",
            metric + "_count{command=\"exec\"} 1\n",
            metric + "_bucket{command=\"save\",le=\"1.0E-6\"} 0\n",
            metric + "_count{command=\"save\"} 2\n");
    assertThat(wire.ask("INFO commandstats")).containsPattern("cmdstat_ping:calls=20,usec=\\d+,");
  }

  @Test
  void idlersOnTheMetricsPortMakeWayForAHealthCheck() throws IOException {
    restart(options -> options.metricsPort(0));
    List<Wire> idlers = new ArrayList<>();
    while (idlers.size() < 64) {
      idlers.add(new Wire(server.metricsAddress().getPort()));
    }
    assertThat(get("/health")).endsWith("ok\n");
    assertThat(idlers.get(0).rest()).isEmpty();
    idlers.get(63).send("GET /health HTTP/1.1\r\n\r\n");
    assertThat(idlers.get(63).rest()).endsWith("ok\n");
    for (Wire idler : idlers) {
      idler.close();
    }
  }

  @Test
  void answersWhileLoadingAndKeepsTheConnection() throws Exception {
    wire.ask("CF.ADD k a");
    stop();
    // The notice of an unfinished write comes during the loading, which this then holds up.
    Files.writeString(directory.resolve("log-1"), "unfinished".repeat(9), APPEND);
    CompletableFuture<Void> loading = new CompletableFuture<>();
    CompletableFuture<Void> goOn = new CompletableFuture<>();
    ServerOptions options = new ServerOptions().directory(directory).maxClients(10).password("p");
    options.notices(
        notice -> {
          loading.complete(null);
          goOn.join();
        });
    int port;
    int metricsPort;
    try (ServerSocket first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = first.getLocalPort();
      metricsPort = second.getLocalPort();
    }
    FutureTask<BroodServer> start =
        new FutureTask<>(() -> BroodServer.start(options.port(port).metricsPort(metricsPort)));
    new Thread(start).start();
    loading.get(60, TimeUnit.SECONDS);
    try (Wire early = new Wire(port)) {
      try {
        assertThat(early.ask("AUTH p")).isEqualTo("+OK");
        for (String command : List.of("PING", "CF.EXISTS k a", "DBSIZE", "WATCH k", "SAVE")) {
          assertThat(early.ask(command)).startsWith("-LOADING ");
        }
        assertThat(early.ask("INFO")).contains("loading:1");
        assertThat(get(metricsPort, "/health")).startsWith("HTTP/1.1 503").endsWith("loading\n");
        assertThat(get(metricsPort, "/metrics")).contains("brood_server_loading 1");
        assertThat(early.ask("MULTI")).isEqualTo("+OK");
        assertThat(early.ask("CF.ADD k b")).startsWith("-LOADING ");
      } finally {
        goOn.complete(null);
        server = start.get();
      }
      assertThat(early.ask("CF.ADD k c")).isEqualTo("+QUEUED");
      assertThat(early.ask("EXEC")).startsWith("-EXECABORT");
      assertThat(early.ask("CF.MEXISTS k a c")).isEqualTo("[:1, :0]");
      assertThat(get("/health")).endsWith("ok\n");
    }
  }

  @Test
  void theEndOfTheEventLoopIsAnErrorAndFreesTheDirectory() throws Exception {
    wire.ask("CF.ADD k a");
    var unused = server.loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    assertThatThrownBy(server::awaitStop).hasMessageContaining("the event loop has ended");
    restart();
    assertThat(wire.ask("CF.EXISTS k a")).isEqualTo(":1");
    stop();
    server.awaitStop();
  }

  private String get(String path) throws IOException {
    return get(server.metricsAddress().getPort(), path);
  }

  private static String get(int port, String path) throws IOException {
    try (Wire http = new Wire(port)) {
      http.send("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
      return http.rest();
    }
  }
}
