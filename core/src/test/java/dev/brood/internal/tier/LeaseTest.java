package dev.brood.internal.tier;

import static dev.brood.friend.CoreAccess.CORE;
import static dev.brood.internal.tier.Soundness.assertSound;
import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.CuckooFilter;
import dev.brood.SlidingWindowFilter;
import dev.brood.internal.multiset.BulkAdder;
import dev.brood.internal.multiset.Multiset;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes that lose a race for a tier's room, or for the tier itself. */
class LeaseTest {
  /** The shards that come first get more than their share, so they must not be the narrow ones. */
  @ParameterizedTest
  @ValueSource(doubles = {0.0011, 0.0015})
  void theRateHoldsIfOtherWritersTakeTheRoomThatABulkAddCountedOn(double rate) {
    int keys = 1_000_000;
    CuckooFilter filter = seeded(rate).expectedKeys(keys).build();
    long[] hashes = LongStream.range(0, keys).map(filter.hasher()::hash).toArray();

    BulkAdder.addAll(
        (Multiset) Soundness.tiersOf(filter),
        keys,
        (from, count, into) -> {
          if (from == 0 && filter.size() == 0) {
            filter.addAll(LongStream.range(-keys / 2, 0).toArray());
          }
          System.arraycopy(hashes, from, into, 0, count);
        });

    assertThat(filter.expectedFalsePositiveRate()).isLessThanOrEqualTo(rate);
    assertFinds(filter, -keys / 2, keys);
    assertSound(filter);
  }

  @Test
  void roomSetAsideForOneValueThatMayBeARepeatDoesNotMakeATierFull() {
    CuckooFilter filter = fill(seeded(1e-9).expectedKeys(10).fixedSize().build(), 0, 9);
    Shard shard = Soundness.tiersOf(filter).newest().shard(0);

    assertThat(shard.locked(() -> shard.lease(1))).isTrue();

    assertThat(shard.tier.mayHaveRoom()).isTrue();
  }

  @Test
  void reservingInATierThatExpiryHasJustDroppedChargesNoBytes() {
    SlidingWindowFilter window =
        SlidingWindowFilter.builder()
            .seed(1)
            .window(Duration.ofSeconds(10))
            .expectedKeys(10)
            .eventTime()
            .build();
    window.advanceTo(Instant.EPOCH);
    LongStream.range(0, 100).forEach(window::add);
    Tier<?> second = Soundness.tiersOf(window).newest();
    window.advanceTo(Instant.ofEpochSecond(100));
    CORE.cleanUp(window);
    assertThat(second.isOpen()).isFalse();

    second.reserve(300_000);

    assertSound(window);
  }
}
