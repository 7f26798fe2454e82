package dev.brood;

import static dev.brood.testing.Filters.assertEmpty;
import static dev.brood.testing.Filters.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.testing.Rates;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every width and layout of the bucket filter, against an exact model. */
class BucketModelTest {
  record Slots(int bucketSize, int bits, boolean semiSorted) {
    BucketCuckooFilter filter(long buckets) {
      BucketCuckooFilter.Builder builder = BucketCuckooFilter.builder().seed(bits).maxKicks(40);
      builder.buckets(buckets).bucketSize(bucketSize).fingerprintBits(bits);
      return (semiSorted ? builder.semiSorted() : builder).build();
    }
  }

  static List<Slots> layouts() {
    List<Slots> layouts = new ArrayList<>();
    for (int bits = 2; bits <= 32; bits++) {
      for (int bucketSize = 1; bucketSize <= 8; bucketSize *= 2) {
        layouts.add(new Slots(bucketSize, bits, false));
      }
      if (bits >= 4) {
        layouts.add(new Slots(4, bits, true));
      }
    }
    return layouts;
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void noWidthLosesAKeyAndARefusalChangesNoBit(Slots slots) throws IOException {
    SplittableRandom random = new SplittableRandom(slots.bits);
    for (long buckets : new long[] {1, 2, 3, 32, 37, 50}) {
      Filter filter = slots.filter(buckets);
      ExactModel model = new ExactModel(random);
      int refusals = 0;
      for (int step = 0; step < 20 + 6 * buckets * slots.bucketSize; step++) {
        if (model.size() > 0 && random.nextInt(4) == 0) {
          assertThat(filter.removeHash(model.takeAny())).isTrue();
        } else if (!addOrChangeNothing(filter, model)) {
          refusals++;
        }
        if (step % 100 == 0) {
          model.assertFoundIn(filter);
          filter = Filter.readFrom(new ByteArrayInputStream(bytesOf(filter))).copy();
        }
      }
      assertThat(refusals).isPositive();
      assertThat(filter.size()).isEqualTo(model.size());
      model.assertFoundIn(filter);
      model.assertCountedIn(filter);
      while (model.size() > 0) {
        assertThat(filter.removeHash(model.takeAny())).isTrue();
      }
      assertThat(bytesOf(filter)).isEqualTo(bytesOf(slots.filter(buckets)));
    }
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void zeroIsNoFingerprintAndTheRateHoldsWhenFull(Slots slots) {
    BucketCuckooFilter filter = slots.filter(1000);
    assertEmpty(filter);
    assertThat(filter.tryAddHash(0) && filter.tryAddHash(-1) && filter.tryAdd("")).isTrue();
    for (long key = 0; key < 1000L * slots.bucketSize; key++) {
      filter.tryAdd(key);
    }
    assertThat(filter.mightContainHash(0) && filter.mightContainHash(-1)).isTrue();
    assertThat(filter.mightContain("")).isTrue();
    Rates.assertHolds(filter::mightContain, 20_000, filter.falsePositiveRate());
    long[] keys = LongStream.range(-150, 150).toArray();
    boolean[] answers = new boolean[keys.length];
    assertThat(filter.mightContainEach(keys, answers))
        .isEqualTo(LongStream.of(keys).filter(filter::mightContain).count());
    assertThat(IntStream.range(0, keys.length))
        .allMatch(i -> answers[i] == filter.mightContain(keys[i]));
    filter.clear();
    assertEmpty(filter);
  }

  private static boolean addOrChangeNothing(Filter filter, ExactModel model) throws IOException {
    long hash = model.nextHash();
    byte[] before = bytesOf(filter);
    boolean added = filter.tryAddHash(hash);
    if (added) {
      model.add(hash);
    } else {
      assertThat(bytesOf(filter)).isEqualTo(before);
    }
    return added;
  }
}
