/**
 * The expressions and the operator that go into Spark's query plans. This is not part of Brood's
 * API: classes are public because Spark copies a plan's nodes by reflection.
 *
 * <p>{@code MightContain} looks up a {@code KeyHash}, and {@code BatchLookupStrategy} moves it into
 * a {@code BatchLookupExec} where it can. {@code KeyColumn} says what a column holds, {@code
 * FilterKeys} what a filter holds and whether the two agree, and {@code ColumnHasher} hashes it.
 */
package dev.brood.spark.catalyst;
