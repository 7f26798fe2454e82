package dev.brood.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.CuckooFilter;
import dev.brood.KeyKind;
import dev.brood.ReadableFilter;
import dev.brood.SlidingWindowFilter;
import dev.brood.server.BroodServer;
import dev.brood.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PushPullTest extends RemoteFixture {

  @Test
  void aFilterFarOverTheRequestLimitComesBackWhole() throws IOException {
    start(new ServerOptions().maxRequestBytes(4096));
    Path back = folder.resolve("back");
    assertThat(brood("push", filter("f", 200_000), "k\u00e9y", "--db", 3).err())
        .startsWith("pushed 200,001 keys");
    assertThat(brood("pull", "k\u00e9y", "-o", back).err()).contains("has no key 'k\u00e9y'");
    assertThat(back).doesNotExist();
    assertThat(brood("pull", "k\u00e9y", "-o", back, "--db", 3).status()).isZero();
    CuckooFilter pulled = CuckooFilter.load(back);
    assertThat(LongStream.range(0, 200_000).allMatch(pulled::mightContain)).isTrue();
    assertThat(pulled.size()).isEqualTo(200_001);
  }

  @Test
  void readersFindAKeyOfEveryVersionWhileItIsReplaced() throws IOException {
    start(new ServerOptions().maxRequestBytes(1024));
    Path file = filter("f", 20_000);
    brood("push", file, "k");
    CompletableFuture<Void> pushes =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < 10; i++) {
                assertThat(brood("push", file, "k").status()).isZero();
              }
            });
    try (Server reader = connect()) {
      while (!pushes.isDone()) {
        assertThat(reader.call("CF.EXISTS", "k", "always")).isEqualTo(1L);
      }
      pushes.join();
      assertThat(reader.call("DBSIZE")).isEqualTo(1L);
      assertThat(reader.call("TTL", "k")).isEqualTo(-1L);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "BF, BF.RESERVE k 0.01 100",
    "BF, BF.RESERVE k 0.01 100 WINDOW 3600",
    "CF, CF.RESERVE k 100 WINDOW 3600"
  })
  void movesBloomAndWindowKeys(Family type, String reserve) throws IOException {
    start(new ServerOptions());
    Path file = folder.resolve("f");
    try (Server client = connect()) {
      String[] words = reserve.split(" ", -1);
      client.call(words[0], (Object[]) Arrays.copyOfRange(words, 1, words.length));
      client.call(type.command("ADD"), "k", "a");
      assertThat(brood("pull", "k", "-o", file).status()).isZero();
      assertThat(ReadableFilter.open(file).mightContain("a")).isTrue();
      assertThat(ReadableFilter.open(file) instanceof SlidingWindowFilter)
          .isEqualTo(reserve.contains("WINDOW"));

      assertThat(brood("push", file, "k").status()).isZero();
      assertThat(brood("push", file, "other", "--type", type).status()).isZero();
      assertThat(brood("push", file, "untyped").status()).isZero();
      assertThat(client.call(type.command("EXISTS"), "untyped", "a")).isEqualTo(1L);
      for (String key : List.of("k", "other")) {
        assertThat(Family.of(client, key.getBytes(UTF_8))).contains(type);
        assertThat(client.call(type.command("EXISTS"), key, "a")).isEqualTo(1L);
      }
    }
  }

  @Test
  void aFailedPushLeavesTheKeyAndNothingElse() throws IOException {
    start(new ServerOptions().maxRequestBytes(4096).maxMemory(200_000));
    Path file = filter("f", 10_000);
    brood("push", file, "k");
    byte[] bytes = Files.readAllBytes(file);
    Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(bytes, bytes.length - 9));
    bytes[bytes.length / 2] ^= 1;
    Path altered = Files.write(folder.resolve("altered"), bytes);
    Path text = Files.writeString(folder.resolve("text"), "some words\n");
    Path empty = folder.resolve("empty");
    CuckooFilter.builder().build().save(empty);
    Path counted = folder.resolve("counted");
    SlidingWindowFilter.ofLast(100, 0.01).save(counted);
    Path pairs = folder.resolve("pairs");
    CuckooFilter.builder().keyKind(KeyKind.fields(2)).build().save(pairs);

    assertFails(brood("push", pairs, "k"), "keys of 2 fields, but a server's items are texts");
    assertFails(brood("push", counted, "k"), "clock");
    assertFails(brood("push", cut, "k"), "truncated");
    assertFails(brood("push", altered, "k"), "checksum");
    assertFails(brood("push", text, "k"), "not a Brood filter");
    assertFails(brood("push", empty, "k"), "give --force");
    assertFails(brood("push", filter("large", 200_000), "k"), "Insufficient memory");
    try (Server client = connect()) {
      assertThat(client.call("CF.EXISTS", "k", "always")).isEqualTo(1L);
      assertThat(client.call("DBSIZE")).isEqualTo(1L);
      assertThat(brood("push", empty, "k", "--force").status()).isZero();
      assertThat(client.call("CF.EXISTS", "k", "always")).isEqualTo(0L);
    }
  }

  @Test
  void aPullDestroysNothingUnlessForced() throws IOException {
    start(new ServerOptions());
    try (Server client = connect()) {
      client.call("CF.RESERVE", "k", 1000);
    }
    Path notes = Files.writeString(folder.resolve("notes"), "mine");
    Path full = filter("full", 10);
    assertFails(brood("pull", "k", "-o", notes), "give --force");
    assertFails(brood("pull", "k", "-o", full), "give --force");
    assertThat(notes).hasContent("mine");
    assertThat(CuckooFilter.load(full).size()).isEqualTo(11);
    assertThat(brood("pull", "k", "-o", full, "--force").status()).isZero();
    assertThat(CuckooFilter.load(full).size()).isZero();
  }

  @Test
  void usesPasswordsAndChecksTheCertificate() throws Exception {
    KeyStore pair = keyPair();
    Path ca = pem("CERTIFICATE", pair.getCertificate("a").getEncoded());
    Path key = pem("PRIVATE KEY", pair.getKey("a", "sesame".toCharArray()).getEncoded());
    start(new ServerOptions().tls(ca, key).password("sesame").readOnlyPassword("look"));
    Path file = filter("f", 10);
    Path back = folder.resolve("back");
    String trust = "--tls-ca=" + ca;
    String full = "--password-file=" + Files.writeString(folder.resolve("full"), "sesame\r\n");
    String look = "--password-file=" + Files.writeString(folder.resolve("look"), "look");

    assertFails(brood("push", file, "k", full), "give --tls");
    assertFails(brood("push", file, "k", full, "--tls"), "not trusted");
    assertFails(brood("push", file, "k", full, trust, "--host", "localhost"), "not trusted");
    assertFails(brood("push", file, "k", trust), "needs a password");
    assertFails(brood("push", file, "k", trust, look), "may only read");
    assertThat(brood("push", file, "k", trust, full).status()).isZero();
    assertThat(brood("pull", "k", "-o", back, trust, look).status()).isZero();
    assertThat(CuckooFilter.load(back).mightContain("always")).isTrue();
  }

  private void start(ServerOptions options) throws IOException {
    options.port(0).directory(folder.resolve("data")).notices(notice -> {});
    server = BroodServer.start(options);
  }

  /** Holds so many numbers, and the word "always". */
  private Path filter(String name, int numbers) throws IOException {
    CuckooFilter filter = CuckooFilter.builder().expectedKeys(numbers + 1).seed(1).build();
    LongStream.range(0, numbers).forEach(filter::add);
    filter.add("always");
    filter.save(folder.resolve(name));
    return folder.resolve(name);
  }

  private KeyStore keyPair() throws Exception {
    Path store = folder.resolve("store.p12");
    List<String> keytool = new ArrayList<>();
    keytool.add(System.getProperty("java.home") + "/bin/keytool");
    keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-alias", "a"));
    keytool.addAll(List.of("-ext", "san=ip:127.0.0.1", "-storepass", "sesame"));
    keytool.addAll(List.of("-keystore", store.toString()));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    return KeyStore.getInstance(store.toFile(), "sesame".toCharArray());
  }

  private Path pem(String label, byte[] bytes) throws IOException {
    String text = Base64.getMimeEncoder().encodeToString(bytes);
    return Files.writeString(
        folder.resolve(label),
        "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n");
  }
}
