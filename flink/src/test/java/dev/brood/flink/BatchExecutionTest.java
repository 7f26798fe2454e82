package dev.brood.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.BatchExecutionOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class BatchExecutionTest extends OnCluster {
  private static final int EVENTS = 50_000;

  /** In no order, with no two timestamps equal. "Aa" and "BB" have one hash code. */
  private static Event shuffled(long offset) {
    SplittableRandom random = new SplittableRandom(offset);
    String id = (random.nextBoolean() ? "Aa" : "BB") + random.nextInt(400);
    return new Event(offset, id, offset * 7_919 % EVENTS - EVENTS / 2, 0);
  }

  @ParameterizedTest
  @CsvSource({"EXACT, 1, BATCH", "EXACT, 6, BATCH", "APPROXIMATE, 10, AUTOMATIC"})
  @Tag("slow")
  void givesTheAnswerOfAStreamInTimeOrder(Mode mode, int parallelism, RuntimeExecutionMode runtime)
      throws Exception {
    // Small tasks make the scheduler cut the key groups into ranges of its own.
    Configuration options =
        cluster
            .batchOptions(parallelism)
            .set(ExecutionOptions.RUNTIME_MODE, runtime)
            .set(
                BatchExecutionOptions.ADAPTIVE_AUTO_PARALLELISM_AVG_DATA_VOLUME_PER_TASK,
                MemorySize.parse("100kb"));
    cluster
        .submit(
            options,
            env -> {
              var events = timed(env.fromSequence(0, EVENTS - 1).map(BatchExecutionTest::shuffled));
              var unique = mode.apply(events, SECOND);
              unique.process(new RequireOnTime());
              output.write(unique, Topic.of());
            })
        .awaitEnd();

    List<Event> inOrder =
        LongStream.range(0, EVENTS)
            .mapToObj(BatchExecutionTest::shuffled)
            .sorted(Comparator.comparingLong(Event::timestamp))
            .toList();
    Map<String, Long> passed = new HashMap<>();
    LongStream.Builder expected = LongStream.builder();
    for (Event event : inOrder) {
      if (event.timestamp() >= passed.getOrDefault(event.id(), Long.MIN_VALUE) + 1_000) {
        passed.put(event.id(), event.timestamp());
        expected.add(event.offset());
      }
    }
    assertThat(output.emitted()).isEqualTo(expected.build().sorted().boxed().toList());
    assertThat(output.repeats()).hasSize(EVENTS - output.emitted().size());
  }

  @ParameterizedTest
  @EnumSource
  void processingTimePassesTheFirstEventOfEachId(Mode mode) throws Exception {
    DedupWindow instant = DedupWindow.ofProcessingTime(Duration.ofMillis(1));
    cluster
        .submit(
            cluster.batchOptions(1),
            env -> output.write(mode.apply(untimed(env), instant), Topic.of()))
        .awaitEnd();
    assertThat(output.emitted()).isEqualTo(LongStream.range(0, 1_000).boxed().toList());
  }

  @Test
  void eventWithoutATimestampFailsTheJobAndSaysWhy() throws Exception {
    Job job =
        cluster.submit(cluster.batchOptions(1), env -> Mode.EXACT.apply(untimed(env), SECOND));
    assertThatThrownBy(job::awaitEnd).hasStackTraceContaining("has no timestamp");
  }

  @Test
  @Tag("slow")
  void inputFarLargerThanTheHeapFitsThoughOneIdHasHalfOfIt(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("log");
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx96m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:MaxDirectMemorySize=256m",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeap.class.getName())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jvm.waitFor()).as(() -> contentOf(log.toFile())).isZero();
    } finally {
      jvm.destroyForcibly();
    }
    assertThat(Files.readAllLines(log)).endsWith("passed " + (300_000 + 600));
  }

  private static DataStream<Event> timed(DataStream<Event> events) {
    return events.assignTimestampsAndWatermarks(
        WatermarkStrategy.<Event>forMonotonousTimestamps()
            .withTimestampAssigner((event, unset) -> event.timestamp()));
  }

  private static DataStream<Event> untimed(StreamExecutionEnvironment env) {
    return env.fromSequence(0, 2_999).map(n -> new Event(n, "" + n % 1_000, 0, 0));
  }

  /** Runs 600,000 events of half a kilobyte, a millisecond apart. */
  static final class SmallHeap {
    public static void main(String[] args) throws Exception {
      Topic counter = Topic.of();
      String padding = "x".repeat(500);
      try (Cluster cluster = new Cluster(1, new Configuration())) {
        cluster
            .submit(
                cluster.batchOptions(1),
                env -> {
                  DataStream<Event> events =
                      env.fromSequence(0, 599_999)
                          .map(n -> new Event(n, padding + (n % 2 == 0 ? 0 : n), n, 0));
                  counter.counted(Mode.EXACT.apply(timed(events), SECOND));
                })
            .awaitEnd();
      }
      System.out.println("passed " + counter.handled());
    }

    private SmallHeap() {}
  }

  /** Fails the job unless events keep their timestamps and come before the last watermark. */
  private static final class RequireOnTime extends ProcessFunction<Event, Event> {
    private static final long serialVersionUID = 1;

    @Override
    public void processElement(Event event, Context context, Collector<Event> out) {
      assertThat(context.timestamp())
          .isEqualTo(event.timestamp())
          .isGreaterThan(context.timerService().currentWatermark());
    }
  }
}
