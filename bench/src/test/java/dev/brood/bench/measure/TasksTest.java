package dev.brood.bench.measure;

import static dev.brood.bench.measure.Task.CHUNK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.brood.bench.contender.Entrant;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each benchmark does the work that its name says. */
class TasksTest {
  private static final int CHUNKS = 8;

  private static Subject filled(Entrant entrant) {
    // With room to spare, as a peer at its limit may refuse a key.
    Subject subject = new Subject(entrant.create(2 * CHUNKS * CHUNK));
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
      Tasks.of(chunk == 0 ? Operation.TEXT_ADD : Operation.ADD, subject).runOnce();
    }
    return subject;
  }

  private static long yes(Operation operation, Subject subject) {
    return Tasks.of(operation, subject).runOnce();
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "FLOOR")
  void lookupsAskForTheStatedShareOfStoredKeys(Entrant entrant) {
    Subject subject = filled(entrant);
    assertThat(yes(Operation.LOOKUP_STORED, subject)).isEqualTo(CHUNK);
    assertThat(yes(Operation.TEXT_STORED, subject)).isEqualTo(CHUNK);
    assertThat(yes(Operation.LOOKUP_HALF, subject)).isCloseTo(CHUNK / 2, withinPercentage(15));
    assertThat(yes(Operation.LOOKUP_ABSENT, subject)).isLessThan(CHUNK / 50);
    assertThat(yes(Operation.TEXT_ABSENT, subject)).isLessThan(CHUNK / 50);
  }

  @ParameterizedTest
  @EnumSource(names = {"REMOVE", "CHURN", "BYTES_CYCLE"})
  void writesKeepAFullFilterFull(Operation operation) {
    Subject subject = filled(Entrant.BROOD);
    for (int chunk = 0; chunk < 3 * CHUNKS; chunk++) {
      Tasks.of(operation, subject).runOnce();
    }
    assertThat(subject.broodFilter().size()).isEqualTo(CHUNKS * CHUNK);
    assertThat(subject.broodFilter().stats().missedRemoves()).isZero();
    assertThat(yes(Operation.BATCH_STORED, subject)).isEqualTo(CHUNK);
  }

  @Test
  void aFillUnderJmhAddsExactlyItsKeys() {
    for (int threads = 1; threads <= 2; threads++) {
      Fill fill = new Fill(Entrant.BROOD, 500_000, threads);
      fill.addSlice();
      assertThat(fill.subject.broodFilter().size()).isEqualTo(500_000 / Fill.SLICES);
    }
  }

  @Test
  void probesSpreadOverAllStoredKeys() {
    long[] drawn = Keys.draw(new long[5000], new SplittableRandom(1), 1, 70, 100);
    assertThat(LongStream.of(drawn).distinct().toArray())
        .containsExactlyInAnyOrder(Keys.consecutive(new long[100], 70));
    assertThat(Keys.text(1, new byte[Keys.TEXT_LENGTH])).matches("[0-9a-f]{32}");
  }
}
