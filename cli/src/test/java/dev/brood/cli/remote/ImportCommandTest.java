package dev.brood.cli.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.cli.Run;
import dev.brood.server.BroodServer;
import dev.brood.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ImportCommandTest extends RemoteFixture {
  private RecordedRedis redis;
  private Server client;

  @BeforeEach
  void start() throws IOException {
    redis = new RecordedRedis();
    ServerOptions options = new ServerOptions().port(0).noPersistence().maxRequestBytes(2048);
    server = BroodServer.start(options.notices(notice -> {}));
    client = connect();
  }

  @AfterEach
  void stopClientAndRedis() throws IOException {
    client.close();
    redis.close();
  }

  @Test
  void makesANewKeyWithItsTimeToLiveOrLiesUnderOneThatExists() throws IOException {
    redis.millisToLive = 9_000_000;
    client.call("BF.ADD", "grown", "moved first");
    Run run = importKeys("nonscaling", "grown");
    assertThat(run.status()).isZero();
    assertThat(run.err().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("13,967 items", "as 'nonscaling'").endsWith("4%"),
            line -> assertThat(line).contains("under the items of 'grown'").endsWith("1.94%"));
    assertFinds("nonscaling", 14_000);
    assertFinds("grown", 1500);
    assertThat(client.call("BF.EXISTS", "grown", "moved first")).isEqualTo(1L);
    assertThat((Long) client.call("PTTL", "nonscaling")).isBetween(8_000_000L, 9_000_001L);
    assertThat(client.call("PTTL", "grown")).isEqualTo(-1L);
    assertThat(client.call("DBSIZE")).isEqualTo(2L);
  }

  @Test
  void warnsOfASourceThatGrowsMeanwhileAndASecondImportGetsTheRest() throws IOException {
    redis.becomes.put("early", "grown");
    assertThat(importKeys("early", "-q").err()).contains("import it again").hasLineCount(1);
    assertFinds("early", 300);
    assertThat(importKeys("early", "-q").err()).isEmpty();
    assertFinds("early", 1500);
    assertThat(client.call("BF.CARD", "early")).isEqualTo(1489L);
    assertThat(client.call("PTTL", "early")).isEqualTo(-1L);
  }

  @Test
  void aFailureNamesItsCauseAndLeavesNothing() throws IOException {
    redis.becomes.put("grown", "nonscaling");
    client.call("CF.ADD", "nonscaling", "a");
    assertFails(importKeys("grown"), "replaced while it was being read");
    assertFails(importKeys("early", "missing"), "has no key 'missing'");
    assertFails(importKeys("early", "cuckoo"), "a delete across two hashes");
    assertFails(importKeys("early", "nonscaling"), "only under a BF key");
    assertFails(brood("import", "k", "--from", "redis://:sesame@db1"), "takes HOST:PORT");
    assertFails(
        Run.brood("pull", "k", "-o", folder.resolve("k"), "--port", redis.address().substring(10)),
        "not a Brood server");
    assertThat(client.call("DBSIZE")).isEqualTo(1L);
    client.call("BF.ADD", "own", "a");
    assertFails(brood("import", "own", "--from", client), "is a Brood server");
  }

  @Test
  void givesEachSideItsOwnPassword() throws IOException {
    redis.password = "sesame";
    Path secret = Files.writeString(folder.resolve("secret"), "sesame\n");
    assertFails(importKeys("early"), "give --from-password-file or set BROOD_FROM_PASSWORD");
    assertThat(importKeys("early", "--from-password-file=" + secret).status()).isZero();
  }

  @Test
  void anImportedKeyMovesByPullAndPushAndNoOtherCommandMisreadsItsFile() throws IOException {
    importKeys("grown");
    Path file = folder.resolve("file");
    assertThat(brood("pull", "grown", "-o", file).status()).isZero();
    assertThat(brood("pull", "grown", "-o", file).status()).isZero();
    assertThat(brood("push", file, "copy").err()).contains("for BF.* commands");
    assertFinds("copy", 1500);
    assertFails(Run.brood("info", file), "imported from RedisBloom");
  }

  private void assertFinds(String key, int items) throws IOException {
    for (int i = 0; i < items; i++) {
      client.send("BF.EXISTS", key, RecordedRedis.item(i).getBytes(ISO_8859_1));
    }
    assertThat(client.awaitReplies()).hasSize(items).containsOnly(1L);
  }

  private Run importKeys(String... arguments) {
    List<Object> all = new ArrayList<>(List.of("import", "--from", redis.address()));
    all.addAll(List.of(arguments));
    return brood(all.toArray());
  }
}
