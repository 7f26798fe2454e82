package dev.brood.stress;

import dev.brood.BucketCuckooFilter;
import dev.brood.CuckooFilter;
import dev.brood.Filter;
import dev.brood.ReadableFilter;
import dev.brood.SlidingWindowFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;

/**
 * A small filter that holds the {@link #WATCHED} keys, and a write that disturbs their entries but
 * leaves them stored. Each race has a seed of its own, so the races meet many layouts.
 */
record Race(ReadableFilter filter, Runnable write) {
  /** Enough keys for a batch to take the block lookup, and few enough to meet the writer. */
  private static final int KEYS = 128;

  private static final long[] WATCHED = LongStream.range(0, KEYS).toArray();
  private static final long[] OTHERS = LongStream.range(KEYS, 2 * KEYS).toArray();

  /** Makes the reader take about as long as the writer. */
  private static final int PASSES = 8;

  private static final double RATE = 1e-6;

  /** In a full table, adds move other entries to their second places. */
  static Race relocation() {
    CuckooFilter filter = builder().expectedKeys(KEYS + 1).fixedSize().build();
    filter.addAll(WATCHED);
    return new Race(filter, () -> addAndRemoveOthers(filter));
  }

  /** The tables are replaced by larger ones, and then by smaller ones. */
  static Race resize() {
    CuckooFilter filter = builder().build();
    filter.addAll(WATCHED);
    return new Race(filter, () -> growAndShrink(filter));
  }

  /** A second tier opens, empties and is dropped. */
  static Race tierOpening() {
    CuckooFilter filter = builder().expectedKeys(KEYS).build();
    filter.addAll(WATCHED);
    return new Race(filter, () -> growAndShrink(filter));
  }

  /** A trim moves the keys from the second tier to the first, which has room again. */
  static Race moveToOlderTier() {
    CuckooFilter filter = builder().expectedKeys(KEYS).build();
    filter.addAll(OTHERS);
    filter.addAll(WATCHED);
    filter.removeEach(OTHERS, new boolean[KEYS]);
    return new Race(filter, filter::trimToSize);
  }

  /** Older keys expire and are swept out, and new ones fill the table again. */
  static Race windowSweep() {
    SlidingWindowFilter window =
        SlidingWindowFilter.builder()
            .window(Duration.ofSeconds(100))
            .eventTime()
            .falsePositiveRate(RATE)
            .seed(seed())
            .build();
    window.advanceTo(Instant.EPOCH);
    LongStream.of(OTHERS).forEach(window::add);
    window.advanceTo(Instant.ofEpochSecond(90));
    LongStream.of(WATCHED).forEach(window::add);
    return new Race(
        window,
        () -> {
          window.advanceTo(Instant.ofEpochSecond(150));
          LongStream.of(OTHERS).forEach(key -> window.add(-key));
        });
  }

  /** In a nearly full bucket filter, an add holds each evicted fingerprint outside the table. */
  static Race bucketWalk() {
    BucketCuckooFilter filter =
        BucketCuckooFilter.builder()
            .expectedKeys(KEYS + 1)
            .fingerprintBits(16)
            .seed(seed())
            .build();
    LongStream.of(WATCHED).forEach(filter::add);
    return new Race(filter, () -> addAndRemoveOthers(filter));
  }

  int missedOneByOne() {
    int missed = 0;
    for (int pass = 0; pass < PASSES; pass++) {
      for (long key : WATCHED) {
        missed += filter.mightContain(key) ? 0 : 1;
      }
    }
    return missed;
  }

  int missedInBatches() {
    boolean[] answers = new boolean[KEYS];
    int missed = 0;
    for (int pass = 0; pass < PASSES; pass++) {
      missed += KEYS - filter.mightContainEach(WATCHED, answers);
    }
    return missed;
  }

  private static void addAndRemoveOthers(Filter filter) {
    for (long key : OTHERS) {
      filter.add(key);
      filter.remove(key);
    }
  }

  private static void growAndShrink(CuckooFilter filter) {
    LongStream.of(OTHERS).forEach(filter::add);
    LongStream.of(OTHERS).forEach(filter::remove);
    filter.trimToSize();
  }

  private static CuckooFilter.Builder builder() {
    return CuckooFilter.builder().falsePositiveRate(RATE).seed(seed());
  }

  private static long seed() {
    return ThreadLocalRandom.current().nextLong();
  }
}
