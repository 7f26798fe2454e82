package dev.brood.sizing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.brood.BucketCuckooFilter;
import dev.brood.CuckooFilter;
import dev.brood.exact.ExactSet;
import dev.brood.sizing.Simulation.KickChain;
import dev.brood.testing.Rates;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatorTest {
  @Test
  void reportsWhatAFillByHandFinds() {
    // snippet-start: use
    BucketCuckooFilter.Builder builder =
        BucketCuckooFilter.builder().buckets(4096).fingerprintBits(8);
    Simulation result = Simulator.ofFilters(seed -> builder.seed(seed).build()).run(5, 100_000);
    double load = result.loads().getAverage();
    // snippet-end: use
    BucketCuckooFilter byHand = builder.seed(1).build();
    while (byHand.tryAdd(byHand.size())) {}
    assertThat(result.fills().get(0).keys()).isEqualTo(byHand.size());
    assertThat(load).isCloseTo(result.meanKeys() / 16384, within(1e-9));
    Rates.assertNear(Math.round(result.measuredRate() * 500_000), 500_000, result.predictedRate());
    List<KickChain> chains = result.kickChains();
    assertThat(chains.get(0).meanKicks()).isZero();
    assertThat(chains.get(94).load()).isCloseTo(0.945, within(0.001));
    assertThat(chains.get(94).meanKicks()).isBetween(10.0, 40.0);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 1000})
  void progressAddsUpForAnySize(int buckets) {
    LongAdder steps = new LongAdder();
    Simulation result = Simulator.ofBaseline(buckets, 4, 500).run(7, 3, 0, steps::add);
    assertThat(steps.sum()).isEqualTo(3 * Simulator.STEPS);
    assertThat(result.slots()).isEqualTo(4L * buckets);
    assertThat(result.measuredRate()).isZero();
  }

  @Test
  void theBaselineShowsWhatShortFingerprintsCost() {
    BucketCuckooFilter.Builder builder =
        BucketCuckooFilter.builder().buckets(4096).fingerprintBits(2);
    Simulation partial = Simulator.ofFilters(seed -> builder.seed(seed).build()).run(5, 0);
    assertThat(partial.loads().getMax()).isLessThan(0.8);
    assertThat(Simulator.ofBaseline(4096, 4, 500).run(5, 0).loads().getMin()).isGreaterThan(0.95);
  }

  @Test
  void fillsTheDefaultLayoutAndTheExactSet() {
    CuckooFilter.Builder windows = CuckooFilter.builder().expectedKeys(50_000).fixedSize();
    assertThat(Simulator.ofFilters(seed -> windows.seed(seed).build()).run(2, 0).meanKeys())
        .isBetween(50_000.0, 50_200.0);
    ExactSet.Builder sets = ExactSet.builder().choices(3).bucketSize(1).fixedSlots(20_000);
    Simulation exact = Simulator.ofExactSets(seed -> sets.seed(seed).build()).run(3, 1000);
    assertThat(exact.loads().getAverage()).isBetween(0.88, 0.92);
    assertThat(exact.measuredRate()).isZero();
    assertThat(exact.kickChains().get(0).meanKicks()).isZero();
    assertThat(exact.kickChains().get(79).meanKicks()).isBetween(0.5, 10.0);
  }

  @Test
  void theErrorOfARateIsThatOfAllProbesTogether() {
    Simulation.Fill fill = new Simulation.Fill(1, 10, 0.5, 200, 40, 0.2);

    assertThat(new Simulation(20, 20, List.of(fill, fill), List.of()).rateError())
        .isCloseTo(0.02, within(1e-12));
  }

  @Test
  void refusesTablesThatWouldNeverFill() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Simulator.ofFilters(seed -> CuckooFilter.create(10, 0.01)).run(1, 0));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Simulator.ofExactSets(seed -> ExactSet.create()).run(1, 0));
  }
}
