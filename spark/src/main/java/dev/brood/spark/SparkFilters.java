package dev.brood.spark;

import dev.brood.CuckooFilter;
import dev.brood.Filter;
import dev.brood.spark.catalyst.MightContain;
import java.io.IOException;
import java.security.SecureRandom;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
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
 * <p>An integral column gives the library's {@code long} keys, a string column its texts, and a
 * binary column its bytes. A null is no key. Spark throws an {@code AnalysisException} for any
 * other type, and for a column that cannot match the one that the filter was built from.
 */
public final class SparkFilters {
  private SparkFilters() {}

  /**
   * A filter that holds each distinct key once, and is sized for just those keys.
   *
   * @throws IllegalArgumentException unless the rate is at least 1e-15 and below 1, or if the key
   *     is a {@code char(n)} column, whose padding would be part of its keys
   */
  public static CuckooFilter build(Dataset<?> rows, Column key, double falsePositiveRate) {
    return DistributedBuild.run(rows, key, falsePositiveRate, new SecureRandom().nextLong());
  }

  /**
   * A condition that is true for every key in the filter, and for other keys at the filter's rate.
   * It is false for a null. This call broadcasts the filter as it is now, so keep the column if
   * several queries need it.
   */
  public static Column mightContain(Filter filter, Column key) {
    return ExpressionUtils.column(MightContain.of(filter.copy(), ExpressionUtils.expression(key)));
  }

  /**
   * Applies added and deleted rows to a copy of a filter. Rows may share a key: it leaves the
   * filter with its last row, which takes one scan of the table's key column to tell.
   *
   * @param filter holds the keys that the table had before these changes
   * @param table all of the rows, after these changes
   * @throws IllegalArgumentException if the changes contradict the table or the filter, as when
   *     they were applied already
   */
  public static CuckooFilter update(
      CuckooFilter filter, Dataset<?> table, Dataset<?> added, Dataset<?> deleted, Column key) {
    return new Changes(filter, added, deleted, key).applyBeside(table);
  }

  /**
   * As {@link #update}, but without reading the table. <b>No two rows of the table may share a
   * key</b>, because a deleted row takes its key out of the filter.
   */
  public static CuckooFilter updateUnique(
      CuckooFilter filter, Dataset<?> added, Dataset<?> deleted, Column key) {
    return new Changes(filter, added, deleted, key).applyAsUnique();
  }

  /**
   * Writes a filter to any of Hadoop's file systems, as the active session configures them. An old
   * file is replaced only once the new one is complete.
   */
  public static void save(Filter filter, String path) throws IOException {
    HadoopFile.at(SparkSession.active(), path).write(filter);
  }

  /**
   * Reads a filter from any of Hadoop's file systems, as the active session configures them.
   *
   * @throws IOException if the file is missing, damaged or not such a filter, naming the cause
   */
  public static CuckooFilter load(String path) throws IOException {
    return HadoopFile.at(SparkSession.active(), path).read();
  }
}
