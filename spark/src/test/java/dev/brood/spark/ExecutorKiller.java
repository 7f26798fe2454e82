package dev.brood.spark;

import java.util.Collections;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/** Kills the first executor to write part of a shuffle, which is lost with its cached blocks. */
final class ExecutorKiller extends SparkListener {
  private final Map<String, Long> processIds;
  private volatile boolean killed;

  ExecutorKiller(SparkSession cluster) {
    processIds =
        JavaSparkContext.fromSparkContext(cluster.sparkContext())
            .parallelize(Collections.nCopies(4, 0), 4)
            .mapToPair(
                task -> new Tuple2<>(SparkEnv.get().executorId(), ProcessHandle.current().pid()))
            .collectAsMap();
  }

  boolean hasKilled() {
    return killed;
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd task) {
    Long processId = processIds.get(task.taskInfo().executorId());
    if (!killed && processId != null && task.taskType().equals("ShuffleMapTask")) {
      killed =
          ProcessHandle.current()
              .children()
              .anyMatch(child -> child.pid() == processId && child.destroyForcibly());
    }
  }
}
