package dev.brood.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import dev.brood.server.testing.ServerFixture;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A server on a file system of two megabytes. */
class FullDiskTest extends ServerFixture {
  private final FileSystem disk =
      Jimfs.newFileSystem(Configuration.unix().toBuilder().setMaxSize(2 << 20).build());

  @BeforeEach
  @Override
  protected void restart() throws IOException {
    restart(options -> options.directory(disk.getPath("/data")));
  }

  @Test
  void logNeverTakesTheRoomOfTheSnapshotThatReplacesIt() throws Exception {
    wire.ask("CF.RESERVE k 1000 WINDOW 3600");
    // Seven megabytes of log, for a filter that stays small.
    for (int round = 0; round < 800; round++) {
      await(() -> tryInsert(0));
    }
    restart();
    assertThat(wire.ones("CF.MEXISTS k", 0, 1000)).isEqualTo(1000);
  }

  @Test
  void deletingAKeyGetsOutOfADiskThatTheKeysHaveOutgrown() throws Exception {
    wire.ask("CF.ADD kept a");
    wire.ask("CF.RESERVE k 2000000");
    int stored = fill();
    wire.send("MULTI\n" + "CF.ADD k more\n".repeat(2000) + "EXEC\n");
    for (int i = 0; i <= 2000; i++) {
      wire.read();
    }
    assertThat(wire.read().toString()).startsWith("-MISCONF");
    assertThat(wire.ask("INFO")).contains("aof_last_write_status:err");
    restart();
    assertThat(wire.items("k")).isEqualTo(stored);
    expect("DEL k => :1");
    await(() -> wire.ask("INFO").contains("aof_last_write_status:ok") && tryInsert(0));
    restart();
    expect("CF.EXISTS kept a => :1");
    assertThat(wire.items("k")).isEqualTo(1000);
  }

  @Test
  void flushingGetsOutOfADiskWithNoByteLeft() throws Exception {
    wire.ask("CF.RESERVE k 600000");
    Path other = disk.getPath("/other");
    Files.write(other, new byte[(int) Files.getFileStore(disk.getPath("/")).getUsableSpace()]);
    fill();
    await(() -> wire.ask("FLUSHALL").equals("+OK"));
    await(() -> tryInsert(0));
    restart();
    assertThat(wire.items("k")).isEqualTo(1000);
  }

  @Test
  void flushingGetsOutOfADiskThatFilledBeforeTheFirstWrite() throws Exception {
    wire.ask("CF.RESERVE k 600000");
    expect("SAVE => +OK");
    restart();
    await(() -> Files.size(disk.getPath("/data/log-2")) > 100_000);
    Path other = disk.getPath("/other");
    Files.write(other, new byte[(int) Files.getFileStore(disk.getPath("/")).getUsableSpace()]);
    assertThat(tryInsert(0)).isFalse();
    expect("FLUSHALL => +OK");
    await(() -> tryInsert(0));
  }

  private int fill() throws IOException {
    int stored = 0;
    while (tryInsert(stored)) {
      stored += 1000;
    }
    return stored;
  }

  private boolean tryInsert(int from) {
    try {
      return wire.ones("CF.INSERT k ITEMS", from, from + 1000) == 1000;
    } catch (IOException e) {
      assertThat(e).hasMessageContaining("-MISCONF writes are refused: the log cannot grow");
      return false;
    }
  }
}
