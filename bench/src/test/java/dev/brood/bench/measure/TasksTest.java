package dev.brood.bench.measure;

import static dev.brood.bench.measure.Task.CHUNK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.brood.bench.contender.Entrant;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each benchmark does the work that its name says. */
class TasksTest {
  private static final int CHUNKS = 20;

  private static Subject filled(Entrant entrant) {
    // With room to spare, as a peer at its limit may refuse a key.
    Subject subject = new Subject(entrant.create(2 * CHUNKS * CHUNK));
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
      Tasks.of(chunk == 0 ? Operation.TEXT_ADD : Operation.ADD, subject).runOnce();
    }
    subject.contender.finishFill();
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
    assertThat(yes(Operation.LOOKUP_HALF, subject)).isCloseTo(CHUNK / 2, withinPercentage(20));
    assertThat(yes(Operation.LOOKUP_ABSENT, subject)).isLessThan(CHUNK / 50);
    assertThat(yes(Operation.TEXT_ABSENT, subject)).isLessThan(CHUNK / 50);
  }

  @ParameterizedTest
  @EnumSource(names = {"REMOVE", "CHURN", "REMOVE_BATCH"})
  void writesKeepAFullFilterFull(Operation operation) {
    Subject subject = filled(Entrant.BROOD);
    for (int chunk = 0; chunk < 3 * CHUNKS; chunk++) {
      Tasks.of(operation, subject).runOnce();
    }
    assertThat(subject.cuckoo().size()).isEqualTo(CHUNKS * CHUNK);
    assertThat(subject.cuckoo().stats().missedRemoves()).isZero();
    assertThat(yes(Operation.BATCH_STORED, subject)).isEqualTo(CHUNK);
  }

  @Test
  void aFillAddsExactlyItsKeysAndTimesEachWay() {
    Case single = new Case(Entrant.BROOD, 500_000, Operation.ADD);
    Case batch = new Case(Entrant.BROOD, 500_000, Operation.ADD_BATCH);
    Case text = new Case(Entrant.BROOD, 500_000, Operation.TEXT_ADD);
    Filling timed = new Filling(List.of(single, batch, text), 1);
    Filling shared = new Filling(List.of(single), 2);
    for (Filling fill : List.of(timed, shared)) {
      fill.addSlice();
      assertThat(fill.subject.cuckoo().size()).isEqualTo(500_000 / Filling.SLICES);
    }
    Figures figures = new Figures();
    timed.record(figures);
    assertThat(List.of(single, batch, text)).allMatch(way -> figures.nanos(way) > 0);

    Filling bulk = new Filling(List.of(text), 1);
    bulk.addInBulk();
    assertThat(bulk.subject.cuckoo().size()).isEqualTo(500_000);
    assertThat(bulk.subject.nextText).hasValue(50_000);
  }

  @Test
  void aFeatureAndItsYardstickAnswerAlike(@TempDir Path folder) {
    List<Feature> features = new ArrayList<>(Features.of(10_000, folder.resolve("filter")));
    features.addAll(Features.everyday(10_000));
    features.addAll(Features.builds(10_000));
    for (Feature feature : features) {
      long answer = feature.work().task().runOnce();
      long yardstick = feature.yardstick().task().runOnce();
      if (feature.id().matches("count|fields-lookup|exact-c.*|guard-(get.*|write)")) {
        assertThat(answer).as(feature.name()).isCloseTo(yardstick, within(CHUNK / 5L));
      }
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
