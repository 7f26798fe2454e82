package dev.brood.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A replay gives the live job's answer, wherever the watermark stands. */
@Tag("slow")
class BackfillTest extends OnCluster {
  private static final long HOUR = 3_600_000;
  private static final DedupWindow WINDOW = DedupWindow.ofEventTime(Duration.ofMillis(HOUR));
  private static final int IDS = 500;
  private static final int EVENTS = 20_000;

  /** How the history reaches the operator. */
  enum Arrival {
    LIVE,
    NO_WATERMARK,
    RARE_WATERMARKS,
    /** As when a job that has seen today is given last week. */
    WATERMARK_AHEAD,
    /** Four stretches of the history are read at once, and the earliest holds the watermark. */
    SKEWED_PARTITIONS,
    NEWEST_FIRST;

    /** The place in the history of the event at this offset. Each pair stays in its order. */
    long placeOf(long offset) {
      long pair = offset / 2;
      return offset % 2
          + 2
              * switch (this) {
                case SKEWED_PARTITIONS -> (3 - pair % 4) * (EVENTS / 8) + pair / 4;
                case NEWEST_FIRST -> EVENTS / 2 - 1 - pair;
                default -> pair;
              };
    }

    long watermarkAfter(long offset) {
      return switch (this) {
        case LIVE -> timeOf(offset) - HOUR;
        case NO_WATERMARK, NEWEST_FIRST -> Long.MIN_VALUE;
        case RARE_WATERMARKS -> timeOf(offset - offset % 7_000) - HOUR;
        case WATERMARK_AHEAD -> offset == 0 ? Long.MIN_VALUE : 1_000 * HOUR;
        case SKEWED_PARTITIONS -> timeOf(offset / 4) - HOUR;
      };
    }

    Event eventAt(long offset) {
      long place = placeOf(offset);
      return new Event(offset, "id-" + place / 2 % IDS, timeOf(place), watermarkAfter(offset));
    }

    /** Each id returns every three hours, and is repeated half an hour later. */
    private static long timeOf(long place) {
      return place / 2 * 3 * HOUR / IDS + place % 2 * HOUR / 2;
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyReturnOfAnIdPassesAndEveryRepeatIsHeld(Arrival replay) throws Exception {
    for (Mode mode : Mode.values()) {
      newOutput();
      Topic topic = new Topic(replay::eventAt);
      finish(start(mode, WINDOW, topic), topic, EVENTS);
      assertThat(output.emitted())
          .as("%s", mode)
          .isEqualTo(LongStream.range(0, EVENTS / 2).map(n -> 2 * n).boxed().toList());
    }
  }

  /** Timestamps lie up to the given distance either side of a watermark that moves in jumps. */
  @ParameterizedTest
  @CsvSource({
    "EXACT, hashmap, 1000, 700",
    "EXACT, rocksdb, 1000, 6000",
    "EXACT, hashmap, 1, 5",
    "EXACT, hashmap, 7, 30",
    "APPROXIMATE, hashmap, 1000, 700",
    "APPROXIMATE, rocksdb, 1000, 6000",
    "APPROXIMATE, hashmap, 101, 300"
  })
  void anyDisorderFollowsTheModel(Mode mode, String backend, long window, long disorder)
      throws Exception {
    Topic topic =
        new Topic(
            offset -> {
              SplittableRandom random = new SplittableRandom(offset);
              long time = offset * window / 1_000 - 3 * window;
              long watermark = time - random.nextLong(window);
              return new Event(
                  offset,
                  "id-" + random.nextInt(700),
                  time + random.nextLong(-disorder, disorder),
                  random.nextInt(100) == 0 ? watermark : Long.MIN_VALUE);
            });
    topic.inSteps(-10 * window, (window + 9) / 10);
    DedupWindow length = DedupWindow.ofEventTime(Duration.ofMillis(window));
    finish(start(mode, length, topic, cluster.jobOptions(backend, 2)), topic, EVENTS);
    assertThat(new Model(mode, window).judge(topic, EVENTS, output))
        .asString()
        .matches("20000 events, \\d+ emitted, 0 repeats, 0 lost");
  }
}
