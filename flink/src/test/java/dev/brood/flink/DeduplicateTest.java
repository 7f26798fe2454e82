package dev.brood.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DeduplicateTest extends OnCluster {
  @ParameterizedTest
  @EnumSource
  void timestampsDecideAndLateEventsAreKept(Mode mode) throws Exception {
    Topic topic =
        Topic.of(
            "a 0 -1",
            "stray " + Long.MAX_VALUE + " -1",
            "a 999 -1", // a repeat
            "a 1200 5000", // new, though the watermark has not moved and the repeat came between
            "late 7 6000",
            "late 7 6000", // a repeat: remembered from the watermark at which it came
            "late 6001 6000", // new: its own timestamp is far from the first's
            "late 7 6000");
    Job job = start(mode, SECOND, topic.inSteps(-1, 100));
    job.feed(topic, 8);
    assertThat(ReportedMetrics.sum(job, "emitted")).isEqualTo(5);
    assertThat(ReportedMetrics.sum(job, "repeats")).isEqualTo(3);
    assertThat(ReportedMetrics.sum(job, "lateEvents")).isEqualTo(3);
    finish(job, topic, 8);
    assertThat(output.emitted()).containsExactly(0L, 1L, 3L, 4L, 6L);
    assertThat(output.repeats()).containsExactly(2L, 5L, 7L);
  }

  @ParameterizedTest
  @EnumSource
  void lastWatermarkForgetsNothingThoughItComesDelayed(Mode mode) throws Exception {
    Topic topic = Topic.of("a 0 " + (Long.MAX_VALUE - 60_000), "a 0 0");
    finish(start(mode, SECOND, topic), topic, 2);
    assertThat(output.emitted()).containsExactly(0L);
  }

  @Test
  void exactModesWindowEndsToTheMillisecondOnEitherSide() throws Exception {
    Topic topic = Topic.of("a 5000 0", "a 5999 0", "a 4001 0", "a 6000 0", "a 4000 0");
    finish(start(Mode.EXACT, SECOND, topic), topic, 5);
    assertThat(output.emitted()).containsExactly(0L, 3L, 4L);
  }

  @Test
  void exactModeForgetsToTheMillisecond() throws Exception {
    Topic topic = Topic.of("a 0 1000", "a 0 1001", "a 0 2001", "a 0 2002", "a 0 2002");
    finish(start(Mode.EXACT, SECOND, topic.inSteps(-1, 100)), topic, 5);
    assertThat(output.emitted()).containsExactly(0L, 2L, 4L);
  }

  /** Each id comes twice, nearly a window apart, which outlasts any entry that it matched. */
  @Test
  @Tag("slow")
  void exactModeSeldomReadsStateAndLosesNothingToAFalsePositive() throws Exception {
    int ids = 300_000;
    Topic topic =
        new Topic(
            offset -> {
              long time = offset / ids * 999 + offset % ids / 3_000 * 10;
              return new Event(offset, "id-" + offset % ids, time, time);
            });
    Configuration options =
        cluster.jobOptions("hashmap", 1).set(PipelineOptions.MAX_PARALLELISM, 1);
    Job job =
        cluster.submit(
            options,
            env -> {
              var unique = Mode.EXACT.apply(topic.read(env, "topic"), SECOND);
              topic.counted(unique);
              topic.counted(Deduplicate.repeatsOf(unique));
            });
    job.feed(topic, ids);
    assertThat(ReportedMetrics.sum(job, "stateLookups"))
        .isEqualTo(ReportedMetrics.sum(job, "falsePositives"))
        .isBetween(1.0, ids * 0.001);
    assertThat(ReportedMetrics.sum(job, "emitted")).isEqualTo(ids);
    job.feed(topic, 2L * ids);
    assertThat(ReportedMetrics.sum(job, "repeats")).isEqualTo(ids);
  }

  @Test
  void approximateModeHoldsItsRateOverAllKeyGroups() throws Exception {
    int ids = 100_000;
    Topic topic = new Topic(offset -> new Event(offset, "id-" + offset, 0, 0));
    Job job =
        cluster.submit(
            cluster.jobOptions("hashmap", 2),
            env ->
                output.write(
                    Deduplicate.approximate(topic.read(env, "topic"), Event::id, SECOND, 0.01),
                    topic));
    job.feed(topic, ids);
    assertThat(ReportedMetrics.sum(job, "expectedFalsePositiveRate") / 2)
        .isPositive()
        .isLessThan(0.01);
    finish(job, topic, ids);
    assertThat(output.repeats()).hasSizeLessThan(ids / 100);
  }

  @ParameterizedTest
  @CsvSource({"EXACT, rocksdb", "EXACT, hashmap", "APPROXIMATE, hashmap"})
  void idleInputHoldsNothingBackAndExpiredIdsAreFreed(Mode mode, String backend) throws Exception {
    int ids = 20_000;
    Topic busy = new Topic(at -> new Event(at, "id-" + at, at % 2 * -500, at < ids ? -1 : 5_000));
    busy.inSteps(-1, 100);
    Topic quiet = Topic.of("woken 0 0");
    quiet.allowIdleness();
    Job job =
        cluster.submit(
            cluster.jobOptions(backend, 2),
            env -> {
              DataStream<Event> both = busy.read(env, "busy").union(quiet.read(env, "quiet"));
              output.write(mode.apply(both, SECOND), busy);
            });
    job.feed(busy, 1);
    long emptySavepoint = job.savepointBytes(cluster.newFolder());
    job.feed(busy, ids);
    double fullBytes = ReportedMetrics.sum(job, "filterBytes");
    assertThat(job.savepointBytes(cluster.newFolder())).isGreaterThan(emptySavepoint + ids);

    job.feed(busy, ids + 1);
    job.await(() -> ReportedMetrics.sum(job, "ids") == 0);
    assertThat(ReportedMetrics.sum(job, "filterBytes")).isLessThan(fullBytes - ids);
    job.await(() -> job.savepointBytes(cluster.newFolder()) < emptySavepoint + ids / 2);

    quiet.release(1);
    job.await(() -> ReportedMetrics.sum(job, "emitted") == ids + 2);
  }

  @ParameterizedTest
  @EnumSource
  void processingTimeExpiresWhileNoEventsCome(Mode mode) throws Exception {
    Topic topic = Topic.of("a 0 0", "a 0 0");
    Job job = start(mode, DedupWindow.ofProcessingTime(Duration.ofMillis(100)), topic);
    job.feed(topic, 1);
    job.await(() -> ReportedMetrics.sum(job, "ids") == 0);
    finish(job, topic, 2);
    assertThat(output.emitted()).containsExactly(0L, 1L);
  }

  /** The shuffle gives a row the names or the positions that it lacked. */
  @ParameterizedTest
  @EnumSource
  void rowsAreIdsWhetherBuiltByPositionOrByName(Mode mode) throws Exception {
    Topic topic = new Topic(offset -> new Event(offset, "", 0, 0));
    TypeInformation<Row> type = Types.ROW_NAMED(new String[] {"y", "x"}, Types.LONG, Types.LONG);
    Job job =
        cluster.submit(
            cluster.jobOptions("hashmap", 3),
            env -> {
              DataStream<Row> rows = topic.read(env, "topic").map(DeduplicateTest::rowOf, type);
              topic.counted(mode.apply(rows, row -> row, SECOND));
            });
    finish(job, topic, 200);
    assertThat(topic.handled()).isEqualTo(100);
  }

  private static Row rowOf(Event event) {
    long x = event.offset() % 10;
    long y = event.offset() / 10 % 10;
    Row named = Row.withNames();
    named.setField("x", x);
    named.setField("y", y);
    return event.offset() < 100 ? Row.of(y, x) : named;
  }

  @Test
  void eventWithoutATimestampFailsTheJobAndSaysWhy() throws Exception {
    Topic topic = Topic.of("a " + Long.MIN_VALUE + " 0");
    Job job = start(Mode.EXACT, SECOND, topic);
    assertThatThrownBy(() -> finish(job, topic, 1)).hasStackTraceContaining("has no timestamp");
  }

  @Test
  void badOptionsAreRefusedWhileTheJobIsBuilt() {
    DataStream<Long> numbers = new StreamExecutionEnvironment().fromSequence(0, 1);
    for (double rate : new double[] {0, 1, Double.NaN}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Deduplicate.approximate(numbers, n -> n, SECOND, rate));
    }
    assertThatIllegalArgumentException().isThrownBy(() -> DedupWindow.ofEventTime(Duration.ZERO));
  }

  @Test
  void runsTheManualsExample() throws Exception {
    Topic topic = Topic.of("a 0 0", "b 1 1", "a 2 2");
    Job job =
        cluster.submit(
            cluster.jobOptions("hashmap", 1),
            env -> {
              DataStream<Event> events = topic.read(env, "topic");
              // snippet-start: usage
              DedupWindow day = DedupWindow.ofEventTime(Duration.ofHours(24));

              SingleOutputStreamOperator<Event> unique =
                  Deduplicate.exact(events, Event::id, day).uid("dedup");
              DataStream<Event> repeats = Deduplicate.repeatsOf(unique);

              SingleOutputStreamOperator<Event> nearlyAllUnique =
                  Deduplicate.approximate(events, Event::id, day, 1e-6).uid("cheap-dedup");
              // snippet-end: usage
              output.write(nearlyAllUnique, Topic.of());
              topic.counted(repeats);
            });
    finish(job, topic, 3);
    assertThat(output.emitted()).containsExactly(0L, 1L);
    assertThat(topic.handled()).isOne();
  }
}
