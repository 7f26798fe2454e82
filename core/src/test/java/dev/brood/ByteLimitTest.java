package dev.brood;

import static dev.brood.friend.CoreAccess.CORE;
import static dev.brood.internal.tier.Soundness.assertSound;
import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.testing.Threads;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The bytes that a filter reports, and holds against its limit, are those that it has. */
class ByteLimitTest {
  @Test
  void reservingBesideTrimmingLeavesNoBytesCharged() {
    CuckooFilter filter = seeded(0.001).expectedKeys(10).maximumBytes(4_000_000).build();

    Threads.run(
        1,
        thread -> LongStream.range(0, 300).forEach(round -> filter.ensureCapacity(300_000)),
        filter::trimToSize);
    filter.trimToSize();

    assertSound(filter);
    assertThat(filter.sizeInBytes()).isLessThan(2_048);
  }

  @Test
  void noMergePassesTheLimit() {
    SplittableRandom random = new SplittableRandom(1);
    int refused = 0;
    for (int round = 0; round < 600; round++) {
      CuckooFilter.Builder shape = seeded(0.01).expectedKeys(1 + random.nextInt(200));
      int own = random.nextInt(150);
      int others = 1 + random.nextInt(300);
      CuckooFilter other = fill(shape.build(), own - random.nextInt(20), own + others);
      CuckooFilter filter = fill(shape.build(), 0, own);
      CORE.setMaximumBytes(filter, filter.sizeInBytes() + random.nextInt(1_200));

      try {
        filter.merge(other, 0.5);
        assertFinds(filter, 0, own + others);
      } catch (FilterFullException e) {
        assertThat(filter.size()).isEqualTo(own);
        refused++;
      }

      assertSound(filter);
    }
    assertThat(refused).isBetween(60, 540);
  }

  @Test
  void aMergeThatHandsOverATableAndItsRepeatsKeepsToTheLastByte() {
    CuckooFilter other = fill(fill(seeded(0.01).build(), 0, 2_500), 0, 10);
    CuckooFilter unlimited = seeded(0.01).build();
    unlimited.merge(other);

    for (int lacking = 0; lacking < 200; lacking += 8) {
      CuckooFilter filter = seeded(0.01).maximumBytes(unlimited.sizeInBytes() - lacking).build();
      try {
        filter.merge(other);
      } catch (FilterFullException e) {
        assertThat(filter.size()).isZero();
      }
      assertSound(filter);
    }
  }

  @Test
  void clearingTakesNoBytesPastTheLimit() {
    CuckooFilter filter = fill(seeded(0.01).expectedKeys(100_000).build(), 0, 10);
    filter.trimToSize();
    CORE.setMaximumBytes(filter, filter.sizeInBytes());

    filter.clear();

    assertSound(filter);
  }
}
