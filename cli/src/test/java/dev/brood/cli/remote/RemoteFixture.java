package dev.brood.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.cli.Run;
import dev.brood.server.BroodServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command against a server that the test starts. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class RemoteFixture {
  @TempDir Path folder;
  BroodServer server;

  @AfterEach
  void stop() throws IOException {
    server.close();
  }

  Server connect() throws IOException {
    return new Server(new Endpoint("127.0.0.1", server.address().getPort(), "--", ""));
  }

  Run brood(Object... arguments) {
    List<Object> all = new ArrayList<>(List.of(arguments));
    all.add("--port=" + server.address().getPort());
    return Run.brood(all.toArray());
  }

  static void assertFails(Run run, String cause) {
    assertThat(run.err()).contains(cause).hasLineCount(1);
    assertThat(run.status()).isEqualTo(2);
  }
}
