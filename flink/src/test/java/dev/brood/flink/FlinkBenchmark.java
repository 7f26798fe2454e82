package dev.brood.flink;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** What bench/flink runs. Its arguments are the number of events, the page to write and the CPU. */
public final class FlinkBenchmark {
  private static final Duration DAY = Duration.ofHours(24);
  private static final DedupWindow WINDOW = DedupWindow.ofEventTime(DAY);
  private static final int WARM_UP_EVENTS = 200_000;

  private static final String METHOD =
      """
      # De-duplication on Flink

      Written by `bench/run flink`: Flink %s, Java %s, %d cores of %s.

      Each job reads %,d events with UUID strings as ids. Every tenth repeats an id drawn from all
      earlier ones. The window is 24 hours, so nothing expires. Jobs run one after another in one JVM,
      each after a warm-up, at parallelism 2 with 128 key groups, on two task managers with 512 MB of
      managed memory each. All use RocksDB with Flink's default options, and incremental checkpoints to
      local disk every 10 seconds. The second job also sets `state.backend.rocksdb.use-bloom-filter`,
      which spares most new ids a read from RocksDB's files, and so is exact mode's fair peer. The time
      runs from the first event to the end of a last checkpoint, whose whole size is given.

      | Job | Events a second | Against the first | Checkpoint MB | Against the first | Bytes an id | Distinct events dropped |
      |---|--:|--:|--:|--:|--:|--:|
      """;

  private static final String BATCH_METHOD =
      """

      The last job is a backfill at its worst: no watermark ever comes, so every id is far ahead of it.

      ## BATCH execution

      The same events go through a batch job at parallelism 2, timed from its submission to its end.
      Brood's two modes are the same there.

      | Job | Events a second | Against the first | Distinct events dropped |
      |---|--:|--:|--:|
      """;

  private static final DedupJob USUAL =
      new DedupJob(
          "`ValueState` with a time to live", in -> in.keyBy(Event::id).process(new SeenFlag()));
  private static final DedupJob WITH_BLOOM =
      new DedupJob("The same with RocksDB's Bloom filter", USUAL.operator(), true, true);
  private static final DedupJob EXACT =
      new DedupJob("Brood, exact", in -> Deduplicate.exact(in, Event::id, WINDOW));
  private static final DedupJob APPROXIMATE =
      new DedupJob(
          "Brood, approximate at 1e-6", in -> Deduplicate.approximate(in, Event::id, WINDOW, 1e-6));
  private static final DedupJob BACKFILL =
      new DedupJob("The same without watermarks", APPROXIMATE.operator(), false, false);

  private final Cluster cluster;
  private final long events;
  private final long ids;
  private final StringBuilder page = new StringBuilder();

  private FlinkBenchmark(Cluster cluster, long events) {
    this.cluster = cluster;
    this.events = events;
    ids = events - events / 10;
  }

  private record DedupJob(
      String name,
      UnaryOperator<DataStream<Event>> operator,
      boolean watermarks,
      boolean rocksDbBloom) {
    DedupJob(String name, UnaryOperator<DataStream<Event>> operator) {
      this(name, operator, true, false);
    }
  }

  private record JobFigures(double eventsPerSecond, long checkpointBytes, long emitted) {}

  public static void main(String[] args) throws Exception {
    Configuration memory =
        new Configuration()
            .set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ofMebiBytes(512));
    try (Cluster cluster = new Cluster(2, memory)) {
      FlinkBenchmark benchmark = new FlinkBenchmark(cluster, Long.parseLong(args[0]));
      benchmark.compareStreaming(args[2]);
      benchmark.compareBatch();
      Files.writeString(Path.of(args[1]), benchmark.page);
    }
  }

  private void compareStreaming(String cpu) throws Exception {
    print(
        METHOD,
        EnvironmentInformation.getVersion(),
        System.getProperty("java.version"),
        Runtime.getRuntime().availableProcessors(),
        cpu,
        events);
    JobFigures first = null;
    for (DedupJob contender : List.of(USUAL, WITH_BLOOM, EXACT, APPROXIMATE, BACKFILL)) {
      runStreaming(contender, WARM_UP_EVENTS);
      JobFigures result = runStreaming(contender, events);
      first = first == null ? result : first;
      print(
          "| %s | %,.0f | %.2f | %.1f | %.3f | %.1f | %d |%n",
          contender.name(),
          result.eventsPerSecond(),
          result.eventsPerSecond() / first.eventsPerSecond(),
          result.checkpointBytes() / 1e6,
          (double) result.checkpointBytes() / first.checkpointBytes(),
          (double) result.checkpointBytes() / ids,
          ids - result.emitted());
    }
  }

  private void compareBatch() throws Exception {
    print(BATCH_METHOD);
    JobFigures first = null;
    for (DedupJob contender : List.of(USUAL, EXACT)) {
      runBatch(contender, WARM_UP_EVENTS);
      JobFigures result = runBatch(contender, events);
      first = first == null ? result : first;
      print(
          "| %s | %,.0f | %.2f | %d |%n",
          contender.name(),
          result.eventsPerSecond(),
          result.eventsPerSecond() / first.eventsPerSecond(),
          ids - result.emitted());
    }
  }

  private JobFigures runStreaming(DedupJob contender, long count) throws Exception {
    Topic topic = new Topic(offset -> eventAt(offset, contender.watermarks()));
    Configuration options =
        cluster
            .jobOptions("rocksdb", 2)
            .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(10));
    // By name, as the option's class is in another package in Flink 1.20.
    options.setString(
        "state.backend.rocksdb.use-bloom-filter", Boolean.toString(contender.rocksDbBloom()));
    Job job =
        cluster.submit(
            options, env -> topic.counted(contender.operator().apply(topic.read(env, "topic"))));
    job.awaitRunning();
    long start = System.nanoTime();
    topic.release(count);
    job.await(() -> topic.sent() == count);
    // The barrier follows the last event, so all are handled once the checkpoint is complete.
    long bytes = job.checkpoint();
    double seconds = (System.nanoTime() - start) / 1e9;
    cluster.cancelJobs();
    return new JobFigures(count / seconds, bytes, topic.handled());
  }

  private JobFigures runBatch(DedupJob contender, long count) throws Exception {
    Topic counter = Topic.of();
    WatermarkStrategy<Event> timestamps =
        WatermarkStrategy.<Event>noWatermarks()
            .withTimestampAssigner((event, unset) -> event.timestamp());
    long start = System.nanoTime();
    cluster
        .submit(
            cluster.batchOptions(2),
            env -> {
              env.setParallelism(2);
              DataStream<Event> all =
                  env.fromSequence(0, count - 1)
                      .map(offset -> eventAt(offset, false))
                      .assignTimestampsAndWatermarks(timestamps);
              counter.counted(contender.operator().apply(all));
            })
        .awaitEnd();
    return new JobFigures(count * 1e9 / (System.nanoTime() - start), 0, counter.handled());
  }

  /** A million events to a second of event time. */
  private static Event eventAt(long offset, boolean watermark) {
    long distinct = offset - offset / 10;
    long number = offset % 10 == 9 ? new SplittableRandom(~offset).nextLong(distinct) : distinct;
    SplittableRandom bits = new SplittableRandom(number);
    String id = new UUID(bits.nextLong(), bits.nextLong()).toString();
    return new Event(offset, id, offset / 1_000, watermark ? offset / 1_000 - 1 : Long.MIN_VALUE);
  }

  private void print(String format, Object... values) {
    String text = String.format(Locale.ROOT, format, values);
    System.out.print(text);
    page.append(text);
  }

  /** The usual way to de-duplicate on Flink. */
  private static final class SeenFlag extends KeyedProcessFunction<String, Event, Event> {
    private static final long serialVersionUID = 1;

    private transient ValueState<Boolean> seen;

    @Override
    public void open(OpenContext context) {
      ValueStateDescriptor<Boolean> descriptor = new ValueStateDescriptor<>("seen", Types.BOOLEAN);
      descriptor.enableTimeToLive(StateTtlConfig.newBuilder(DAY).build());
      seen = getRuntimeContext().getState(descriptor);
    }

    @Override
    public void processElement(Event event, Context context, Collector<Event> out)
        throws Exception {
      if (seen.value() == null) {
        seen.update(true);
        out.collect(event);
      }
    }
  }
}
