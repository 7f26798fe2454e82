package dev.brood.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** One operator in Flink's harness, whose wall clock a test can set. */
class WrongClockTest {
  private static final long WINDOW = 10_000;
  private static final long NOW = 1_700_000_000_000L;
  private static final long YEAR = Duration.ofDays(365).toMillis();
  private static final int IDS = 1_000;

  private DedupSettings settings;
  private KeyedOneInputStreamOperatorTestHarness<Integer, String, String> operator;

  @AfterEach
  void close() throws Exception {
    if (operator != null) {
      operator.close();
    }
  }

  /**
   * A job that is live or a month behind. The stray is a year ahead, at the very end, or at a time
   * that the clock has reached or soon will.
   */
  @ParameterizedTest
  @CsvSource({
    "EXACT, 0, 1731536000000",
    "APPROXIMATE, 0, 1731536000000",
    "EXACT, 30, 1731536000000",
    "APPROXIMATE, 30, 9223372036854775806",
    "EXACT, 30, 1699999000000",
    "APPROXIMATE, 30, 1699999000000",
    "EXACT, 30, 1700000001000"
  })
  void aStrayForgetsNothingAndTimeGoesOn(Mode mode, int daysBehind, long stray) throws Exception {
    long then = NOW - Duration.ofDays(daysBehind).toMillis();
    start(mode, true, NOW);
    assertThat(passed("a", then)).isEqualTo(IDS);
    operator.processWatermark(then - 1);
    operator.processElement("stray", stray);
    operator.processWatermark(stray);
    assertThat(passed("a", then)).isZero();
    operator.setProcessingTime(NOW + 3 * WINDOW);
    assertThat(passed("a", then + WINDOW / 2)).as("after a stall").isZero();

    restart(NOW + 3 * WINDOW);
    operator.processElement("stray", stray);
    operator.processWatermark(stray);
    assertThat(passed("a", then + WINDOW / 2)).isZero();

    assertThat(passed("b", then + 3 * WINDOW)).isEqualTo(IDS);
    operator.setProcessingTime(NOW + 4 * WINDOW);
    assertThat(passed("a", then)).as("once forgotten").isEqualTo(IDS);
  }

  @ParameterizedTest
  @CsvSource({"EXACT, 31536000000", "APPROXIMATE, 31536000000", "EXACT, -1000"})
  void aStrayBeforeAnyOtherWatermarkForgetsNothing(Mode mode, long lead) throws Exception {
    start(mode, true, NOW);
    assertThat(passed("a", NOW - YEAR)).isEqualTo(IDS);
    operator.processElement("stray", NOW + lead);
    operator.processWatermark(NOW + lead);
    assertThat(passed("a", NOW - YEAR)).isZero();
  }

  /** All copies of an event go to one subtask, where they can outnumber the other events. */
  @ParameterizedTest
  @EnumSource
  void aStrayThatIsSentOverAndOverForgetsNothing(Mode mode) throws Exception {
    long then = NOW - YEAR;
    start(mode, true, NOW);
    assertThat(passed("a", then)).isEqualTo(IDS);
    operator.processWatermark(then - 1);
    for (int copy = 0; copy < IDS; copy++) {
      operator.processElement("stray", NOW - 1);
    }
    operator.processWatermark(NOW - 2);
    assertThat(passed("a", then)).isZero();
  }

  /** The state's time is a year or half a window ahead when the clock is put right. */
  @ParameterizedTest
  @CsvSource({
    "EXACT, true, 31536000000",
    "APPROXIMATE, true, 31536000000",
    "EXACT, true, 5000",
    "APPROXIMATE, true, 5000",
    "EXACT, false, 31536000000",
    "APPROXIMATE, false, 31536000000",
    "EXACT, false, 5000"
  })
  void stateFromTheFutureKeepsItsIdsForAWindowAndIsThenFreed(
      Mode mode, boolean eventTime, long lead) throws Exception {
    start(mode, eventTime, NOW + lead);
    operator.processWatermark(NOW + lead);
    long emptyBytes = snapshot().getRawKeyedState().getStateSize();
    assertThat(passed("before", NOW)).isEqualTo(IDS);

    restart(NOW);
    assertThat(passed("before", NOW)).isZero();
    assertThat(passed("after", NOW)).isEqualTo(IDS);

    restart(NOW + WINDOW - 1);
    operator.processWatermark(NOW + WINDOW - 2);
    assertThat(passed("before", NOW + WINDOW - 1)).isZero();
    assertThat(passed("after", NOW + WINDOW - 1)).isZero();

    moveTo(NOW + WINDOW * 13 / 10);
    assertThat(passed("before", NOW + WINDOW * 13 / 10)).isEqualTo(IDS);
    assertThat(passed("after", NOW + WINDOW * 13 / 10)).isEqualTo(IDS);

    // Each tick clears for a limited time.
    for (long time = NOW + 3 * WINDOW; time < NOW + 100 * WINDOW; time += 200) {
      moveTo(time);
    }
    assertThat(operator.numKeyedStateEntries()).isZero();
    assertThat(snapshot().getRawKeyedState().getStateSize()).isLessThan(emptyBytes * 3 / 2);
  }

  @ParameterizedTest
  @EnumSource
  void aClockThatIsPutBackTwiceLosesNoId(Mode mode) throws Exception {
    start(mode, false, NOW + 2 * YEAR);
    assertThat(passed("first", 0)).isEqualTo(IDS);
    restart(NOW + YEAR);
    assertThat(passed("second", 0)).isEqualTo(IDS);
    restart(NOW);
    restart(NOW + WINDOW - 1);
    assertThat(passed("first", 0) + passed("second", 0)).isZero();
    moveTo(NOW + WINDOW * 13 / 10);
    assertThat(passed("first", 0) + passed("second", 0)).isEqualTo(2 * IDS);
  }

  /**
   * A third of the events are stamped with the present, and the replay is faster than the clock.
   */
  @Test
  void amidStraysTheTimeKeepsItsDistanceFromTheEvents() {
    EventClock clock = new EventClock(() -> NOW, WINDOW, Long.MIN_VALUE);
    clock.onEvent(0);
    clock.onWatermark(-500);
    for (long time = 0; time < 100 * WINDOW; time += WINDOW) {
      for (int i = 0; i < 100; i++) {
        clock.onEvent(i % 3 == 0 ? NOW - YEAR + time : time);
      }
      clock.onWatermark(NOW - YEAR + time);
      clock.onEvent(time);
      clock.tick();
      assertThat(clock.now()).isEqualTo(time - 500);
    }
  }

  @Test
  void aLiveJobBelievesEveryWatermarkThoughFewEventsCome() {
    long[] wall = {NOW};
    EventClock clock = new EventClock(() -> wall[0], WINDOW, Long.MIN_VALUE);
    for (; wall[0] < NOW + 100 * WINDOW; wall[0] += 3 * WINDOW) {
      clock.onEvent(wall[0]);
      clock.onWatermark(wall[0] - 500);
      assertThat(clock.now()).isEqualTo(wall[0] - 500);
    }
  }

  @Test
  void aProducersFastClockLeavesNoLag() {
    long[] wall = {NOW};
    EventClock clock = new EventClock(() -> wall[0], WINDOW, Long.MIN_VALUE);
    clock.onWatermark(NOW - YEAR);
    for (; wall[0] < NOW + 2_000; wall[0] += 100) {
      clock.onEvent(wall[0] + 1_000);
      clock.onWatermark(wall[0] + 1_000);
      assertThat(clock.now()).isEqualTo(wall[0] < NOW + 1_000 ? NOW - YEAR : wall[0]);
    }
  }

  private void start(Mode mode, boolean eventTime, long wallClock) throws Exception {
    settings = new DedupSettings(WINDOW, eventTime, mode == Mode.EXACT ? 0 : 1e-12);
    create(wallClock);
    operator.open();
  }

  private void restart(long wallClock) throws Exception {
    OperatorSubtaskState state = snapshot();
    operator.close();
    create(wallClock);
    operator.initializeState(state);
    operator.open();
  }

  private void create(long wallClock) throws Exception {
    EventIds<String> ids = new EventIds<>(id -> id);
    operator =
        new KeyedOneInputStreamOperatorTestHarness<>(
            new StreamingDedupOperator<>(ids, settings, Types.STRING), ids, Types.INT, 4, 1, 0);
    operator.setProcessingTime(wallClock);
  }

  private OperatorSubtaskState snapshot() throws Exception {
    return operator.snapshot(1, 1);
  }

  private void moveTo(long time) throws Exception {
    operator.setProcessingTime(time);
    operator.processWatermark(time - 1);
  }

  /** Sends a set of ids, and counts those that are passed on. */
  private int passed(String prefix, long timestamp) throws Exception {
    operator.getOutput().clear();
    for (int i = 0; i < IDS; i++) {
      operator.processElement(prefix + i, timestamp);
    }
    return operator.extractOutputValues().size();
  }
}
