package dev.brood.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.server.testing.ServerFixture;
import dev.brood.server.testing.Wire;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest extends ServerFixture {
  @TempDir static Path keys;
  private static Path certificate;
  private static Path key;

  @BeforeAll
  static void makeCertificate() throws Exception {
    Path[] made = makeCertificate("EC");
    certificate = made[0];
    key = made[1];
  }

  /** A certificate, and its key. */
  private static Path[] makeCertificate(String algorithm) throws Exception {
    Path store = keys.resolve(algorithm + ".p12");
    List<String> keytool =
        new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool"));
    keytool.addAll(List.of("-genkeypair", "-keyalg", algorithm));
    keytool.addAll(List.of("-dname", "CN=test", "-alias", "a", "-ext", "san=ip:127.0.0.1"));
    keytool.addAll(List.of("-storepass", "sesame", "-keystore", "" + store));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    KeyStore pair = KeyStore.getInstance(store.toFile(), "sesame".toCharArray());
    return new Path[] {
      pem("CERTIFICATE", pair.getCertificate("a").getEncoded()),
      pem("PRIVATE KEY", pair.getKey("a", "sesame".toCharArray()).getEncoded())
    };
  }

  @Test
  @Tag("slow")
  void takesAnotherCertificateWhileItRunsEvenOfEd25519() throws Exception {
    startWithTls();
    Path[] renewed = makeCertificate("Ed25519");
    assertThatThrownBy(() -> countKeysTrusting(renewed[0])).isInstanceOf(RedisException.class);
    server.reloadCredentials(new ServerOptions().tls(renewed[0], renewed[1]));
    assertThatThrownBy(() -> server.reloadCredentials(new ServerOptions()))
        .hasMessageContaining("only a restart");
    assertThat(countKeysTrusting(renewed[0])).isZero();
  }

  @Test
  void speaksOnlyTlsAndReportsAClientThatDoesNot() throws Exception {
    startWithTls();
    for (int i = 0; i < 2; i++) {
      Wire plain = connect();
      plain.send("CF.ADD plain a\r\n");
      assertThat(plain.rest()).doesNotContain(":1");
    }
    assertThat(countKeysTrusting(certificate)).isZero();
    assertThat(notices).singleElement().asString().contains("it did not use TLS");
  }

  @ParameterizedTest
  @ValueSource(strings = {"EC", "RSA"})
  void refusesTheKeyOfAnotherCertificate(String algorithm) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
    generator.initialize(algorithm.equals("EC") ? 256 : 2048);
    Path other = pem("PRIVATE KEY", generator.generateKeyPair().getPrivate().getEncoded());
    assertThatThrownBy(() -> new ServerOptions().tls(certificate, other))
        .hasMessageStartingWith(other + " is not the key of the first certificate in");
  }

  @Test
  void namesTheFileThatIsOfTheWrongKind() {
    assertThatThrownBy(() -> new ServerOptions().tls(key, key))
        .hasMessage(key + " holds no certificate in PEM");
    assertThatThrownBy(() -> new ServerOptions().tls(certificate, certificate))
        .hasMessageContaining("no unencrypted PKCS #8 key");
  }

  @ParameterizedTest
  @ValueSource(strings = {"QUIT", "GET / HTTP/1.1", "client's close_notify", "server's stop"})
  void endsWithCloseNotify(String ending) throws Exception {
    startWithTls();
    SslHandler tls =
        SslContextBuilder.forClient()
            .trustManager(certificate.toFile())
            .build()
            .newHandler(ByteBufAllocator.DEFAULT, "127.0.0.1", port());
    EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    try {
      Bootstrap client = new Bootstrap().group(group).channel(NioSocketChannel.class).handler(tls);
      Channel channel = client.connect(server.address()).sync().channel();
      tls.handshakeFuture().sync();
      switch (ending) {
        case "client's close_notify" -> tls.closeOutbound().sync();
        case "server's stop" -> server.close();
        default -> channel.writeAndFlush(Unpooled.copiedBuffer(ending + "\r\n", UTF_8)).sync();
      }
      // This fails if the socket closes without the message.
      assertThat(tls.sslCloseFuture().get(60, TimeUnit.SECONDS)).isSameAs(channel);
    } finally {
      group.shutdownGracefully(0, 0, TimeUnit.SECONDS).sync();
    }
  }

  private long countKeysTrusting(Path trusted) {
    try (RedisClient client = RedisClient.create(RedisURI.create("rediss://127.0.0.1:" + port()))) {
      SslOptions trust = SslOptions.builder().trustManager(trusted.toFile()).build();
      client.setOptions(ClientOptions.builder().sslOptions(trust).build());
      return client.connect().sync().dbsize();
    }
  }

  private void startWithTls() throws IOException {
    stop();
    ServerOptions options = new ServerOptions().port(0).noPersistence().maxClients(10);
    server = BroodServer.start(options.notices(notices::add).tls(certificate, key));
  }

  private static Path pem(String label, byte[] bytes) throws IOException {
    String text = Base64.getMimeEncoder().encodeToString(bytes);
    return Files.writeString(
        Files.createTempFile(keys, null, ".pem"),
        "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n");
  }
}
