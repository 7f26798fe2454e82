package dev.brood;

import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BuilderTest {
  @ParameterizedTest
  @ValueSource(doubles = {0, 1, -0.1, 1.5, 1e-16, Double.NaN, Double.POSITIVE_INFINITY})
  void refusesAnInvalidRate(double rate) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CuckooFilter.create(1_000, rate))
        .withMessageContainingAll("1e-15", "" + rate);
  }

  @Test
  void refusesCountsBelowOneAndConflictingOptions() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> seeded(0.01).expectedKeys(-1))
        .withMessageContaining("expectedKeys");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> seeded(0.01).maximumBytes(-1))
        .withMessageContaining("maximumBytes");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> seeded(0.01).parts(0))
        .withMessageContaining("parts");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> seeded(0.01).fixedSize().build())
        .withMessageContaining("needs expectedKeys");
  }

  @Test
  void refusesAnEstimateThatPassesMaximumBytes() {
    CuckooFilter.Builder builder = seeded(0.01).expectedKeys(10_000);
    long needed = builder.sizeInBytes();

    assertThat(builder.maximumBytes(needed).build().sizeInBytes()).isEqualTo(needed);
    assertThatIllegalArgumentException()
        .isThrownBy(builder.maximumBytes(needed - 1)::build)
        .withMessageContaining("needs " + needed + " bytes");
  }

  @Test
  void tenBillionKeysAtOneInTenBillionAreRefusedWithTheirTrueSize() {
    assertThatIllegalArgumentException()
        .isThrownBy(seeded(1e-10).expectedKeys(10_000_000_000L)::sizeInBytes)
        .withMessageMatching(
            ".* about 4\\d,\\d{3},\\d{3},\\d{3} bytes.*64-bit hash serves at most.*");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CuckooFilter.create(Long.MAX_VALUE, 0.01))
        .withMessageContaining("64-bit hash");
  }

  @Test
  void sizesAFilterFarLargerThanTheHeapButDoesNotBuildIt() {
    CuckooFilter.Builder builder = seeded(0.001).expectedKeys(1_000_000_000_000L);

    assertThat(builder.sizeInBytes()).isBetween(1_500_000_000_000L, 1_600_000_000_000L);
    assertThatIllegalArgumentException()
        .isThrownBy(builder::build)
        .withMessageContaining("heap's limit");
  }

  @ParameterizedTest
  @CsvSource({"1000, 0.01", "100000, 0.003", "700000, 0.0001"})
  void predictsTheFilledFilter(int keys, double rate) {
    CuckooFilter.Builder builder = seeded(rate).expectedKeys(keys);
    CuckooFilter filter = builder.build();
    assertThat(filter.sizeInBytes()).isEqualTo(builder.sizeInBytes());

    filter.addAll(LongStream.range(0, keys).toArray());

    assertThat(filter.expectedFalsePositiveRate())
        .isCloseTo(builder.expectedFalsePositiveRate(), withinPercentage(2));
    assertThat(filter.stats().occupancy())
        .isCloseTo(builder.expectedOccupancy(), withinPercentage(2));
  }

  @Test
  void theDefaultsAreARandomSeedAndOneInAThousand() {
    CuckooFilter filter = CuckooFilter.builder().build();

    assertThat(filter.falsePositiveRate()).isEqualTo(0.001);
    assertThat(filter.hasher()).isNotEqualTo(CuckooFilter.builder().build().hasher());
    assertThat(CuckooFilter.builder().seed(42).build().hasher().seed()).isEqualTo(42);
  }
}
