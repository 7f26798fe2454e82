/**
 * The expressions and the operator that go into Spark's query plans. This is not part of Brood's
 * API: classes are public because Spark copies a plan's nodes by reflection.
 */
package dev.brood.spark.catalyst;
