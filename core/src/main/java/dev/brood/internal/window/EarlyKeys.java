package dev.brood.internal.window;

import java.util.stream.LongStream;

/**
 * Whole hashes with whole epochs, for keys whose timestamps are too far ahead for a four-bit tag.
 * Safe for any number of threads; its monitor is taken after a shard's lock.
 *
 * <p>{@code latest} has each hash's highest epoch. A backfill may pass one key at several times
 * that lie over a window apart, and {@code earlier} has the others. Its keys mix in the window-long
 * stretch of time that the epoch falls in, so a key that returns often makes no long run of probes.
 */
final class EarlyKeys {
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final int keptEpochs;
  private EpochMap latest = new EpochMap();
  private EpochMap earlier = new EpochMap();
  private volatile int size;

  EarlyKeys(int keptEpochs) {
    this.keptEpochs = keptEpochs;
  }

  /** Needs no lock. */
  int size() {
    return size;
  }

  synchronized long slots() {
    return size == 0 ? 0 : (long) latest.slots() + earlier.slots();
  }

  synchronized long sizeInBytes() {
    return 32 + latest.sizeInBytes() + earlier.sizeInBytes();
  }

  /** Whether the hash is here with this epoch or a later one. */
  boolean holdsFrom(long hash, long epoch) {
    return size > 0 && latestOf(hash) >= epoch;
  }

  /** Whether the hash is here with an epoch that is within a window of this one, either way. */
  synchronized boolean holdsNear(long hash, long epoch) {
    long last = latest.epochOf(hash);
    if (last <= epoch + keptEpochs) {
      return last >= epoch - keptEpochs;
    }
    for (long stretch = stretchOf(epoch) - 1; stretch <= stretchOf(epoch) + 1; stretch++) {
      if (Math.abs(earlier.epochOf(hash + stretch * MIXER) - epoch) <= keptEpochs) {
        return true;
      }
    }
    return false;
  }

  /**
   * Stores the hash, or raises its epoch to at least this one. False if there is no room.
   *
   * @param keepsBoth whether the lower of two epochs is remembered as well
   */
  synchronized boolean put(long hash, long epoch, boolean keepsBoth) {
    long lower = Math.min(epoch, latest.epochOf(hash));
    boolean stored =
        (!keepsBoth
                || lower == EpochMap.ABSENT
                || earlier.put(hash + stretchOf(lower) * MIXER, lower))
            && latest.put(hash, epoch);
    size = latest.size() + earlier.size();
    return stored;
  }

  /** Whether enough entries lie before an epoch to make moving them out worth a rebuild. */
  synchronized boolean hasManyBefore(long epoch) {
    return size > 0 && (latest.size() >= earlier.size() ? latest : earlier).hasManyBefore(epoch);
  }

  /** Each hash, followed by its epoch, for the entries before an epoch. */
  synchronized long[] entriesBefore(long end) {
    LongStream.Builder entries = LongStream.builder();
    EpochMap.EntryTest collect =
        (hash, epoch) -> {
          if (epoch < end) {
            entries.add(hash).add(epoch);
          }
          return true;
        };
    latest.allMatch(collect);
    earlier.allMatch(byHash(collect));
    return entries.build().toArray();
  }

  synchronized void removeIf(EpochMap.EntryTest test) {
    earlier = earlier.without(byHash(test));
    latest = latest.without(test);
    size = latest.size() + earlier.size();
  }

  private synchronized long latestOf(long hash) {
    return latest.epochOf(hash);
  }

  private EpochMap.EntryTest byHash(EpochMap.EntryTest test) {
    return (key, epoch) -> test.test(key - stretchOf(epoch) * MIXER, epoch);
  }

  private long stretchOf(long epoch) {
    return Math.floorDiv(epoch, keptEpochs + 1L);
  }
}
