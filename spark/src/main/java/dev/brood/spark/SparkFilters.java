package dev.brood.spark;

import static org.apache.spark.sql.functions.col;

import dev.brood.CuckooFilter;
import dev.brood.Filter;
import dev.brood.spark.catalyst.MightContain;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.classic.ExpressionUtils;

/**
 * Builds a filter from a column, and prunes rows with it.
 *
 * <pre>{@code
 * CuckooFilter filter = SparkFilters.build(orders, col("customer_id"), 0.001);
 * Dataset<Row> pruned = customers.where(SparkFilters.mightContain(filter, col("id")));
 * }</pre>
 *
 * <p>A key is an integral, decimal, string, binary, boolean, date or timestamp column, or a struct
 * of these. Equal values are one key, whatever their width, scale or padding, and a null is no key.
 * Spark throws an {@code AnalysisException} for any other type, and for a column that could miss
 * the keys that the filter was made for.
 *
 * <p>A call that uses Spark throws {@link UnsupportedOperationException} on a Spark older than 4.
 */
public final class SparkFilters {
  /** The share of a target's other rows that reach an anti-join, which only costs time. */
  private static final double ANTI_JOIN_RATE = 0.001;

  private SparkFilters() {}

  /**
   * A filter that holds each distinct key once, and is sized for just those keys.
   *
   * @throws IllegalArgumentException unless the rate is at least 1e-15 and below 1
   */
  public static CuckooFilter build(Dataset<?> rows, Column key, double falsePositiveRate) {
    SparkRelease.check();
    return DistributedBuild.run(rows, key, falsePositiveRate, new SecureRandom().nextLong());
  }

  /**
   * As {@link #build(Dataset, Column, double)}, for rows that are a version of a table, such as a
   * day or a snapshot's number. The filter keeps that as its {@link #version}.
   */
  public static CuckooFilter build(
      Dataset<?> rows, Column key, double falsePositiveRate, String version) {
    Objects.requireNonNull(version);
    CuckooFilter filter = build(rows, key, falsePositiveRate);
    VersionStep.setVersion(filter, version);
    return filter;
  }

  /** The version of its table that a filter reflects, if its build or last update named one. */
  public static Optional<String> version(CuckooFilter filter) {
    return VersionStep.versionOf(filter);
  }

  /**
   * A condition that is true for every key in the filter, and for other keys at the filter's rate.
   * It is false for a null. This call broadcasts the filter as it is now, so keep the column if
   * several queries need it.
   *
   * <p>Its negation drops some rows whose keys are new. To find all of those, use {@link
   * #antiJoin}.
   */
  public static Column mightContain(Filter filter, Column key) {
    SparkRelease.check();
    return ExpressionUtils.column(MightContain.of(filter.copy(), ExpressionUtils.expression(key)));
  }

  /**
   * The rows of a batch whose key no row of a target has: exactly Spark's left anti join on {@code
   * =}. This call builds a filter of the batch's keys, which keeps most of a large target out of
   * the join. The batch is read again with the result, and must not change in between.
   *
   * @throws IllegalArgumentException if the batch or its key is not deterministic
   */
  public static <T> Dataset<T> antiJoin(
      Dataset<T> batch, Column batchKey, Dataset<?> target, Column targetKey) {
    SparkRelease.check();
    if (!batch.select(batchKey).queryExecution().analyzed().deterministic()) {
      throw new IllegalArgumentException(
          "antiJoin reads the batch twice, but it is not deterministic; checkpoint it first");
    }
    CuckooFilter batchKeys = build(batch, batchKey, ANTI_JOIN_RATE);
    String name = "brood_target_key";
    Dataset<Row> candidates =
        target.select(targetKey.as(name)).where(mightContain(batchKeys, col(name)));
    return batch.join(candidates, batchKey.equalTo(col(name)), "left_anti").as(batch.encoder());
  }

  /**
   * Applies added and deleted rows to a copy of a filter, which moves from one version of its table
   * to another. Rows may share a key: it leaves the filter with its last row, which takes one scan
   * of the table's key column to tell.
   *
   * @param filter holds the keys that the table had before these changes
   * @param table all of the rows, after these changes
   * @param fromVersion the version before the changes; a filter that has none is taken to be at it
   * @param toVersion the version after them, which the result keeps
   * @throws IllegalArgumentException if the filter is at another version, as after a skipped or
   *     repeated day, or if the changes contradict the table or the filter
   */
  public static CuckooFilter update(
      CuckooFilter filter,
      Dataset<?> table,
      Dataset<?> added,
      Dataset<?> deleted,
      Column key,
      String fromVersion,
      String toVersion) {
    return changes(filter, VersionStep.named(fromVersion, toVersion), added, deleted, key)
        .applyBeside(table);
  }

  /**
   * An update of a filter that has no version. Nothing can then tell that a day was skipped.
   *
   * @throws IllegalArgumentException if the filter has a version, or if the changes contradict the
   *     table or the filter
   */
  public static CuckooFilter update(
      CuckooFilter filter, Dataset<?> table, Dataset<?> added, Dataset<?> deleted, Column key) {
    return changes(filter, VersionStep.UNNAMED, added, deleted, key).applyBeside(table);
  }

  /**
   * As {@link #update(CuckooFilter, Dataset, Dataset, Dataset, Column, String, String)}, but
   * without reading the table. <b>No two rows of the table may share a key</b>, because a deleted
   * row takes its key out of the filter.
   */
  public static CuckooFilter updateUnique(
      CuckooFilter filter,
      Dataset<?> added,
      Dataset<?> deleted,
      Column key,
      String fromVersion,
      String toVersion) {
    return changes(filter, VersionStep.named(fromVersion, toVersion), added, deleted, key)
        .applyAsUnique();
  }

  /**
   * As {@link #updateUnique(CuckooFilter, Dataset, Dataset, Column, String, String)}, for a filter
   * that has no version.
   */
  public static CuckooFilter updateUnique(
      CuckooFilter filter, Dataset<?> added, Dataset<?> deleted, Column key) {
    return changes(filter, VersionStep.UNNAMED, added, deleted, key).applyAsUnique();
  }

  /**
   * Writes a filter to any of Hadoop's file systems, as the active session configures them. An old
   * file is replaced only once the new one is complete.
   *
   * @throws IOException if that fails. Either the old file is as it was, or the message names a
   *     file beside it that holds the new filter.
   */
  public static void save(Filter filter, String path) throws IOException {
    SparkRelease.check();
    HadoopFile.at(SparkSession.active(), path).write(filter);
  }

  /**
   * Reads a filter from any of Hadoop's file systems, as the active session configures them.
   *
   * @throws IOException if the file is missing, damaged or not such a filter, naming the cause
   */
  public static CuckooFilter load(String path) throws IOException {
    SparkRelease.check();
    return HadoopFile.at(SparkSession.active(), path).read();
  }

  private static Changes changes(
      CuckooFilter filter, VersionStep step, Dataset<?> added, Dataset<?> deleted, Column key) {
    SparkRelease.check();
    return new Changes(filter, step, added, deleted, key);
  }
}
