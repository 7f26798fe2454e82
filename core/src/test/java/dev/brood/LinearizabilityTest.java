package dev.brood;

import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuarantee;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Lincheck tries the interleavings of two threads' calls, switching between them at memory
 * accesses, and checks that some order of whole calls explains every result. {@code
 * -Dbrood.interleavings=N} tries more.
 */
class LinearizabilityTest {
  /** Lincheck cannot follow a VarHandle over bytes; it switches threads around these instead. */
  private static final ManagedStrategyGuarantee WORD_ACCESS =
      ManagedStrategyGuaranteeKt.forClasses("dev.brood.internal.table.Table")
          .methods("word", "put", "setBits")
          .treatAsAtomic();

  /** Leaves far fewer interleavings, for scenarios that are about tiers and locks. */
  private static final ManagedStrategyGuarantee TABLE_CALLS =
      ManagedStrategyGuaranteeKt.forClasses(
              "dev.brood.internal.table.Table",
              "dev.brood.internal.table.Resizer",
              "dev.brood.internal.table.Universe",
              "dev.brood.KeyHasher")
          .allMethods()
          .treatAsAtomic();

  @ParameterizedTest
  @ValueSource(strings = {"contains 0", "containsInBatch 0"})
  void aLookupFindsAKeyThatIsBeingMoved(String lookup) {
    check(NearlyFull.class, "count 0", lookup, "add 1");
  }

  @Test
  void aLookupFindsAKeyWhoseOnlyCopyMovesToAnOlderTier() {
    check(AboutToGrow.class, "add 1; remove 0", "contains 1", "add 1; remove 1");
  }

  @Test
  @Tag("large")
  void addIfAbsentIsAtomicWhileATierOpensAndTheOlderGetsRoom() {
    check(AboutToGrow.class, "count 0", "addIfAbsent 1", "remove 0; addIfAbsent 1");
  }

  @Test
  void anAddIsNotLostWithATierThatIsTrimmedAway() {
    check(AboutToGrow.class, "add 1; remove 1", "add 1", "trim 0");
  }

  /** Each text lists calls: those made beforehand, and those of each thread. */
  private static void check(
      Class<? extends Calls> calls, String before, String first, String second) {
    ExecutionScenario scenario =
        new ExecutionScenario(
            actors(before),
            List.of(actors(first), actors(second)),
            actors("count 0; count 1"),
            null);
    ModelCheckingOptions options =
        new ModelCheckingOptions()
            .iterations(0)
            .addCustomScenario(scenario)
            .invocationsPerIteration(Integer.getInteger("brood.interleavings", 150))
            .addGuarantee(calls == NearlyFull.class ? WORD_ACCESS : TABLE_CALLS)
            .loopBound(10_000)
            .minimizeFailedScenario(false);

    assertThatCode(() -> options.check(calls)).doesNotThrowAnyException();
  }

  private static List<Actor> actors(String calls) {
    return Stream.of(calls.split("; ")).map(call -> actor(call.split(" ", 2))).toList();
  }

  private static Actor actor(String[] call) {
    try {
      return new Actor(
          Calls.class.getMethod(call[0], int.class), List.of(Integer.valueOf(call[1])));
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** Calls on a copy of a filter, with keys given by their place in a list. */
  public abstract static class Calls {
    private final CuckooFilter filter;
    private final long[] keys;

    Calls(CuckooFilter start, long... keys) {
      filter = start.copy();
      this.keys = keys;
    }

    public void add(int key) {
      filter.add(keys[key]);
    }

    public boolean addIfAbsent(int key) {
      return filter.addIfAbsent(keys[key]);
    }

    public boolean remove(int key) {
      return filter.remove(keys[key]);
    }

    public boolean contains(int key) {
      return filter.mightContain(keys[key]);
    }

    public int containsInBatch(int key) {
      return filter.mightContainEach(new long[] {keys[key]}, new boolean[1]);
    }

    public long count(int key) {
      return filter.count(keys[key]);
    }

    public void trim(int unused) {
      filter.trimToSize();
    }
  }

  /** Adding key 1 moves key 0 from its second window to its first, against a reader's direction. */
  public static class NearlyFull extends Calls {
    private static final int STORED = 60;
    private static final CuckooFilter START =
        fill(seeded(1e-6).expectedKeys(STORED + 1).build(), 0, STORED);
    private static final long[] KEYS = findMove();

    public NearlyFull() {
      super(START, KEYS);
    }

    private static long[] findMove() {
      SpecReader before = layoutOf(START);
      for (long added = STORED; added < 10_000; added++) {
        SpecReader after = layoutOf(fill(START.copy(), added, added + 1));
        for (long key = 0; key < STORED; key++) {
          if (before.isInSecondWindow(key) && !after.isInSecondWindow(key)) {
            return new long[] {key, added};
          }
        }
      }
      throw new AssertionError("no add moves a key; fill the table further");
    }

    private static SpecReader layoutOf(CuckooFilter filter) {
      try {
        return new SpecReader(bytesOf(filter));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Key 0 fills the first tier. */
  public static class AboutToGrow extends Calls {
    private static final CuckooFilter START = fill(seeded(1e-6).expectedKeys(1).build(), 0, 1);

    public AboutToGrow() {
      super(START, 0, 1);
    }
  }
}
