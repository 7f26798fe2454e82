package dev.brood.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.testing.Threads;
import org.junit.jupiter.api.Test;

class ByteBudgetTest {
  @Test
  void aRequestThatFailsMakesNoOtherFail() {
    ByteBudget budget =
        new ByteBudget() {
          @Override
          public long maximumBytes() {
            return 100;
          }
        };

    Threads.run(
        1,
        thread -> {
          for (int i = 0; i < 500_000; i++) {
            assertThat(budget.tryTake(100)).isTrue();
            budget.adjust(-100);
          }
        },
        () -> assertThat(budget.tryTake(101)).isFalse());

    assertThat(budget.usedBytes()).isZero();
  }
}
