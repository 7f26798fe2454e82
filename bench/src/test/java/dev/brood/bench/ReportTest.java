package dev.brood.bench;

import static dev.brood.bench.contender.Entrant.BROOD;
import static dev.brood.bench.contender.Entrant.FLOOR;
import static dev.brood.bench.contender.Entrant.GUAVA;
import static dev.brood.bench.measure.Operation.BATCH_HALF;
import static dev.brood.bench.measure.Operation.LOOKUP_ABSENT;
import static dev.brood.bench.measure.Operation.LOOKUP_HALF;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.brood.bench.contender.Entrant;
import dev.brood.bench.measure.Case;
import dev.brood.bench.measure.Figures;
import dev.brood.bench.measure.Operation;
import dev.brood.bench.report.Page;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReportTest {
  private static final int LARGE = 50_000_000;
  private final Figures figures = new Figures();

  private void took(Entrant entrant, Operation operation, int threads, double... samples) {
    for (double nanos : samples) {
      figures.addNanos(new Case(entrant, LARGE, operation, threads), nanos);
    }
  }

  private String targets() {
    Page page = new Page("Test", "test");
    new LibraryTargets(figures, 1_000_000, LARGE).appendTo(page);
    return page.toString();
  }

  private static Run run(boolean quick, String... names) {
    return new Run(Path.of("root"), quick, Stream.of(names).map(Pattern::compile).toList());
  }

  @Test
  void aTargetIsJudgedByMediansAndMustHoldForEveryMix() {
    took(BROOD, LOOKUP_ABSENT, 1, 10, 900, 9);
    took(GUAVA, LOOKUP_ABSENT, 1, 50);
    assertThat(targets()).contains("Guava's | 5.00 / - / - | met |").doesNotContain("Cuckoo16");
    took(BROOD, LOOKUP_HALF, 1, 20);
    took(GUAVA, LOOKUP_HALF, 1, 60);
    assertThat(targets()).contains("Guava's | 5.00 / 3.00 / - | **missed** in 1 of 2 |");
  }

  @Test
  void scalingIsJudgedOnlyWhereTheFloorScales() {
    took(BROOD, LOOKUP_HALF, 1, 30);
    took(BROOD, LOOKUP_HALF, 2, 20);
    took(FLOOR, BATCH_HALF, 2, 10);
    took(FLOOR, BATCH_HALF, 1, 15);
    assertThat(targets()).contains("| 1.50 | not judged: random reads gain 1.50 |");
    took(FLOOR, BATCH_HALF, 1, 20, 20);
    assertThat(targets()).contains("| 1.50 | **missed** |");
  }

  @Test
  void onlyAWholeRunWritesToTheManual() {
    assertThat(run(false).output().folder()).isEqualTo(Path.of("root/docs"));
    assertThat(List.of(run(true), run(false, "brood")))
        .allMatch(run -> run.output().folder().equals(Path.of("root/bench/target")));
  }

  @Test
  void namesSelectBenchmarks() {
    assertThat(new LibrarySuite(run(false, "^guava/50M/add", "floor/1M/.*2t")).cases())
        .map(Case::name)
        .containsExactly("floor/1M/batch-half/2t", "guava/50M/add/1t", "guava/50M/add/2t");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new LibrarySuite(run(false, "nothing")).cases())
        .withMessageContaining("bench/run list");
  }
}
