package dev.brood;

import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.drain;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.read;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openjdk.jol.info.GraphLayout;

/** One filter for each tenant or file is common, so the fixed costs count. */
class SmallFilterTest {
  /** Holds the constants that all filters share. */
  private static final CuckooFilter OTHER = fill(fill(seeded(0.01).seed(-1).build(), 0, 1), 0, 1);

  @ParameterizedTest
  @ValueSource(ints = {1, 10, 40, 60, 90, 130, 250, 500, 750, 1_000})
  void aFullFilterTakes500BytesAndUnderTwoAKey(int keys) {
    for (int seed = 0; seed < 12; seed++) {
      CuckooFilter own = fill(seeded(0.001).seed(seed).expectedKeys(keys).build(), 0, keys);
      CuckooFilter copy = fill(own.emptyCopy(), 0, keys);
      long ownBytes = bytesBeside(OTHER, own);
      long copyBytes = bytesBeside(List.of(OTHER, own), copy);

      assertThat(copyBytes).isLessThanOrEqualTo((long) (500 + 1.8 * keys));
      assertThat(ownBytes).isLessThanOrEqualTo((long) (1_050 + 1.8 * keys));
      assertThat(copy.sizeInBytes()).isEqualTo(copyBytes);
      assertThat(own.sizeInBytes()).isEqualTo(ownBytes);
    }
  }

  @Test
  void aFilterWithNoEstimateStartsSmallToo() {
    CuckooFilter own = seeded(0.001).build();
    CuckooFilter copy = fill(own.emptyCopy(), 0, 20);
    long copyBytes = bytesBeside(own, copy);

    assertThat(copy.sizeInBytes()).isEqualTo(copyBytes).isLessThanOrEqualTo(610);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 17, 18, 19, 20})
  void theFirstRepeatsAreCountedAndSavedLikeAnyOthers(int repeats) throws IOException {
    CuckooFilter filter = fill(seeded(1e-9).expectedKeys(10).build(), 0, 10);
    for (int i = 0; i < repeats; i++) {
      filter.add(3);
    }

    for (CuckooFilter same : new CuckooFilter[] {filter.copy(), read(bytesOf(filter)), filter}) {
      assertThat(same.count(3)).isEqualTo(1 + repeats);
      for (int i = 0; i < repeats; i++) {
        drain(same, 3, 4);
      }
      assertThat(same.size()).isEqualTo(10);
      assertFinds(same, 0, 10);
    }
  }

  /** What a filter adds to the heap that something else takes already. */
  private static long bytesBeside(Object other, CuckooFilter filter) {
    return GraphLayout.parseInstance(other, filter).totalSize()
        - GraphLayout.parseInstance(other).totalSize();
  }
}
