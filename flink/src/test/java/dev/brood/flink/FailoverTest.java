package dev.brood.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.LongStream;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(300)
@Tag("slow")
class FailoverTest {
  @ParameterizedTest
  @CsvSource({"EXACT, rocksdb", "EXACT, hashmap", "APPROXIMATE, rocksdb", "APPROXIMATE, hashmap"})
  void outputEqualsTheModelThroughALostTaskManagerAndRescaling(Mode mode, String backend)
      throws Exception {
    Model.Verdict verdict = new FlinkDemo(mode, backend, 40_000).run(line -> {});
    assertThat(verdict).asString().matches("40000 events, 3\\d{4} emitted, 0 repeats, 0 lost");
  }

  /** With unaligned checkpoints and heap timers on RocksDB, which the other runs leave out. */
  @ParameterizedTest
  @EnumSource
  void streamStateIsNotLostOnRestart(Mode mode) throws Exception {
    Topic topic = new Topic(offset -> new Event(offset, "" + (offset % 10_000 + 1), 0, 0));
    try (Cluster cluster = new Cluster(2, new Configuration())) {
      JobOutput output = new JobOutput(cluster.newFolder());
      Configuration options =
          cluster
              .jobOptions("rocksdb", 2)
              .set(CheckpointingOptions.ENABLE_UNALIGNED, true)
              .set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
      options.setString("state.backend.rocksdb.timer-service.factory", "HEAP");
      DedupWindow window = DedupWindow.ofProcessingTime(Duration.ofDays(1));
      Job job =
          cluster.submit(
              options, env -> output.write(mode.apply(topic.read(env, "topic"), window), topic));
      job.feed(topic, 5_000);
      job.checkpoint();
      job.feed(topic, 7_000);
      cluster.killTaskManager();
      cluster.addTaskManagers(1);
      job.await(() -> topic.starts() > 1);
      job.feed(topic, 20_000);
      topic.end();
      job.awaitEnd();

      assertThat(output.emitted()).isEqualTo(LongStream.range(0, 10_000).boxed().toList());
      assertThat(output.repeats()).isEqualTo(LongStream.range(10_000, 20_000).boxed().toList());
    }
  }
}
