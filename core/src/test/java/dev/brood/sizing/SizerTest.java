package dev.brood.sizing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.brood.BucketCuckooFilter;
import dev.brood.CuckooFilter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizerTest {
  @Test
  void worksAsTheManualShows() {
    // snippet-start: use
    Comparison comparison = Sizer.memoryFor(50_000_000, 0.001);
    Estimate brood = comparison.get(Structure.BROOD).orElseThrow();
    long bytes = brood.bytes(); // what sizeInBytes() will be
    // snippet-end: use
    assertThat(bytes).isBetween(75_000_000L, 80_000_000L);
  }

  @ParameterizedTest
  @CsvSource({
    "BUCKETS_POWER_OF_TWO, 13, 0.745, 109, 17.4",
    "BUCKETS_WHOLE_BYTES, 16, 0.745, 134, 21.5",
    "BUCKETS_ANY_SIZE, 13, 0.95, 86, 13.7",
    "BUCKETS_SEMI_SORTED, 13, 0.95, 79, 12.6",
    "BLOOM, 0, 0, 90, 14.4",
    "COUNTING_BLOOM, 0, 0, 359, 57.5",
    "XOR, 10, 0.813, 77, 12.3",
    "BINARY_FUSE_3_WHOLE_BYTES, 16, 0.889, 113, 18",
    "FLOOR_WITH_REMOVAL, 0, 0, 71, 11.4",
    "FLOOR_FIXED_SET, 0, 0, 62, 10"
  })
  void reproducesThePublishedExample(
      Structure structure, int bits, double load, double megabytes, double bitsPerKey) {
    Estimate row = Sizer.memoryFor(50_000_000, 0.001).get(structure).orElseThrow();
    assertThat(row.fingerprintBits()).isEqualTo(bits);
    assertThat(row.load()).isCloseTo(load, within(0.0005));
    assertThat(row.bytes() / 1e6).isCloseTo(megabytes, within(0.5));
    assertThat(row.bitsPerKey()).isCloseTo(bitsPerKey, within(0.05));
  }

  @ParameterizedTest
  @CsvSource({"1, 0.5", "1000, 0.01", "300000, 0.001", "123457, 1e-8"})
  void broodsRowsAreWhatItAllocates(long keys, double rate) {
    Comparison rows = Sizer.memoryFor(keys, rate);
    BucketCuckooFilter.Builder buckets =
        BucketCuckooFilter.builder().expectedKeys(keys).falsePositiveRate(rate);
    assertThat(bytes(rows, Structure.BROOD))
        .isEqualTo(CuckooFilter.create(keys, rate).sizeInBytes());
    assertThat(bytes(rows, Structure.BUCKETS_ANY_SIZE)).isEqualTo(buckets.build().sizeInBytes());
    assertThat(bytes(rows, Structure.BUCKETS_POWER_OF_TWO))
        .isEqualTo(buckets.powerOfTwo().build().sizeInBytes());
    assertThat(rows.estimates()).allMatch(row -> row.deliveredRate() <= rate);
  }

  /** Graf and Lemire's slack at 10,000 keys: 1.25 slots a key 3-wise, and 1.21 4-wise. */
  @ParameterizedTest
  @CsvSource({"BINARY_FUSE_3, 0.8", "BINARY_FUSE_4, 0.826"})
  void smallFuseFiltersNeedMoreSlack(Structure structure, double load) {
    assertThat(Sizer.memoryFor(10_000, 0.001).get(structure).orElseThrow().load())
        .isCloseTo(load, within(0.001));
  }

  @ParameterizedTest
  @CsvSource({
    "BROOD, true, true, true",
    "COUNTING_BLOOM, true, true, false",
    "BLOOM, true, false, false",
    "XOR, false, false, false"
  })
  void saysWhatEachCanDo(Structure structure, boolean add, boolean remove, boolean grow) {
    assertThat(List.of(structure.canAdd(), structure.canRemove(), structure.canGrow()))
        .containsExactly(add, remove, grow);
  }

  @Test
  void adviceGivesTheSavingOfTheBetterChoice() {
    Comparison rows = Sizer.memoryFor(50_000_000, 0.1);
    long brood = bytes(rows, Structure.BROOD);
    long saving = 100 * (brood - bytes(rows, Structure.BLOOM)) / brood;

    assertThat(rows.advice())
        .anySatisfy(line -> assertThat(line).contains("'Bloom'", " " + saving + "%"));
  }

  @Test
  void givenMemoryEachRowIsTheMostThatFits() {
    long memory = 64_000_000;
    assertThat(Sizer.keysFor(0.001, memory).estimates())
        .hasSameSizeAs(Structure.values())
        .allSatisfy(
            row -> {
              assertThat(row.bytes()).isLessThanOrEqualTo(memory);
              assertThat(bytes(Sizer.memoryFor(row.keys() + 1, 0.001), row.structure()))
                  .isGreaterThan(memory);
            });
    assertThat(Sizer.rateFor(20_000_000, memory).estimates())
        .hasSameSizeAs(Structure.values())
        .allSatisfy(
            row -> {
              assertThat(row.bytes()).isLessThanOrEqualTo(memory);
              assertThat(bytes(Sizer.memoryFor(row.keys(), 0.9 * row.askedRate()), row.structure()))
                  .isGreaterThan(memory);
            });
  }

  @Test
  void saysWhenAnotherStructureIsBetter() {
    assertThat(Sizer.memoryFor(50_000_000, 0.001).advice()).noneMatch(s -> s.contains("Bloom"));
    assertThat(Sizer.memoryFor(50_000_000, 0.05).advice())
        .anyMatch(s -> s.contains("'Bloom' is the better choice"));
    assertThat(Sizer.memoryFor(50_000_000, 0.004).advice())
        .anyMatch(s -> s.startsWith("If the set never changes, 'binary fuse 4-wise, whole bytes'"));
  }

  @Test
  void warnsOfAFingerprintTooShortForTheTable() {
    assertThat(Sizer.memoryFor(50_000_000, 0.3).warnings())
        .singleElement()
        .asString()
        .contains("5 bits", "too short", "at least 8 bits");
    assertThat(Sizer.memoryFor(50_000_000, 0.001).warnings()).isEmpty();
  }

  @Test
  void aHugeRequestGetsItsTrueSizeOrARefusalThatNamesIt() {
    Comparison rows = Sizer.memoryFor(10_000_000_000L, 1e-10);
    assertThat(bytes(rows, Structure.BLOOM) / 1e9).isCloseTo(59.9, within(0.1));
    assertThat(rows.get(Structure.BROOD)).isEmpty();
    assertThat(rows.warnings()).anyMatch(s -> s.contains("bytes") && s.contains("Brood"));
  }

  @Test
  void refusesNonsense() {
    assertThatIllegalArgumentException().isThrownBy(() -> Sizer.memoryFor(0, 0.01));
    assertThatIllegalArgumentException().isThrownBy(() -> Sizer.keysFor(Double.NaN, 1000));
    assertThatIllegalArgumentException().isThrownBy(() -> Sizer.rateFor(1000, 0));
  }

  private static long bytes(Comparison rows, Structure structure) {
    return rows.get(structure).orElseThrow().bytes();
  }
}
