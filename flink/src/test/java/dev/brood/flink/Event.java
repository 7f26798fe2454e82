package dev.brood.flink;

/**
 * One entry of a {@link Topic}.
 *
 * @param offset its place in the topic, which tells apart the events that share an id
 * @param watermark the watermark that follows it
 */
public record Event(long offset, String id, long timestamp, long watermark) {}
