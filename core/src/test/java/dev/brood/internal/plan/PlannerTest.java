package dev.brood.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.internal.file.Fields;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class PlannerTest {
  /** Most of these filters are too large to build, and a save that cannot be loaded loses all. */
  @Test
  void everyPlanHoldsItsRateAndIsOneThatAReaderAccepts() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 20_000; i++) {
      double rate = Math.pow(10, -random.nextDouble(0.001, 15));
      long most = Planner.mostKeys(rate);
      long keys =
          switch (i % 3) {
            case 0 -> 0;
            case 1 -> (long) Math.pow((double) most, random.nextDouble());
            default -> random.nextLong(most / 4, most + 1);
          };
      Plan plan = Planner.plan(keys, rate, keys > 0 && random.nextBoolean(), Long.MAX_VALUE);
      ByteBuffer bytes = Fields.allocate(PlanCodec.MAX_BYTES);
      PlanCodec.write(bytes, plan);

      assertThat(PlanCodec.read(new Fields(bytes.flip()))).isEqualTo(plan);
      assertThat(plan.rateAt(plan.steps().stream().mapToLong(Plan.Step::capacity).toArray()))
          .isLessThanOrEqualTo(rate);
    }
  }
}
