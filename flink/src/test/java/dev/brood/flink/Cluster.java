package dev.brood.flink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.FileUtils;

/** A real Flink cluster in this JVM, on loopback, whose task managers have one slot each. */
final class Cluster implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";

  private final Path folder = Files.createTempDirectory("brood-flink");
  private final MiniCluster flink;

  Cluster(int taskManagers, Configuration options) throws Exception {
    Configuration all =
        new Configuration(options)
            .set(CoreOptions.TMP_DIRS, folder.toString())
            // A busy machine must not look like a lost task manager.
            .set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, Duration.ofMinutes(5))
            .set(JobManagerOptions.BIND_HOST, LOOPBACK)
            .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
            .set(TaskManagerOptions.HOST, LOOPBACK)
            .set(RestOptions.BIND_ADDRESS, LOOPBACK)
            .set(RestOptions.ADDRESS, LOOPBACK)
            .set(RestOptions.BIND_PORT, "0");
    flink =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(all)
                .setCommonBindAddress(LOOPBACK)
                .setNumTaskManagers(taskManagers)
                .setNumSlotsPerTaskManager(1)
                .build());
    flink.start();
  }

  Path newFolder() throws IOException {
    return Files.createTempDirectory(folder, "");
  }

  /** Options for a job that takes a checkpoint only when asked to, and fails at its first fault. */
  Configuration jobOptions(String backend, int parallelism) throws IOException {
    return new Configuration()
        .set(StateBackendOptions.STATE_BACKEND, backend)
        .set(CoreOptions.DEFAULT_PARALLELISM, parallelism)
        .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, newFolder().toUri().toString())
        .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true)
        .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofDays(10_000))
        .set(RestartStrategyOptions.RESTART_STRATEGY, "none");
  }

  /** Options for a job in BATCH execution, whose scheduler chooses up to this parallelism. */
  Configuration batchOptions(int parallelism) {
    return new Configuration()
        .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH)
        .set(CoreOptions.DEFAULT_PARALLELISM, parallelism)
        .set(RestartStrategyOptions.RESTART_STRATEGY, "none");
  }

  Job submit(Configuration options, Consumer<StreamExecutionEnvironment> pipeline)
      throws Exception {
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(options);
    pipeline.accept(env);
    JobGraph graph = env.getStreamGraph().getJobGraph();
    flink.submitJob(graph).get();
    return new Job(flink, graph.getJobID());
  }

  void cancelJobs() throws Exception {
    for (JobStatusMessage job : flink.listJobs().get()) {
      if (!job.getJobState().isGloballyTerminalState()) {
        flink.cancelJob(job.getJobId()).get();
        flink.requestJobResult(job.getJobId()).get();
      }
    }
  }

  /** Ends the first task manager with its tasks still running. */
  void killTaskManager() throws Exception {
    flink.terminateTaskManager(0).get();
  }

  void addTaskManagers(int count) throws Exception {
    for (int i = 0; i < count; i++) {
      flink.startTaskManager();
    }
  }

  @Override
  public void close() throws IOException {
    flink.closeAsync().join();
    FileUtils.deleteDirectory(folder.toFile());
  }
}
