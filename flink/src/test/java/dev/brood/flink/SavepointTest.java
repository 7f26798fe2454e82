package dev.brood.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.LongStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SavepointTest extends OnCluster {
  /**
   * The saved savepoints are canonical ones of a job with no sink, 8 key groups and parallelism 2,
   * on the heap back end, after the first 200 of these events. The watermark was then 995.
   */
  static Event savedEvent(long offset) {
    long watermark = offset < 200 ? 5 * offset : offset < 399 ? 0 : 1_495;
    return new Event(offset, "id-" + offset % 200, 5 * (offset % 200), watermark);
  }

  @ParameterizedTest
  @CsvSource({"EXACT, rocksdb, 99", "EXACT, hashmap, 99", "APPROXIMATE, rocksdb, 80"})
  void savedSavepointRestoresWithItsAges(Mode mode, String backend, int expired) throws Exception {
    Topic topic = new Topic(SavepointTest::savedEvent);
    finish(start(mode, SECOND, topic, fromSaved(mode, backend)), topic, 600);
    assertThat(output.emitted()).isEqualTo(LongStream.range(400, 400 + expired).boxed().toList());
    assertThat(output.repeats()).hasSize(400 - expired);
  }

  @Test
  void restoreUnderOtherSettingsIsRefused() throws Exception {
    DedupWindow longer = DedupWindow.ofEventTime(Duration.ofSeconds(2));
    Job job = start(Mode.APPROXIMATE, longer, Topic.of(), fromSaved(Mode.EXACT, "hashmap"));
    assertThatThrownBy(job::awaitEnd)
        .hasStackTraceContaining(
            "the state is exact over PT1S of event time, but the job asks for approximate at"
                + " 1.0E-12 over PT2S of event time");
  }

  @ParameterizedTest
  @EnumSource
  void drainingForgetsNothingAndTimeGoesOnAfterIt(Mode mode) throws Exception {
    Topic topic = Topic.of("a 0 0", "a 1 1", "b 2 5000", "b 5001 5001");
    Job job = start(mode, SECOND, topic);
    job.feed(topic, 1);
    String savepoint = job.stopWithSavepoint(cluster.newFolder(), SavepointFormatType.NATIVE, true);
    finish(start(mode, SECOND, topic, from(savepoint, "hashmap")), topic, 4);
    assertThat(output.emitted()).containsExactly(0L, 2L, 3L);
  }

  @Test
  void stateOfAnotherVersionOrOperatorIsRefused() throws IOException {
    Settings settings = Settings.exact(SECOND);
    ShardSerializer serializer = new ShardSerializer(settings);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    serializer.write(new Shard(settings.newFilter(), 0), out);
    byte[] bytes = out.toByteArray();
    bytes[7] = 2;
    assertThatIOException()
        .isThrownBy(() -> serializer.read(new ByteArrayInputStream(bytes)))
        .withMessageContaining("version 2");
    bytes[0] = 0;
    assertThatIOException()
        .isThrownBy(() -> serializer.read(new ByteArrayInputStream(bytes)))
        .withMessageContaining("not written by");
  }

  private Configuration from(String savepoint, String backend) throws IOException {
    return cluster.jobOptions(backend, 3).set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
  }

  private Configuration fromSaved(Mode mode, String backend) throws IOException {
    String name = "savepoint-v1-" + mode.name().toLowerCase(Locale.ROOT);
    return from(SavepointTest.class.getResource(name).toString(), backend)
        .set(PipelineOptions.MAX_PARALLELISM, 8);
  }
}
