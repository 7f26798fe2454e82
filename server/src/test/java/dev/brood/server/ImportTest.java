package dev.brood.server;

import static dev.brood.server.testing.RecordedDump.item;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.CuckooFilter;
import dev.brood.server.testing.RecordedDump;
import dev.brood.server.testing.ServerFixture;
import dev.brood.server.testing.ServerProcess;
import dev.brood.server.testing.Wire;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** RedisBloom's own BF dumps. */
class ImportTest extends ServerFixture {
  @ParameterizedTest
  @CsvSource({"early, 0.01, 650", "grown, 0.01, 2000", "nonscaling, 0.04, 15000"})
  void answersAsRedisBloomDidAndHoldsTheTotalRate(String name, double rate, int capacity)
      throws IOException {
    RecordedDump dump = RecordedDump.named(name);
    dump.load(wire, "k");
    dump.expectItsAnswers(wire, "k");
    expect("TYPE k => +MBbloom--\nBF.CARD k => :" + dump.card);
    expect("BF.INFO k CAPACITY => [:" + capacity + "]");
    expect("BF.ADD k " + item(5) + " => :0\nCF.COUNT k " + item(5) + " => :1");
    assertThat(wire.field("BF.STATS k", "error-rate")).isEqualTo("" + rate);

    long stored = wire.ones("BF.MADD k", 100_000, 300_000);
    expect("BF.CARD k => :" + (dump.card + stored));
    assertThat(wire.ones("BF.MEXISTS k", 100_000, 300_000)).isEqualTo(200_000);
    double most = rate * 100_000;
    assertThat((double) wire.ones("BF.MEXISTS k", 300_000, 400_000))
        .isLessThan(most + 5 * Math.sqrt(most));
  }

  @Test
  void survivesKillsSnapshotsDumpsAndRestores(@TempDir Path data) throws IOException {
    RecordedDump dump = RecordedDump.named("nonscaling");
    try (ServerProcess process = new ServerProcess(data, "always", "64m");
        Wire client = new Wire(process.port)) {
      dump.load(client, "saved");
      client.ask("BF.ADD saved early");
      client.ask("SAVE");
      client.ask("BF.ADD saved late");
      client.ask("BF.INSERT logged ERROR 1e-9 ITEMS early");
      dump.load(client, "dump");
      client.ask("BF.UNDERLAY dump logged");
      client.ask("BF.ADD logged late");
    }
    restart(options -> options.directory(data));
    wire.call("RESTORE", "restored", 0, wire.call("DUMP", "saved"));
    for (List<?> chunk = (List<?>) wire.call("BF.SCANDUMP", "logged", 0);
        !chunk.get(0).equals(":0"); ) {
      String position = chunk.get(0).toString().substring(1);
      assertThat(wire.call("BF.LOADCHUNK", "loaded", position, chunk.get(1))).isEqualTo("+OK");
      chunk = (List<?>) wire.call("BF.SCANDUMP", "logged", position);
    }
    restart(options -> options.directory(data));
    for (String key : List.of("saved", "logged", "restored", "loaded")) {
      dump.expectItsAnswers(wire, key);
      expect("BF.MADD " + key + " early late => [:0, :0]");
    }
    expect("DBSIZE => :4");
  }

  @Test
  void itsFileIsNeverTakenForAPlainFilterNorLoadedDamaged() throws IOException {
    RecordedDump.named("grown").load(wire, "k");
    byte[] file = wire.call("DUMP", "k").toString().getBytes(ISO_8859_1);
    assertThatThrownBy(() -> CuckooFilter.readFrom(new ByteArrayInputStream(file)))
        .isInstanceOf(IOException.class);
    assertThat(wire.call("CF.LOADCHUNK", "c", 1, file).toString()).contains("only as a BF key");
    file[1000] ^= 1;
    assertThat(wire.call("RESTORE", "c", 0, file).toString()).contains("imported bits");
  }

  @Test
  void aDumpThatHasBegunNeverGoesOnWithAFileOfAnotherSort() throws IOException {
    wire.ask("BF.ADD k a");
    wire.ask("BF.SCANDUMP k 0");
    RecordedDump.named("early").load(wire, "dump");
    wire.ask("BF.UNDERLAY dump k");
    assertThat(wire.ask("BF.SCANDUMP k 0")).contains("try again");
    assertThat(wire.ask("BF.SCANDUMP k 1")).endsWith("BEND]");
    assertThat(wire.ask("BF.SCANDUMP k 0")).contains("BLOOM");
  }

  @Test
  void aLaterDumpReplacesAnEarlierOneOfItsFilterButNoOther() throws IOException {
    wire.ask("BF.INSERT k ERROR 1e-9 ITEMS own");
    wire.ask("PEXPIREAT k 9000000000000");
    RecordedDump grown = RecordedDump.named("grown");
    for (String name : List.of("early", "grown", "early")) {
      RecordedDump.named(name).load(wire, "dump");
      expect("BF.UNDERLAY dump k => +OK");
    }
    grown.expectItsAnswers(wire, "k");
    expect("BF.CARD k => :" + (grown.card + 1) + "\nPEXPIRETIME k => :9000000000000");

    // The same layout, with other items.
    for (int i = 0; i < grown.bits.length; i++) {
      grown.bits[i] = (byte) Integer.rotateLeft(grown.bits[i] * 0x01010101, 1);
    }
    grown.load(wire, "dump");
    expect("BF.UNDERLAY dump k => +OK\nBF.CARD k => :" + (2 * grown.card + 1));
    for (int i = 0; i < grown.added; i += 10) {
      expect("BF.EXISTS k " + item(i) + " => :1");
    }
  }

  @Test
  void aKeyKeepsItsRateWhenItIsImportedAgainFromASourceThatHasGrown() throws IOException {
    RecordedDump.named("early").load(wire, "k");
    wire.ones("BF.MADD k", 100_000, 200_000);
    RecordedDump grown = RecordedDump.named("grown");
    grown.load(wire, "dump");
    expect("BF.UNDERLAY dump k => +OK");
    assertThat(wire.field("BF.STATS k", "imported-items")).isEqualTo("" + grown.card);
    assertThat(wire.field("BF.STATS k", "error-rate")).isEqualTo("0.01");
    assertThat(wire.ones("BF.MEXISTS k", 100_000, 200_000)).isEqualTo(100_000);
  }

  @Test
  void liesOnlyUnderABloomKeyThatKeepsItsItems() throws IOException {
    RecordedDump.named("early").load(wire, "dump");
    expect(
        """
        CF.ADD c a => :1
        BF.RESERVE w 0.01 10 WINDOW 60 => +OK
        BF.UNDERLAY dump c => -WRONGTYPE Operation against a key holding the wrong kind of value
        BF.UNDERLAY dump w => -ERR a dump cannot lie under a key with a WINDOW, as it never forgets
        BF.UNDERLAY dump dump => -ERR source and destination objects are the same
        BF.UNDERLAY w dump => -ERR the source must hold a dump of RedisBloom, and no later items
        BF.UNDERLAY dump vacant => +OK
        BF.ADD vacant own => :1
        BF.UNDERLAY vacant other => -ERR the source must hold a dump of RedisBloom, and no later items
        """);
  }

  /** The first sub-filter's fields begin at byte 20. */
  @ParameterizedTest
  @CsvSource({
    "0, 7, counts other items",
    "8, 0, claims 0 sub-filters",
    "8, -1, claims 4294967295 sub-filters",
    "8, 2, bytes",
    "12, 1, 32-bit hash",
    "12, 21, unknown flags",
    "20, 0, of 0 bytes",
    "24, 1000, claims a sub-filter of",
    "28, 64, bits that do not fit",
    "48, -1, the rate NaN",
    "48, 1069128089, bits an item that do not fit its rate",
    "60, 0, hashes",
    "60, 9, hashes",
    "69, 83886080, bits that do not fit",
    "69, 1073741824, bits that do not fit"
  })
  void aDamagedHeaderGetsItsCauseAndLeavesNothing(int at, int word, String cause)
      throws IOException {
    byte[] header = RecordedDump.named("grown").header;
    ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).putInt(at, word);
    assertThat(wire.call("BF.LOADCHUNK", "k", 1, header).toString())
        .startsWith("-ERR received bad data: the dump's header ")
        .contains(cause);
    expect("BF.EXISTS k a => :0");
    assertThat(directory.toFile().list()).containsOnly("lock", "log-1");
  }

  @Test
  void aHeaderPastTheMemoryLimitIsRefusedAtOnce() throws IOException {
    byte[] header = RecordedDump.named("nonscaling").header;
    ByteBuffer.wrap(header)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(20, 1L << 37)
        .putLong(28, 1L << 40);
    assertThat(wire.call("BF.LOADCHUNK", "k", 1, header))
        .isEqualTo("-ERR Insufficient memory to create filter");
  }

  @Test
  void aKeyAnswersOnlyOnceAllOfItsBitsHaveComeInOrder() throws IOException {
    RecordedDump dump = RecordedDump.named("grown");
    wire.call("BF.LOADCHUNK", "k", 1, dump.header);
    wire.call("BF.LOADCHUNK", "k", 101, Arrays.copyOf(dump.bits, 100));
    expect(
        """
        BF.EXISTS k a => -ERR the filter is not fully loaded
        BF.LOADCHUNK k 300 gap => -ERR invalid offset - no link found
        """);
    assertThat(wire.call("BF.LOADCHUNK", "k", 101 + dump.bits.length, dump.bits))
        .isEqualTo("-ERR invalid chunk - Too big for current filter");
  }
}
