package dev.brood.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SavepointTest extends OnCluster {
  /**
   * The version 1 savepoints are canonical ones of a job with no sink, 8 key groups and parallelism
   * 2, on the heap back end, after the first 200 of these events. The watermark was then 995.
   */
  static Event savedEvent(long offset) {
    long watermark = offset < 200 ? 5 * offset : offset < 399 ? 0 : 1_495;
    return new Event(offset, "id-" + offset % 200, 5 * (offset % 200), watermark);
  }

  @ParameterizedTest
  @CsvSource({
    "v1-exact, EXACT, rocksdb, 99",
    "v1-exact, EXACT, hashmap, 99",
    "v1-approximate, APPROXIMATE, rocksdb, 80",
    "v1-exact-flink-1.20, EXACT, rocksdb, 99",
    "v1-approximate-flink-1.20, APPROXIMATE, hashmap, 80"
  })
  void version1RestoresWithItsAges(String name, Mode mode, String backend, int expired)
      throws Exception {
    // The others were written by Flink 2.3, and no Flink reads a later one's savepoints.
    assumeTrue(
        name.endsWith("1.20")
            || !EnvironmentInformation.getVersion().matches("(1|2\\.[0-2])\\..*"));
    Topic topic = new Topic(SavepointTest::savedEvent).from(200).inSteps(995, 100);
    finish(start(mode, SECOND, topic, fromSaved(name, backend)), topic, 600);
    assertThat(output.emitted()).isEqualTo(LongStream.range(400, 400 + expired).boxed().toList());
    assertThat(output.repeats()).hasSize(400 - expired);
  }

  /** These savepoints were taken in the same way on Flink 1.20, after the first five events. */
  @ParameterizedTest
  @EnumSource
  void version2RestoresWithItsLateAndEarlyEvents(Mode mode) throws Exception {
    List<String> saved =
        List.of(
            "now 5000 5000",
            "late 7 5000",
            "late 2007 5000",
            "early 9000 5000",
            "early 12000 5000");
    List<String> fresh = List.of("now 6200 5000", "late 3500 5000", "early 10500 5000");
    Topic topic =
        Topic.of(Stream.of(saved, saved, fresh).flatMap(List::stream).toArray(String[]::new));
    String name = "v2-" + mode.name().toLowerCase(Locale.ROOT);
    finish(start(mode, SECOND, topic, fromSaved(name, "rocksdb")), topic, 13);
    assertThat(output.repeats()).containsExactly(5L, 6L, 7L, 8L, 9L);
    assertThat(output.emitted()).containsExactly(10L, 11L, 12L);
  }

  /**
   * Version 2's were taken likewise after the first two events, which left their time in the year
   * 3000. Version 3's were restored from those, and taken after the third.
   */
  @ParameterizedTest
  @CsvSource({
    "v2-ahead-exact, EXACT, rocksdb, 2",
    "v2-ahead-approximate, APPROXIMATE, hashmap, 2",
    "v3-exact, EXACT, hashmap, 3",
    "v3-approximate, APPROXIMATE, rocksdb, 3"
  })
  void stateFromTheFutureKeepsItsIdsAndComesBack(String name, Mode mode, String backend, long saved)
      throws Exception {
    Topic topic =
        Topic.of(
            "stray 32503680000000 32503680000000",
            "since 5000 5000",
            "new 5000 5000",
            "since 5001 5000",
            "new 5001 5000",
            "stray 32503680000000 5000",
            "since 7000 7000");
    Job job = start(mode, SECOND, topic, fromSaved(name, backend));
    job.feed(topic, 7);
    assertThat(ReportedMetrics.sum(job, "lateEvents")).isZero();
    finish(job, topic, 7);
    assertThat(output.repeats()).containsExactly(3L, 4L, 5L);
    assertThat(output.emitted()).isEqualTo(saved == 2 ? List.of(2L, 6L) : List.of(6L));
  }

  @Test
  void restoreUnderOtherSettingsIsRefused() throws Exception {
    DedupWindow longer = DedupWindow.ofEventTime(Duration.ofSeconds(2));
    Job job =
        start(Mode.APPROXIMATE, longer, Topic.of(), fromSaved("v1-exact-flink-1.20", "hashmap"));
    assertThatThrownBy(job::awaitEnd)
        .hasStackTraceContaining(
            "the state is exact over PT1S of event time, but the job asks for approximate at"
                + " 1.0E-12 over PT2S of event time");
  }

  @ParameterizedTest
  @EnumSource
  void drainingForgetsNothingAndTimeGoesOnAfterIt(Mode mode) throws Exception {
    Topic topic = Topic.of("a 0 0", "a 1 1", "b 2 5000", "b 5001 5001");
    // With no sink, since Flink 2.0's take no more events once they have been drained.
    Job job =
        cluster.submit(
            cluster.jobOptions("hashmap", 2),
            env -> topic.counted(mode.apply(topic.read(env, "topic"), SECOND)));
    job.feed(topic, 1);
    String savepoint = job.stopWithSavepoint(cluster.newFolder(), SavepointFormatType.NATIVE, true);
    finish(start(mode, SECOND, topic, from(savepoint, "hashmap")), topic, 4);
    assertThat(output.emitted()).containsExactly(2L, 3L);
  }

  @Test
  void stateOfAnotherVersionOrOperatorIsRefused() throws IOException {
    DedupSettings settings = DedupSettings.exact(SECOND);
    KeyGroupCodec codec = new KeyGroupCodec(settings);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    codec.write(KeyGroupState.empty(settings), out);
    byte[] bytes = out.toByteArray();
    bytes[8] = -1;
    assertThatIOException()
        .isThrownBy(() -> codec.read(new ByteArrayInputStream(bytes)))
        .withMessageContaining("the state is exact over PT-");
    bytes[7] = 4;
    assertThatIOException()
        .isThrownBy(() -> codec.read(new ByteArrayInputStream(bytes)))
        .withMessageContaining("version 4");
    bytes[0] = 0;
    assertThatIOException()
        .isThrownBy(() -> codec.read(new ByteArrayInputStream(bytes)))
        .withMessageContaining("not written by");
  }

  @Test
  void aGenerationWithoutBucketsIsRefusedAsDamage() throws IOException {
    KeyGroupCodec codec = new KeyGroupCodec(DedupSettings.exact(SECOND));
    KeyGroupState group = KeyGroupState.empty(codec.settings());
    group.generations.put(0L, new BucketSet());
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    codec.write(group, out);
    assertThatIOException()
        .isThrownBy(() -> codec.read(new ByteArrayInputStream(out.toByteArray())))
        .withMessage("the state is damaged: it counts 0 buckets");
  }

  private Configuration from(String savepoint, String backend) throws IOException {
    return cluster.jobOptions(backend, 3).set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
  }

  private Configuration fromSaved(String name, String backend) throws IOException {
    return from(SavepointTest.class.getResource("savepoint-" + name).toString(), backend)
        .set(PipelineOptions.MAX_PARALLELISM, 8);
  }
}
