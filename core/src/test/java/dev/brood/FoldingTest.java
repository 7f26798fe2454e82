package dev.brood;

import static dev.brood.testing.Filters.assertEmpty;
import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.drain;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.read;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import dev.brood.testing.Rates;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Merges and trims that end in a filter like one that was filled directly. */
class FoldingTest {
  private static final int KEYS = 300_000;

  private final CuckooFilter whole = seeded(0.001).expectedKeys(KEYS).build();

  @ParameterizedTest
  @CsvSource({"4, 0, 65, true", "4, 0, 65, false", "4, 3, 65, false", "50, 20, 100, false"})
  void unevenPartsMergeToThirteenBitsAKey(int parts, int large, int percent, boolean intoWhole) {
    List<CuckooFilter> filters = new ArrayList<>(intoWhole ? List.of(whole) : List.of());
    long small = (long) KEYS * (100 - percent) / 100 / (parts - 1);
    long next = 0;
    for (int part = 0; part < parts; part++) {
      long keys = part == large ? KEYS - small * (parts - 1) : small;
      filters.add(filled(whole.emptyCopy(parts), next, next + keys));
      next += keys;
    }

    CuckooFilter merged = filters.get(0);
    filters.stream().skip(1).forEach(merged::merge);

    assertThat(merged.stats().tiers()).isOne();
    assertThat(8.0 * merged.sizeInBytes() / KEYS).isLessThanOrEqualTo(13);
    Rates.assertHolds(merged::mightContain, 500_000, 0.001);
    drain(merged, 0, KEYS);
    assertEmpty(merged);
  }

  @Test
  void aWholeKeepsItsRoomForThePartsThatAreStillToCome() {
    for (long part = 0; part < 2; part++) {
      whole.merge(filled(whole.emptyCopy(2), part * KEYS, part * KEYS + KEYS * 9L / 10));
    }

    assertThat(whole.falsePositiveRate()).isEqualTo(0.001);
    assertThat(whole.expectedFalsePositiveRate()).isLessThanOrEqualTo(0.001);
  }

  @Test
  void aTrimReturnsAFilterThatOutgrewItsEstimateToOneThatNeverDid() throws IOException {
    CuckooFilter never = filled(whole.emptyCopy(), KEYS, 2 * KEYS);
    CuckooFilter outgrown = fill(filled(whole.emptyCopy(), 0, 2 * KEYS), 2 * KEYS - 9, 2 * KEYS);
    drain(outgrown, 0, KEYS);

    outgrown.trimToSize();

    assertThat(outgrown.stats().tiers()).isOne();
    assertThat(outgrown.sizeInBytes()).isLessThan(never.sizeInBytes() + 1_000);
    CuckooFilter loaded = read(bytesOf(outgrown));
    drain(loaded, 2 * KEYS - 9, 2 * KEYS);
    drain(loaded, KEYS, 2 * KEYS);
    assertEmpty(loaded);
  }

  @Test
  void aSmallMergeNeitherCopiesNorRebuildsTheLargeFilter() {
    CuckooFilter large = seeded(0.001).expectedKeys(20_000_000).build();
    CuckooFilter part = fill(large.emptyCopy(10_000), 0, 2_000);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();

    large.merge(part);

    assertThat(threads.getCurrentThreadAllocatedBytes() - before)
        .isLessThan(large.sizeInBytes() / 10);
    assertFinds(large, 0, 2_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 128})
  void slicesJoinIntoTheWhole(int slices) throws IOException {
    int keys = 600_000;
    CuckooFilter.Builder builder = seeded(0.001).expectedKeys(keys);
    long wholeBytes = builder.sizeInBytes();
    long[] hashes = LongStream.range(0, keys).map(whole.hasher()::hash).toArray();
    CuckooFilter joined = null;
    for (int i = 0; i < slices; i++) {
      int slice = i;
      CuckooFilter filter = builder.slice(slice, slices).build();
      assertThat(filter.sizeInBytes())
          .isEqualTo(builder.sizeInBytes())
          .isLessThan(wholeBytes / Math.min(4, slices) + 5_000);
      long[] own = LongStream.of(hashes).filter(hash -> (hash & (slices - 1)) == slice).toArray();
      filter.addAllHashes(own, 0, own.length);
      if (joined == null) {
        joined = filter;
      } else {
        joined.merge(read(bytesOf(filter)));
      }
    }

    assertThat(joined.size()).isEqualTo(keys);
    assertThat(joined.sizeInBytes()).isLessThan(wholeBytes + 1_000);
    assertFinds(joined, 0, keys);
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "0, 3", "4, 4", "-1, 2"})
  void refusesAnImpossibleSlice(int slice, int slices) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> seeded(0.01).slice(slice, slices))
        .withMessageContaining("power of two");
  }

  private static CuckooFilter filled(CuckooFilter filter, long from, long to) {
    filter.addAll(LongStream.range(from, to).toArray());
    return filter;
  }
}
