package dev.brood.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.JedisClientConfig;

@Tag("slow")
class MemberTlsTest {
  @TempDir Path root;

  @Test
  void onlyTheListedCertificatesGetInAndTheListMayChange() throws Exception {
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    List<String> certificates = new ArrayList<>();
    for (int member = 0; member < 3; member++) {
      certificates.add(makeIdentity(member, List.of("EC", "RSA", "Ed25519").get(member), trusted));
    }
    Path listed =
        Files.writeString(root.resolve("members.pem"), certificates.get(0) + certificates.get(1));
    try (TestGroup group = new TestGroup(root)) {
      group.client = trusting(trusted);
      group.setup =
          (options, members, index) -> {
            options.tls(root.resolve(index + ".pem"), root.resolve(index + ".pem"));
            members.certificates(listed);
          };
      for (int member = 0; member < 3; member++) {
        group.start(member);
      }
      group.awaitNotice("its certificate is not a member's");
      assertThat(group.call(0, "CF.ADD k a")).startsWith("READONLY");

      Files.writeString(listed, String.join("", certificates));
      int leader = group.awaitAll();
      assertThat(group.call(leader, "CF.ADD k a")).isEqualTo("1");
      assertThat(group.call((leader + 1) % 3, "CF.EXISTS k a")).isEqualTo("1");

      try (Peers withoutTls = new Peers(null)) {
        Address member = new Address("127.0.0.1", group.ports.get(0));
        assertThatThrownBy(() -> withoutTls.ask(member, 30, Admission.WHO, "").join())
            .hasMessageContaining("UNAVAILABLE");
      }
    }
  }

  /** Writes a key and its certificate to one file, and returns the certificate. */
  private String makeIdentity(int member, String algorithm, KeyStore trusted) throws Exception {
    Path file = root.resolve(member + ".p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    List<String> command = new ArrayList<>(List.of(keytool, "-keystore", file.toString()));
    String rest =
        "-genkeypair -alias k -storepass secret -dname CN=m -ext san=ip:127.0.0.1 -keyalg ";
    command.addAll(List.of((rest + algorithm).split(" ")));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), "secret".toCharArray());
    trusted.setCertificateEntry("member" + member, store.getCertificate("k"));
    String certificate = pem("CERTIFICATE", store.getCertificate("k").getEncoded());
    String key = pem("PRIVATE KEY", store.getKey("k", "secret".toCharArray()).getEncoded());
    Files.writeString(root.resolve(member + ".pem"), certificate + key);
    return certificate;
  }

  private static String pem(String label, byte[] bytes) {
    String text = Base64.getMimeEncoder().encodeToString(bytes);
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, text, label);
  }

  @SuppressWarnings("deprecation") // Jedis's newer SslOptions takes only files.
  private static JedisClientConfig trusting(KeyStore trusted) throws GeneralSecurityException {
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return DefaultJedisClientConfig.builder()
        .serverDefaultProtocol()
        .timeoutMillis(60_000)
        .ssl(true)
        .sslSocketFactory(context.getSocketFactory())
        .build();
  }
}
