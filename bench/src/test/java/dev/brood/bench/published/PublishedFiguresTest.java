package dev.brood.bench.published;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.brood.sizing.Simulation;
import dev.brood.sizing.Structure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The small rows of docs/published-figures.md. */
class PublishedFiguresTest {
  static Stream<Loads.Trial> smallTables() {
    return Stream.concat(Loads.BY_SIZE.stream(), Loads.BY_KICK_LIMIT.stream())
        .filter(setup -> setup.buckets() <= Loads.SMALL);
  }

  @ParameterizedTest
  @MethodSource("smallTables")
  @Tag("slow")
  void loadsAreWithinHalfAPoint(Loads.Trial setup) {
    assertThat(setup.measure().load()).isCloseTo(setup.published(), within(0.5));
  }

  @ParameterizedTest
  @CsvSource({"8, false", "12, false", "13, true"})
  void ratesAreWithinSamplingErrorOfThePublishedFormula(int bits, boolean semiSorted) {
    Simulation full = BucketRates.fill(Loads.SMALL, bits, semiSorted, 1_000_000);
    assertThat(full.measuredRate())
        .isCloseTo(
            BucketRates.publishedFormula(bits, full.loads().getAverage()),
            within(4 * full.rateError()));
  }

  @Test
  @Tag("slow")
  void bucketsBreakEvenWithBloomWherePublished() {
    for (BreakEven.TableShape setup : BreakEven.SETUPS) {
      assertThat(BreakEven.crossing(setup.measure()))
          .isCloseTo(setup.published(), withinPercentage(8));
    }
  }

  @Test
  void roundingToAPowerOfTwoLeavesAThirdOfTheSlotsEmpty() {
    assertThat(Rounding.medianLoad(Rounding.sizes(Structure.BUCKETS_POWER_OF_TWO)))
        .isCloseTo(0.68, within(0.015));
  }

  @Test
  void thePageHasAPlaceForEveryPart() throws IOException {
    String page = Files.readString(Path.of("../docs/published-figures.md"));
    for (String name : FiguresPage.parts(0).keySet()) {
      assertThat(FiguresPage.replace(page, name, "new\n"))
          .contains(name + " -->\nnew\n<!-- end -->");
    }
  }
}
