/**
 * Builds, probes and updates filters on Apache Spark. Start at {@link
 * dev.brood.spark.SparkFilters}; {@link dev.brood.spark.SqlFunctions} and {@link
 * dev.brood.spark.SqlProcedures} serve SQL and PySpark.
 */
package dev.brood.spark;
