/**
 * De-duplication for Flink's DataStream API. Start at {@link dev.brood.flink.Deduplicate}; {@link
 * dev.brood.flink.DedupWindow} says how far apart an event and its repeat may be.
 *
 * <p>Inside, {@code DedupOperatorFactory} picks the batch or the streaming operator. The streaming
 * one takes its time from {@code EventClock}. It keeps a {@code KeyGroupState} on the heap for each
 * key group, which {@code KeyGroupCodec} saves, and reaches keyed state through {@code StoredIds}.
 */
package dev.brood.flink;
