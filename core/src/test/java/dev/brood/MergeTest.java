package dev.brood;

import static dev.brood.testing.Filters.assertEmpty;
import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.drain;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.read;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.brood.testing.Rates;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MergeTest {
  private final CuckooFilter whole = seeded(0.01).expectedKeys(10_000).build();

  @Test
  void canMergeTellsWhichFiltersWereMadeToBeMerged() {
    CuckooFilter filter = seeded(0.01).expectedKeys(1_000).build();

    assertThat(filter.canMerge(filter.emptyCopy(4))).isTrue();
    assertThat(filter.canMerge(CuckooFilter.create(1_000, 0.01))).isFalse();
    assertThat(filter.canMerge(seeded(1e-6).expectedKeys(1_000).build())).isFalse();
  }

  @Test
  void emptyCopiesMergeWithinTheEstimateAndKeepEveryCopy() {
    CuckooFilter other = fill(whole.emptyCopy(), 4_000, 10_000);

    fill(whole, 0, 6_000).merge(other);

    assertThat(other.size()).isEqualTo(6_000);
    Rates.assertHolds(whole::mightContain, 200_000, 0.01);
    drain(whole, 0, 6_000);
    drain(whole, 4_000, 10_000);
    assertEmpty(whole);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 7, 49})
  void partsMergeAtTheRateFirstAskedForHoweverFarTheyGrew(int parts) throws IOException {
    int each = 100_000 / parts;
    CuckooFilter merged = fill(whole.emptyCopy(parts), 0, each);
    for (long part = 1; part < parts; part++) {
      CuckooFilter elsewhere = seeded(0.01).expectedKeys(10_000).parts(parts).build();
      merged.merge(read(bytesOf(fill(elsewhere, part * each, (part + 1) * each))));
    }

    assertThat(merged.falsePositiveRate()).isEqualTo(0.01);
    fill(merged, (long) parts * each, 150_000);
    assertFinds(merged, 0, 150_000);
    assertThat(merged.expectedFalsePositiveRate()).isLessThanOrEqualTo(0.01);
    Rates.assertHolds(merged::mightContain, 200_000, 0.01);
  }

  @Test
  void someOfThePartsMergeToTheirShareOfTheRate() {
    CuckooFilter half = fill(whole.emptyCopy(4), 0, 5_000);

    half.merge(fill(whole.emptyCopy(4), 5_000, 10_000), 0.5);

    assertThat(half.falsePositiveRate()).isEqualTo(0.005);
    assertFinds(half, 0, 10_000);
  }

  @Test
  void aGrownPartMergesIntoTheEmptyWhole() {
    whole.merge(fill(whole.emptyCopy(2), 0, 50_000));

    assertFinds(whole, 0, 50_000);
  }

  @ParameterizedTest
  @CsvSource({"10000, 4", "10, 3"})
  void aFixedPartTakesItsShareOfTheKeys(int keys, int parts) {
    CuckooFilter part = seeded(1e-6).expectedKeys(keys).fixedSize().parts(parts).build();

    assertFinds(fill(part, 0, part.stats().expectedKeys()), 0, (keys + parts - 1) / parts);
  }

  @ParameterizedTest
  @CsvSource({"1e-13, 4096", "1e-15, 16"})
  void aPartWithTheLongestValuesSurvivesTrimming(double rate, int parts) throws IOException {
    CuckooFilter part = fill(seeded(rate).parts(parts).build(), 0, 10);

    part.trimToSize();

    assertFinds(part, 0, 10);
    assertFinds(read(bytesOf(part)), 0, 10);
  }

  @Test
  void aFixedSizeThatWouldLeaveAPartNoKeyIsNotDivided() {
    assertThatIllegalArgumentException()
        .isThrownBy(seeded(1e-6).expectedKeys(5).fixedSize().parts(64)::build)
        .withMessageContaining("too small for 64 parts");
  }

  @Test
  void aMergePastTheRateIsRefusedUnlessAHigherOneIsAccepted() throws IOException {
    CuckooFilter other = fill(whole.emptyCopy(), 10_000, 20_000);
    byte[] before = bytesOf(fill(whole, 0, 10_000));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> whole.merge(other))
        .withMessageContainingAll("rate would be", "emptyCopy(parts)");
    assertThatIllegalArgumentException().isThrownBy(() -> whole.merge(other, 0.011));
    assertThatIllegalArgumentException().isThrownBy(() -> whole.merge(other, Double.NaN));
    assertThat(bytesOf(whole)).isEqualTo(before);

    whole.merge(other, 0.02);
    CuckooFilter loaded = fill(read(bytesOf(whole)), 20_000, 100_000);
    assertThat(loaded.falsePositiveRate()).isEqualTo(0.02);
    assertFinds(loaded, 0, 100_000);
    Rates.assertHolds(loaded::mightContain, 200_000, 0.02);
  }

  @Test
  void aHigherRateThatIsNotNeededIsNotTaken() {
    whole.merge(fill(whole.emptyCopy(), 0, 10), 0.5);

    assertThat(whole.falsePositiveRate()).isEqualTo(0.01);
  }

  @Test
  void incompatibleFiltersAreRefusedWithAdvice() {
    for (CuckooFilter.Builder other :
        List.of(
            seeded(0.01).expectedKeys(10_000).seed(2),
            seeded(0.01).expectedKeys(10_000).keyRules(new KeyRules(true, false)),
            seeded(0.01).expectedKeys(20_000),
            seeded(0.0001).expectedKeys(10_000))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> whole.merge(fill(other.build(), 0, 10)))
          .withMessageContainingAll("differ in", "emptyCopy(parts)");
    }
    assertEmpty(whole);
  }

  @Test
  void aMergePastMaximumBytesIsRefused() {
    CuckooFilter capped = seeded(0.01).expectedKeys(10_000).maximumBytes(20_000).build();

    assertThatExceptionOfType(FilterFullException.class)
        .isThrownBy(() -> capped.merge(fill(whole, 0, 50_000)));
    assertEmpty(capped);
  }

  @Test
  void mergingWithItselfDoublesEveryCount() {
    fill(whole, 0, 100);
    for (int i = 0; i < 40; i++) {
      whole.merge(whole);
    }

    assertThat(whole.size()).isEqualTo(100L << 40);
    assertThat(whole.count(3)).isEqualTo(1L << 40);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, -1, 65_537})
  void refusesAnImpossibleNumberOfParts(int parts) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> whole.emptyCopy(parts))
        .withMessageContaining("from 1 to 65536");
  }
}
