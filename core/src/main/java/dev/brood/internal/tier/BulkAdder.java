package dev.brood.internal.tier;

import dev.brood.internal.table.Table;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Adds many hashes by gathering them into a bucket for each shard, and emptying the buckets when
 * one is full. Each table is then filled while it is in cache, under one lock, and different tables
 * on different cores. No two cores write to one shard, so a seed fixes the result.
 */
public final class BulkAdder {
  /** 64 KB a bucket: a fifth of its table, and enough to hit each cache line about three times. */
  private static final int MAX_BUCKET = 1 << 13;

  private static final int MIN_PARALLEL = 1 << 13;

  private final TieredMultiset set;
  private final long[][] buckets;
  private final int[] lengths;
  private final int[] stored;

  /** Keeps the reads that warm a table from being optimised away. */
  @SuppressWarnings("UnusedVariable")
  private int warmed;

  private BulkAdder(TieredMultiset set, int shards, int keys) {
    this.set = set;
    buckets = new long[shards][(int) Math.min(MAX_BUCKET, 1.25 * keys / shards + 16)];
    lengths = new int[shards];
    stored = new int[shards];
  }

  /** Adds the hashes of keys {@code 0} to {@code count - 1}: all of them, or none. */
  public static Outcome addAll(TieredMultiset set, int count, IntToLongFunction hashes) {
    int done = 0;
    Outcome outcome = Outcome.STORED;
    BulkAdder adder = null;
    while (done < count && outcome == Outcome.STORED) {
      int shards = set.tiers().newest.shards.length;
      if (count - done < 32L * shards) {
        outcome = set.add(hashes.applyAsLong(done));
        done += outcome == Outcome.STORED ? 1 : 0;
        continue;
      }
      if (adder == null || adder.buckets.length != shards) {
        adder = new BulkAdder(set, shards, count - done);
      }
      int end = adder.gather(hashes, done, count);
      outcome = adder.flush(end - done);
      done = outcome == Outcome.STORED ? end : done;
    }
    for (int key = 0; outcome != Outcome.STORED && key < done; key++) {
      set.remove(hashes.applyAsLong(key));
    }
    return outcome;
  }

  private int gather(IntToLongFunction hashes, int from, int to) {
    int key = from;
    boolean full = false;
    while (key < to && !full) {
      long hash = hashes.applyAsLong(key++);
      int shard = (int) hash & (buckets.length - 1);
      long[] bucket = buckets[shard];
      bucket[lengths[shard]++] = hash;
      full = lengths[shard] == bucket.length;
    }
    return key;
  }

  /** Empties the buckets into the set; after a refusal, takes back what they stored. */
  private Outcome flush(int total) {
    Tiers tiers = set.tiers();
    boolean fits = tiers.newest.quota.room() >= total && tiers.budget.limit() == Long.MAX_VALUE;
    Arrays.fill(stored, 0);
    if (olderAreFull(tiers)) {
      IntStream shards = IntStream.range(0, buckets.length).filter(shard -> lengths[shard] > 0);
      // Where capacity runs out, the order among shards would decide which tier a key gets.
      (fits && total >= MIN_PARALLEL ? shards.parallel() : shards)
          .forEach(shard -> stored[shard] = addUnderOneLock(buckets[shard], lengths[shard]));
    }
    Outcome outcome = Outcome.STORED;
    for (int shard = 0; shard < buckets.length && outcome == Outcome.STORED; shard++) {
      outcome = addRest(shard);
    }
    for (int shard = 0; shard < buckets.length; shard++) {
      for (int i = 0; outcome != Outcome.STORED && i < stored[shard]; i++) {
        set.remove(buckets[shard][i]);
      }
      lengths[shard] = 0;
    }
    return outcome;
  }

  private Outcome addRest(int shard) {
    for (; stored[shard] < lengths[shard]; stored[shard]++) {
      Outcome outcome = set.add(buckets[shard][stored[shard]]);
      if (outcome != Outcome.STORED) {
        return outcome;
      }
    }
    return Outcome.STORED;
  }

  /** Returns how many it stored, from the front; the rest need the checks of a single add. */
  private int addUnderOneLock(long[] bucket, int length) {
    Tiers tiers = set.lockGate(bucket[0]);
    Tier tier = tiers.newest;
    Shard gate = tier.shardOf(bucket[0]);
    try {
      if (tier.shards.length > buckets.length || !tier.quota.tryReserve(length)) {
        return 0;
      }
      int before = gate.table().count();
      try {
        return addReserved(tiers, gate, bucket, length);
      } finally {
        tier.quota.settle(length - (gate.table().count() - before));
      }
    } finally {
      gate.unlock();
    }
  }

  private int addReserved(Tiers tiers, Shard gate, long[] bucket, int length) {
    Table table = gate.table();
    if (length * 512L > table.sizeInBytes()) {
      warmed = table.warm();
    }
    int done = 0;
    for (int i = 0; i < length; i++) {
      long hash = bucket[i];
      // A repeat joins its first copy, whose older shard several buckets may share.
      if (!isInOlderTier(tiers, hash)) {
        if (!addReserved(gate, hash)) {
          break;
        }
        bucket[i] = bucket[done];
        bucket[done++] = hash;
      }
    }
    return done;
  }

  private static boolean addReserved(Shard gate, long hash) {
    return gate.addIfPlain(hash, null) || gate.addCopies(gate.table().universe().valueOf(hash), 1);
  }

  private static boolean isInOlderTier(Tiers tiers, long hash) {
    for (int tier = 0; tier < tiers.open.length - 1; tier++) {
      if (tiers.open[tier].contains(hash)) {
        return true;
      }
    }
    return false;
  }

  private static boolean olderAreFull(Tiers tiers) {
    for (int tier = 0; tier < tiers.open.length - 1; tier++) {
      if (tiers.open[tier].quota.room() > 0) {
        return false;
      }
    }
    return true;
  }
}
