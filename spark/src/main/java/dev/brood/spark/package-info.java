/**
 * Builds, probes and updates filters on Apache Spark. Start at {@link
 * dev.brood.spark.SparkFilters}; {@link dev.brood.spark.SqlFunctions} serves SQL and PySpark.
 */
package dev.brood.spark;
