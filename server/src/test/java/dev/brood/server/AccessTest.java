package dev.brood.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.server.testing.ServerFixture;
import dev.brood.server.testing.Wire;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest extends ServerFixture {
  @Test
  void refusesAnOpenAddressWithoutAPassword() throws IOException {
    ServerOptions options = new ServerOptions().bind(InetAddress.getByAddress(new byte[4]));
    assertThatThrownBy(options::policy)
        .hasMessage("refusing to listen on 0.0.0.0 without a password");
    assertThat(options.password("sesame").policy().password()).isNotNull();
    assertThat(server.address().getAddress().isLoopbackAddress()).isTrue();
  }

  @Test
  void runsNothingUntilThePasswordIsGiven() throws IOException {
    restart(options -> options.password("sesame"));
    expect(
        """
        CF.ADD k a => -NOAUTH Authentication required.
        MULTI => -NOAUTH Authentication required.
        AUTH sesam => -WRONGPASS invalid username-password pair or user is disabled.
        HELLO 3 AUTH admin sesame => -WRONGPASS invalid username-password pair or user is disabled.
        AUTH default sesame => +OK
        DBSIZE => :0
        RESET => +RESET
        DBSIZE => -NOAUTH Authentication required.
        """);
    assertThat(wire.ask("HELLO 3")).startsWith("-NOAUTH");
    wire.send("*2\r\n$4\r\nAUTH\r\n$1000000\r\n");
    assertThat(wire.rest()).contains("over the limit of 16384 bytes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"POST /", "GET /", "OPTIONS *", "DEL k"})
  void httpRequestRunsNoCommand(String start) throws IOException {
    wire.ask("CF.ADD k a");
    Wire browser = connect();
    browser.send(start + " HTTP/1.1\r\nHost: localhost\r\n\r\nFLUSHALL\r\n");
    assertThat(browser.rest()).endsWith("not HTTP\r\n").hasLineCount(1);
    assertThat(wire.ask("CF.EXISTS k a")).isEqualTo(":1");
  }

  @Test
  void speaksOnlyTlsWhenGivenACertificate(@TempDir Path keys) throws Exception {
    Path store = keys.resolve("store.p12");
    List<String> keytool =
        new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool"));
    keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-alias", "a"));
    keytool.addAll(
        List.of("-ext", "san=ip:127.0.0.1", "-storepass", "sesame", "-keystore", "" + store));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    KeyStore pair = KeyStore.getInstance(store.toFile(), "sesame".toCharArray());
    Path certificate = pem(keys, "CERTIFICATE", pair.getCertificate("a").getEncoded());
    Path key = pem(keys, "PRIVATE KEY", pair.getKey("a", "sesame".toCharArray()).getEncoded());
    stop();
    server = BroodServer.start(new ServerOptions().port(0).noPersistence().tls(certificate, key));

    Wire plain = connect();
    plain.send("CF.ADD plain a\r\n");
    assertThat(plain.rest()).doesNotContain(":1");
    try (RedisClient client = RedisClient.create(RedisURI.create("rediss://127.0.0.1:" + port()))) {
      SslOptions trust = SslOptions.builder().trustManager(certificate.toFile()).build();
      client.setOptions(ClientOptions.builder().sslOptions(trust).build());
      assertThat(client.connect().sync().dbsize()).isZero();
    }
  }

  @Test
  void metricsHoldNoKeyNames() throws IOException {
    restart(options -> options.metricsPort(0));
    wire.ask("CF.ADD private\"}name a");
    assertThat(get("/metrics"))
        .contains("brood_server_filters 1.0", "brood_server_filters_automatic_total 1.0")
        .doesNotContain("private");
    assertThat(get("/health")).startsWith("HTTP/1.1 200").endsWith("ok\n");
    assertThat(get("/%zz")).startsWith("HTTP/1.1 404");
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

  private String get(String path) throws IOException {
    try (Wire http = new Wire(server.metricsAddress().getPort())) {
      http.send("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
      return http.rest();
    }
  }

  private static Path pem(Path directory, String label, byte[] bytes) throws IOException {
    String text = Base64.getMimeEncoder().encodeToString(bytes);
    return Files.writeString(
        directory.resolve(label),
        "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n");
  }
}
