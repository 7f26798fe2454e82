package dev.brood.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.SlidingWindowFilter;
import dev.brood.server.testing.ServerFixture;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Windows on the real clock. {@code WindowAgesTest} checks the ages on a clock of its own. */
class WindowCommandsTest extends ServerFixture {
  @Test
  void answersAsASetAndRefusesDeletes() throws IOException {
    expect(
        """
        CF.RESERVE c 100 WINDOW 3600 ERROR 1e-9 => +OK
        CF.INSERT c ITEMS a a => [:1, :1]
        CF.ADDNX c a => :0
        CF.COUNT c a => :1
        CF.DEL c a => -ERR items cannot be deleted from a filter with a WINDOW
        CF.COMPACT c => +OK
        BF.RESERVE b 1e-9 100 EXPANSION 2 WINDOW 3600 => +OK
        BF.MADD b a b a => [:1, :1, :0]
        BF.CARD b => :2
        BF.RESERVE k 0.01 100 WINDOW 5 NONSCALING => -ERR a filter with a WINDOW must be able to grow
        """);
    for (String bad : new String[] {"", " 0", " 1.5", " 24h", " 2147483648"}) {
      assertThat(wire.ask("BF.RESERVE k 0.01 100 WINDOW" + bad))
          .contains("whole number of seconds");
    }
  }

  @Test
  @Tag("slow")
  void memoryReturnsAfterABurstWithNoCallOnTheKey() throws Exception {
    wire.ask("BF.RESERVE k 0.001 100 WINDOW 1");
    long idle = usedMemory();
    long peak = 0;
    for (int from = 0; peak < idle + 100_000; from += 50_000) {
      wire.ones("BF.MADD k", from, from + 50_000);
      peak = usedMemory();
    }
    await(() -> usedMemory() < idle + 2000);
  }

  @Test
  void takesAndGivesTheLibrarysFiles() throws IOException {
    SlidingWindowFilter filter = SlidingWindowFilter.ofLast(Duration.ofHours(1), 1e-9);
    filter.add("a");
    assertThat(restore(filter)).isEqualTo("+OK");
    wire.ask("CF.ADD k b");
    byte[] dump = wire.call("DUMP", "k").toString().getBytes(ISO_8859_1);
    SlidingWindowFilter back = SlidingWindowFilter.readFrom(new ByteArrayInputStream(dump));
    assertThat(back.mightContain("a") && back.mightContain("b")).isTrue();
    assertThat(restore(SlidingWindowFilter.ofLast(100, 0.01))).contains("runs on a clock");
  }

  @Test
  void windowThatIsFullAtItsRateRefusesAddsAndStillRestarts() throws IOException {
    wire.ask("BF.RESERVE k 1e-15 100 WINDOW 3600");
    int stored = 0;
    while (wire.ask("BF.ADD k " + stored).equals(":1")) {
      stored++;
    }
    assertThat(stored).isBetween(100, 29_000);
    restart();
    assertThat(wire.ones("BF.MEXISTS k", 0, stored)).isEqualTo(stored);
    expect("BF.MADD k 0 1 => [:0, :0]");
    assertThat(wire.ask("BF.MADD k 0 new")).startsWith("-ERR the filter is full");
  }

  private String restore(SlidingWindowFilter filter) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    filter.writeTo(file);
    return wire.call("RESTORE", "k", 0, file.toByteArray(), "REPLACE").toString();
  }

  private long usedMemory() throws IOException {
    return Long.parseLong(wire.ask("INFO memory").replaceAll("(?s).*\nused_memory:(\\d+).*", "$1"));
  }
}
