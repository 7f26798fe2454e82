package dev.brood.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Spark sessions that listen on loopback only. The build and run-class set up the environment. */
final class Sessions {
  static final Path HOME = Path.of(System.getenv("SPARK_HOME"));

  private Sessions() {}

  /** Two threads in this JVM. */
  static SparkSession.Builder local() {
    return SparkSession.builder()
        .master("local[2]")
        .appName("brood")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.warehouse.dir", HOME.resolve("warehouse").toString());
  }

  /** The session that tests share, which is started again if a cluster has taken its place. */
  static SparkSession shared() {
    return local().getOrCreate();
  }

  /**
   * Two executors in JVMs of their own. A JVM has room for one context, so any other is stopped.
   */
  static SparkSession.Builder cluster() throws IOException {
    SparkSession.getDefaultSession()
        .foreach(
            running -> {
              running.stop();
              return running;
            });
    // Spark looks for its jars here, but the executors get them from this JVM's class path.
    Files.createDirectories(HOME.resolve("jars"));
    return local()
        .master("local-cluster[2,1,1024]")
        .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
        .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .config("spark.executorEnv.SPARK_SCALA_VERSION", "2.13")
        .config("spark.scheduler.minRegisteredResourcesRatio", 1)
        .config("spark.shuffle.io.maxRetries", 0)
        .config("spark.locality.wait", 0);
  }
}
