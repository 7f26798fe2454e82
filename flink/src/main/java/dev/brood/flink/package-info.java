/**
 * De-duplication for Flink's DataStream API. Start at {@link dev.brood.flink.Deduplicate}; {@link
 * dev.brood.flink.DedupWindow} says how far apart an event and its repeat may be.
 */
package dev.brood.flink;
