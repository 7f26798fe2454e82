package dev.brood.flink;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.CompletedCheckpointStats;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.executiongraph.AccessExecutionVertex;
import org.apache.flink.runtime.minicluster.MiniCluster;

/** A job on a {@link Cluster}. Every wait ends with the job's own exception if it fails. */
record Job(MiniCluster flink, JobID id) {
  private static final Duration PATIENCE = Duration.ofMinutes(20);

  void await(Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    for (int pause = 5; !condition.call(); pause = Math.min(pause + 5, 100)) {
      if (flink.getJobStatus(id).get().isGloballyTerminalState()) {
        awaitEnd();
        throw new IllegalStateException("the job ended too early");
      }
      if (Instant.now().isAfter(deadline)) {
        throw new TimeoutException("the job made no progress");
      }
      Thread.sleep(pause);
    }
  }

  /** Waits until no task is still starting, as a checkpoint or savepoint requires. */
  void awaitRunning() throws Exception {
    await(
        () -> {
          boolean any = false;
          for (AccessExecutionVertex task : graph().getAllExecutionVertices()) {
            if (task.getExecutionState() != ExecutionState.RUNNING) {
              return false;
            }
            any = true;
          }
          return any;
        });
  }

  /** Releases a topic up to an offset, and waits until the job has handled it all. */
  void feed(Topic topic, long upTo) throws Exception {
    awaitRunning();
    topic.release(upTo);
    await(() -> topic.handled() == upTo);
  }

  /** Takes a checkpoint, and returns its whole size, with what it shares with earlier ones. */
  long checkpoint() throws Exception {
    long start = System.currentTimeMillis();
    flink.triggerCheckpoint(id).get();
    // Flink may update its statistics only after it has reported the checkpoint complete.
    await(() -> lastCheckpoint() != null && lastCheckpoint().getTriggerTimestamp() >= start);
    return lastCheckpoint().getStateSize();
  }

  /** The size of a canonical savepoint, which holds no deleted entries on any back end. */
  long savepointBytes(Path folder) throws Exception {
    flink
        .triggerSavepoint(id, folder.toUri().toString(), false, SavepointFormatType.CANONICAL)
        .get();
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum();
    }
  }

  String stopWithSavepoint(Path folder, SavepointFormatType format, boolean drain)
      throws Exception {
    String savepoint = flink.stopWithSavepoint(id, folder.toUri().toString(), drain, format).get();
    awaitEnd();
    return savepoint;
  }

  void awaitEnd() throws Exception {
    flink
        .requestJobResult(id)
        .get(PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .toJobExecutionResult(getClass().getClassLoader());
  }

  private CompletedCheckpointStats lastCheckpoint() throws Exception {
    return graph().getCheckpointStatsSnapshot().getHistory().getLatestCompletedCheckpoint();
  }

  private AccessExecutionGraph graph() throws Exception {
    return flink.getExecutionGraph(id).get();
  }
}
