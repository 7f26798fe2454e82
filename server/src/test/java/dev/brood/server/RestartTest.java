package dev.brood.server;

import static dev.brood.friend.CoreAccess.CORE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.CuckooFilter;
import dev.brood.KeyKind;
import dev.brood.server.testing.GoldenDirectory;
import dev.brood.server.testing.RecordedDump;
import dev.brood.server.testing.ServerFixture;
import dev.brood.server.testing.ServerProcess;
import dev.brood.server.testing.Wire;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestartTest extends ServerFixture {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void opensEveryFormatVersion(int version) throws IOException {
    stop();
    Files.delete(directory.resolve("log-1"));
    GoldenDirectory.copyTo(directory, version);
    restart();
    expectGoldenContents(version);
    wire.ask("BF.RESERVE new 0.01 10 WINDOW 3600");
    wire.ask("BF.ADD new a");
    restart();
    wire.ask("SAVE");
    restart();
    expectGoldenContents(version);
    assertThat(wire.ask("BF.EXISTS new a")).isEqualTo(":1");
    assertThat(directory.toFile().list()).containsOnly("lock", "snapshot", "log-4");
  }

  /** Release 0.1.0 was offered 9,000 items for each of these filters of at most 12,000 bytes. */
  @Test
  void cappedFiltersTakeAgainEveryItemThatVersionOneLogged() throws IOException {
    stop();
    Files.delete(directory.resolve("log-1"));
    GoldenDirectory.copyTo(directory, "data-v1-capped");
    restart();
    assertThat(wire.items("estimate-0")).isEqualTo(3086);
    assertThat(wire.items("estimate-1000")).isEqualTo(2961);
    assertThat(wire.items("estimate-4000")).isEqualTo(4600);
    assertThat(wire.ones("CF.MEXISTS estimate-4000", 0, 4500)).isEqualTo(4500);
  }

  /**
   * The log is of a release whose tables grew in smaller steps, here simulated by no cap at all.
   */
  @Test
  void replayPassesACapOnBytesWhichStillHoldsForClients() throws IOException {
    CuckooFilter filter = CuckooFilter.builder().seed(1).build();
    wire.call("RESTORE", "k", 0, filter.toByteArray());
    wire.ones("CF.INSERT k ITEMS", 0, 20_000);
    stop();
    CORE.setMaximumBytes(filter, 5_000);
    filter.save(soleSpool());
    for (String command : List.of("SAVE", "PING")) {
      restart();
      assertThat(wire.ones("CF.MEXISTS k", 0, 20_000)).isEqualTo(20_000);
      wire.ask(command);
    }
    assertThat(wire.ones("CF.INSERT k ITEMS", 20_000, 60_000)).isLessThan(20_000);
  }

  /** Before version 3 a filter of numbers took items as bytes, and may hold some by now. */
  @Test
  void aFilterOfNumbersThatWasNeverConvertedKeepsItsTexts() throws IOException {
    CuckooFilter.Builder builder = CuckooFilter.builder().seed(1);
    wire.call("RESTORE", "k", 0, builder.build().toByteArray());
    wire.ask("CF.INSERT k ITEMS 42 wren");
    stop();
    builder.keyKind(KeyKind.NUMBER).build().save(soleSpool());
    for (String command : List.of("SAVE", "PING")) {
      restart();
      expect("CF.MEXISTS k 42 wren => [:1, :1]");
      wire.ask(command);
    }
  }

  @Test
  void replayOfALargeLogReportsProgressAndKeepsItemsThatWereSkippedAsPresent() throws IOException {
    wire.ask("BF.RESERVE k 0.2 1000");
    assertThat(wire.ones("BF.MADD k", 0, 100_000)).isLessThan(99_000);
    for (int i = 0; i < 600; i++) {
      wire.call("CF.ADD", "k".repeat(60_000), i);
    }
    restart();
    assertThat(wire.ones("BF.MEXISTS k", 0, 100_000)).isEqualTo(100_000);
    assertThat(notices).hasSize(9).last().asString().startsWith("loaded 90% of 35 MiB");
  }

  /** Its adds pile up past those of another key, and across the opening of a tier. */
  @Test
  @Tag("slow")
  void replayOfALargeFilterFindsExactlyWhatItFoundBefore() throws IOException {
    restart(ServerOptions::fsyncEverySecond);
    CuckooFilter full =
        CuckooFilter.builder().expectedKeys(10_000_000).falsePositiveRate(0.02).seed(1).build();
    full.addAll(LongStream.range(0, 9_900_000).toArray());
    wire.call("RESTORE", "k", 0, full.toByteArray());
    for (int from = 0; from < 300_000; from += 20_000) {
      wire.ones("CF.INSERTNX k ITEMS", from, from + 20_000);
      wire.ask("CF.ADD other " + from);
    }
    expect("CF.ADD k gone => :1\nCF.DEL k gone => :1");
    long items = wire.items("k");
    long absentFound = wire.ones("CF.MEXISTS k", 300_000, 600_000);
    restart();
    assertThat(wire.field("CF.INFO k", "Number of filters")).isEqualTo("2");
    assertThat(wire.items("k")).isEqualTo(items);
    assertThat(wire.ones("CF.MEXISTS k", 0, 300_000)).isEqualTo(300_000);
    assertThat(wire.ones("CF.MEXISTS k", 300_000, 600_000)).isEqualTo(absentFound);
  }

  /** Together they are several heaps, though the server never had more than two of them. */
  @ParameterizedTest
  @ValueSource(strings = {"DEL k", "RENAME k old"})
  @Tag("slow")
  void replayLetsGoOfLargeFiltersThatWereRotatedOut(String rotate, @TempDir Path data)
      throws IOException {
    restart(options -> options.directory(data));
    for (int hour = 0; hour < 12; hour++) {
      expect("BF.RESERVE k 0.001 6000000 => +OK\nBF.ADD k a => :1");
      wire.ask(rotate);
    }
    expect("BF.ADD k last => :1");
    stop();
    try (ServerProcess process = new ServerProcess(data, "always", "64m");
        Wire client = new Wire(process.port)) {
      assertThat(client.ask("BF.EXISTS k last")).isEqualTo(":1");
    }
  }

  @Test
  void replayCompactsALargeWindowThoughNoUpkeepHasAgedIt() throws IOException {
    expect("CF.RESERVE k 6000000 WINDOW 3600 => +OK\nCF.ADD k a => :1\nCF.COMPACT k => +OK");
    restart();
    expect("CF.EXISTS k a => :1");
  }

  @Test
  void aFailedSaveNamesItsCauseAndNoClass() throws IOException {
    Files.createFile(Files.createDirectory(directory.resolve("snapshot")).resolve("obstacle"));
    assertThat(wire.ask("SAVE"))
        .startsWith("-ERR the snapshot failed: ")
        .endsWith("snapshot: not a regular file")
        .doesNotContain("java.", "Exception");
  }

  @Test
  void writesWhatItReads() throws IOException {
    GoldenDirectory.fill(wire, directory);
    restart();
    expectGoldenContents(3);
  }

  @Test
  void snapshotAloneIsABackup(@TempDir Path backup) throws IOException {
    GoldenDirectory.fill(wire, directory);
    wire.ask("SAVE");
    Files.copy(directory.resolve("snapshot"), backup.resolve("snapshot"));
    wire.ask("FLUSHALL");

    restart(options -> options.directory(backup));
    expectGoldenContents(3);
    wire.ask("CF.ADD later a");
    restart(options -> options.directory(backup));
    expect("SELECT 7 => +OK\nCF.EXISTS later a => :1");

    stop();
    Files.delete(backup.resolve("log-4"));
    assertThatThrownBy(() -> restart(options -> options.directory(backup)))
        .hasMessageContainingAll("log-4", "missing");
  }

  @Test
  void lastSaveIsTheSnapshotsTimeOrElseTheStart() throws IOException {
    assertThat(Long.parseLong(wire.ask("LASTSAVE").substring(1))).isGreaterThan(1_600_000_000);
    wire.ask("SAVE");
    Files.setLastModifiedTime(
        directory.resolve("snapshot"), FileTime.from(Instant.ofEpochSecond(1_500_000_000)));
    restart();
    expect("LASTSAVE => :1500000000");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void onlyTheOwnerCanReadTheFiles() throws IOException {
    GoldenDirectory.fill(wire, directory);
    expectPrivateFiles();
    Files.setPosixFilePermissions(
        directory.resolve("snapshot"), PosixFilePermissions.fromString("rw-r--r--"));
    restart();
    expectPrivateFiles();
  }

  @Test
  void largeReserveTakesLittleLog() throws IOException {
    wire.ask("CF.RESERVE k 20000000");
    stop();
    assertThat(Files.size(directory.resolve("log-1"))).isLessThan(50_000);
    restart();
    assertThat(wire.field("CF.STATS k", "capacity")).isEqualTo("20000000");
  }

  @Test
  void replayKeepsTheSeedAndSoEveryAnswer() throws IOException {
    wire.ask("CF.RESERVE k 1000 ERROR 0.1 EXPANSION 0");
    wire.ones("CF.INSERTNX k ITEMS", 0, 3000);
    String ask =
        "CF.MEXISTS k "
            + IntStream.range(0, 30_000)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(" "));
    String before = wire.ask(ask);
    restart();
    assertThat(wire.ask(ask)).isEqualTo(before);
  }

  @Test
  void deadlineThatWasLiftedDoesNotStrikeDuringReplay() throws Exception {
    wire.send(
        """
        MULTI
        CF.ADD kept a
        PEXPIRE kept 5
        CF.ADD kept b
        PERSIST kept
        CF.ADD gone a
        PEXPIRE gone 5
        CF.ADD reborn a
        PEXPIRE reborn 5
        EXEC
        """);
    for (int i = 0; i < 10; i++) {
      wire.read();
    }
    await(() -> wire.ask("EXISTS reborn").equals(":0"));
    wire.ask("CF.ADD reborn b");
    restart();
    assertThat(wire.ask("KEYS *")).isEqualTo("[kept, reborn]");
    assertThat(wire.items("kept")).isEqualTo(2);
    assertThat(wire.items("reborn")).isEqualTo(1);
    assertThat(wire.ask("TTL reborn")).isEqualTo(":-1");
  }

  @Test
  void tornTailIsDroppedAndLaterWritesLast() throws IOException {
    wire.ask("CF.ADD k a");
    stop();
    Files.writeString(directory.resolve("log-1"), "half a frame", StandardOpenOption.APPEND);
    restart();
    wire.ask("CF.ADD k b");
    restart();
    assertThat(wire.items("k")).isEqualTo(2);
    assertThat(notices).singleElement().asString().startsWith("dropped an unfinished write");
  }

  @Test
  void missingFileStopsStartUp() throws IOException {
    GoldenDirectory.fill(wire, directory);
    stop();
    for (String name : directory.toFile().list((parent, file) -> !file.matches("lock|log-3"))) {
      Path file = directory.resolve(name);
      Path aside = Files.move(file, directory.resolve("aside"));
      assertThatThrownBy(this::restart).hasMessageContainingAll(name, "missing");
      Files.move(aside, file);
    }
  }

  @Test
  void lostNewestLogIsNotTakenForANewDirectory() throws IOException {
    wire.ask("CF.ADD k a");
    stop();
    Files.delete(directory.resolve("log-1"));
    assertThatThrownBy(this::restart).hasMessageContainingAll("log-1", "missing");
  }

  @Test
  void cappedFilterThatWasCompactedAmongAddsIsRecoveredByteForByte() throws IOException {
    CuckooFilter capped = CuckooFilter.builder().maximumBytes(400_000).seed(1).build();
    LongStream.range(0, 130_000).forEach(capped::add);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    capped.writeTo(file);
    wire.call("RESTORE", "k", 0, file.toString(ISO_8859_1));
    Wire compactor = connect();
    for (int from = 0; from < 50_000; from += 2_500) {
      compactor.send("CF.COMPACT k\r\n");
      wire.ones("CF.INSERT k ITEMS", from, from + 2_500);
      compactor.read();
    }
    Object before = wire.call("DUMP", "k");
    restart();
    assertThat(wire.call("DUMP", "k").equals(before)).isTrue();
  }

  @Test
  void foldsALargeLogIntoASnapshotByItself() throws Exception {
    restart(ServerOptions::fsyncEverySecond);
    String key = "k".repeat(60_000);
    for (int i = 0; i < 1200; i++) {
      wire.call("CF.ADD", key, i);
    }
    await(() -> wire.ask("INFO").contains("rdb_saves:1"));
    restart();
    assertThat(directory.resolve("log-1")).doesNotExist();
    assertThat(wire.items(key)).isEqualTo(1200);
  }

  private Path soleSpool() {
    return directory.resolve(directory.toFile().list((parent, name) -> name.endsWith(".brood"))[0]);
  }

  private void expectPrivateFiles() throws IOException {
    assertThat(directory.toFile().list()).hasSizeGreaterThan(4);
    for (String name : directory.toFile().list()) {
      assertThat(Files.getPosixFilePermissions(directory.resolve(name)))
          .as(name)
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
  }

  private void expectGoldenContents(int version) throws IOException {
    assertThat(wire.ones("CF.MEXISTS renamed", 2, 300)).isEqualTo(298);
    assertThat(wire.ones("CF.MEXISTS loaded", 1, 100)).isEqualTo(99);
    expect(
        """
        DBSIZE => :3
        CF.DEBUG renamed => bktsize:4 buckets:32 items:298 deletes:2 filters:2 max_iterations:50 expansion:2
        PEXPIRETIME renamed => :9000000000000
        CF.DEBUG fixed => bktsize:2 buckets:2 items:4 deletes:0 filters:1 max_iterations:20 expansion:0
        CF.ADD fixed more => -Filter is full
        PEXPIRETIME fixed => :8000000000000
        SELECT 3 => +OK
        CF.COUNT automatic a => :2
        SELECT 5 => +OK
        DBSIZE => :0
        SELECT 7 => +OK
        """);
    for (String prefix : version == 1 ? List.<String>of() : List.of("saved", "logged")) {
      expect(
          """
          BF.INFO %1$s:bloom EXPANSION => [:3]
          BF.MEXISTS %1$s:bloom a b c => [:1, :1, :0]
          BF.MEXISTS %1$s:window a b c => [:1, :1, :0]
          BF.MEXISTS %1$s:restored a b c => [:1, :1, :0]
          """
              .formatted(prefix));
      assertThat(wire.field("BF.STATS " + prefix + ":restored", "window")).isEqualTo("2000000000");
    }
    for (String prefix : version < 3 ? List.<String>of() : List.of("saved", "logged")) {
      expect(
          """
          SELECT 8 => +OK
          DBSIZE => :4
          BF.EXISTS %1$s:imported new => :1
          CF.MEXISTS %1$s:numbers 42 43 => [:1, :0]
          """
              .formatted(prefix));
      RecordedDump.named("grown").expectItsAnswers(wire, prefix + ":imported");
    }
    wire.ask("SELECT 7");
  }
}
