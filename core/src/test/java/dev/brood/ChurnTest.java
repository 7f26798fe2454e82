package dev.brood;

import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.drain;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.testing.Rates;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Removing and adding in a filter that holds its estimate. */
class ChurnTest {
  private static final int KEYS = 300_000;

  @Test
  void aFilterThatMayGrowLoosensOnceAndATrimTightensIt() {
    CuckooFilter filter = filled(seeded(0.001));
    long filledBytes = filter.sizeInBytes();

    churn(filter, 0, KEYS / 10);
    long loosenedBytes = filter.sizeInBytes();
    churn(filter, KEYS / 10, KEYS);

    assertThat(filledBytes).isEqualTo(seeded(0.001).expectedKeys(KEYS).sizeInBytes());
    assertThat(filter.stats().occupancy()).isBetween(0.85, 0.88);
    assertThat(filter.stats().tiers()).isOne();
    assertThat(filter.sizeInBytes()).isBetween(loosenedBytes, (long) (14.2 * KEYS / 8));
    assertFinds(filter, KEYS, 2 * KEYS);
    Rates.assertHolds(filter::mightContain, 500_000, 0.001);
    filter.trimToSize();
    assertThat(filter.sizeInBytes()).isLessThan(filledBytes + 1_000);
  }

  @Test
  void aFixedOrCappedFilterKeepsItsMemory() {
    for (CuckooFilter filter :
        new CuckooFilter[] {
          filled(seeded(0.001).fixedSize()), filled(seeded(0.001).maximumBytes(10_000_000))
        }) {
      long before = filter.sizeInBytes();

      churn(filter, 0, KEYS / 10);

      assertThat(filter.sizeInBytes()).isLessThan(before + 1_000);
    }
  }

  /** At a high rate many keys share an entry, and each is removed while the other must stay. */
  @Test
  void keysThatComeAndGoNeverTakeASharedEntryAlong() {
    CuckooFilter filter = fill(seeded(0.02).expectedKeys(20_000).build(), 0, 10_000);
    for (long key = 10_000; key < 300_000; key += 10_000) {
      drain(fill(filter, key, key + 10_000), key, key + 10_000);
    }

    assertThat(filter.size()).isEqualTo(10_000);
    assertFinds(filter, 0, 10_000);
  }

  /** Room that one shard's removes free must reach the others, whatever leases they hold. */
  @Test
  void aFixedCapacityStaysExactWhenRoomMovesBetweenShards() {
    CuckooFilter filter = seeded(1e-12).expectedKeys(KEYS).fixedSize().build();
    SplittableRandom random = new SplittableRandom(1);
    long[] hashes = random.longs(KEYS).toArray();
    filter.addAllHashes(hashes, 0, KEYS);
    long freed =
        LongStream.of(hashes).limit(40_000).filter(h -> h % 2 == 0 && filter.removeHash(h)).count();

    assertThat(random.longs(freed + 100).filter(h -> filter.tryAddHash(h | 1)).count())
        .isEqualTo(freed);
  }

  @Test
  void anOlderTierIsRefilledToTheLastKeyAndTheNewerOneTakesTheRest() {
    CuckooFilter filter = fill(filled(seeded(1e-9)), KEYS, KEYS + 100);
    drain(filter, 0, 50_000);

    fill(filter, -60_000, 0);

    assertFinds(filter, -60_000, 0);
    drain(filter, 50_000, KEYS + 100);
    assertThat(filter.size()).isEqualTo(60_000);
  }

  private static CuckooFilter filled(CuckooFilter.Builder builder) {
    CuckooFilter filter = builder.expectedKeys(KEYS).build();
    filter.addAll(LongStream.range(0, KEYS).toArray());
    return filter;
  }

  private static void churn(CuckooFilter filter, long from, long to) {
    for (long key = from; key < to; key++) {
      assertThat(filter.remove(key)).isTrue();
      filter.add(key + KEYS);
    }
  }
}
