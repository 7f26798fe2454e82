package dev.brood;

import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.seeded;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.brood.internal.tier.ReadableTier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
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
@Tag("slow")
class LinearizabilityTest {
  private static final String TABLE = "dev.brood.internal.table.";

  /** Arithmetic and scratch space, in which a switch of threads could change nothing. */
  private static final ManagedStrategyGuarantee UNSHARED =
      ManagedStrategyGuaranteeKt.forClasses(
              TABLE + "BlockMath",
              TABLE + "Filler",
              TABLE + "Universe",
              "dev.brood.internal.memory.ScratchPool",
              "dev.brood.KeyHasher")
          .allMethods()
          .ignore();

  /** The steps of a batch that only fill or read its own arrays. */
  private static final ManagedStrategyGuarantee BATCH_SCRATCH =
      ManagedStrategyGuaranteeKt.forClasses(TABLE + "BlockLookup", "dev.brood.Batches")
          .methods("start", "finish", "hash")
          .ignore();

  /** Lincheck cannot follow a VarHandle over bytes; it switches threads around these instead. */
  private static final ManagedStrategyGuarantee WORD_ACCESS =
      ManagedStrategyGuaranteeKt.forClasses(TABLE + "Table")
          .methods("word", "put", "flip")
          .treatAsAtomic();

  /** Leaves far fewer interleavings, for scenarios that are about tiers and locks. */
  private static final ManagedStrategyGuarantee TABLE_CALLS =
      ManagedStrategyGuaranteeKt.forClasses(TABLE + "Table", "dev.brood.internal.tier.Resizer")
          .allMethods()
          .treatAsAtomic();

  /** Lets a sweep and an add fall whole between any two steps of a lookup. */
  private static final ManagedStrategyGuarantee REFILL =
      ManagedStrategyGuaranteeKt.forClasses("dev.brood.SlidingWindowFilter")
          .methods("addHash")
          .treatAsAtomic();

  /** The shortest batch that takes the block lookup. */
  private static final int BATCH = constant(ReadableTier.class, "MIN_BLOCK");

  @ParameterizedTest
  @ValueSource(strings = {"contains 0", "containsInBatch 0"})
  void aLookupFindsAKeyThatIsBeingMoved(String lookup) {
    check(NearlyFull.class, WORD_ACCESS, "count 0", lookup, "add 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"contains 1", "containsInBatch 1"})
  void aLookupFindsAKeyWhoseOnlyCopyMovesToAnOlderTier(String lookup) {
    check(AboutToGrow.class, TABLE_CALLS, "add 1; remove 0", lookup, "trim 0");
  }

  @Test
  @Tag("large")
  void addIfAbsentIsAtomicWhileATierOpensAndTheOlderGetsRoom() {
    check(AboutToGrow.class, TABLE_CALLS, "count 0", "addIfAbsent 1", "remove 0; addIfAbsent 1");
  }

  @Test
  void anAddIsNotLostWithATierThatIsTrimmedAway() {
    check(AboutToGrow.class, TABLE_CALLS, "add 1; remove 1", "add 1", "trim 0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"contains 0", "contains 1", "containsInBatch 1"})
  void aWindowKeepsLiveKeysAndRevivesNoneWhileItIsSweptAndRefilled(String lookup) {
    check(Window.class, WORD_ACCESS, "advance 0", lookup, "refill 0");
  }

  @Test
  void oneOfTwoThreadsIsToldThatAnExpiredKeyIsNew() {
    check(Window.class, TABLE_CALLS, "advance 0", "addIfAbsent 1", "addIfAbsent 1");
  }

  @Test
  void aKeyExpiresAtOneMomentForAllThreads() {
    check(
        Window.class,
        TABLE_CALLS,
        "contains 1",
        "contains 1; contains 1",
        "advance 0; addIfAbsent 1");
  }

  /** Each text lists calls: those made beforehand, and those of each thread. */
  private static void check(
      Class<? extends Calls> calls,
      ManagedStrategyGuarantee atomic,
      String before,
      String first,
      String second) {
    ExecutionScenario scenario =
        new ExecutionScenario(
            actors(calls, before),
            List.of(actors(calls, first), actors(calls, second)),
            actors(calls, "count 0; count 1"),
            null);
    ModelCheckingOptions options =
        new ModelCheckingOptions()
            .iterations(0)
            .addCustomScenario(scenario)
            .invocationsPerIteration(Integer.getInteger("brood.interleavings", 150))
            .addGuarantee(UNSHARED)
            .addGuarantee(BATCH_SCRATCH)
            .addGuarantee(REFILL)
            .addGuarantee(atomic)
            .invocationTimeout$lincheck(120_000) // A busy machine must not look like a hang.
            .loopBound(10_000)
            .minimizeFailedScenario(false);

    assertThatCode(() -> options.check(calls)).doesNotThrowAnyException();
  }

  private static List<Actor> actors(Class<?> owner, String calls) {
    return Stream.of(calls.split("; ")).map(call -> actor(owner, call.split(" ", 2))).toList();
  }

  private static Actor actor(Class<?> owner, String[] call) {
    try {
      return new Actor(owner.getMethod(call[0], int.class), List.of(Integer.valueOf(call[1])));
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private static int constant(Class<?> owner, String name) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field.getInt(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** Lookups in a filter, with keys given by their place in a list. */
  public abstract static class Calls {
    final long[] keys;
    private final ReadableFilter filter;

    Calls(ReadableFilter filter, long... keys) {
      this.filter = filter;
      this.keys = keys;
    }

    public boolean contains(int key) {
      return filter.mightContain(keys[key]);
    }

    /** The batch repeats the key, so that each of its reads can meet the writer. */
    public int containsInBatch(int key) {
      long[] batch = new long[BATCH];
      Arrays.fill(batch, keys[key]);
      return filter.mightContainEach(batch, new boolean[BATCH]);
    }

    /** Checks the final state. */
    public abstract long count(int key);
  }

  /** Calls on a default filter. */
  public abstract static class CuckooCalls extends Calls {
    private final CuckooFilter filter;

    CuckooCalls(CuckooFilter filter, long... keys) {
      super(filter, keys);
      this.filter = filter;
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

    @Override
    public long count(int key) {
      return filter.count(keys[key]);
    }

    public void trim(int unused) {
      filter.trimToSize();
    }
  }

  /** Adding key 1 moves key 0 from its second window to its first, against a reader's direction. */
  public static class NearlyFull extends CuckooCalls {
    private static final int STORED = 60;
    private static final CuckooFilter START =
        fill(seeded(1e-6).expectedKeys(STORED + 1).build(), 0, STORED);
    private static final long[] KEYS = findMove();

    public NearlyFull() {
      super(START.copy(), KEYS);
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
  public static class AboutToGrow extends CuckooCalls {
    private static final CuckooFilter START = fill(seeded(1e-6).expectedKeys(1).build(), 0, 1);

    public AboutToGrow() {
      super(START.copy(), 0, 1);
    }
  }

  /**
   * A window in which key 0 is fresh, and key 1 is one second from expiring. After that second it
   * is still in the table, until the next write sweeps it out.
   */
  public static class Window extends Calls {
    private static final int LAST_SECOND = lastSecondOfOldKeys();

    private final SlidingWindowFilter window;

    public Window() {
      this(at(LAST_SECOND));
    }

    private Window(SlidingWindowFilter window) {
      super(window, 0, 1);
      this.window = window;
    }

    public void advance(int unused) {
      window.advanceTo(Instant.ofEpochSecond(LAST_SECOND + 1));
    }

    public boolean addIfAbsent(int key) {
      return window.addIfAbsent(keys[key]);
    }

    /** A hash with the same top bits as key 1's takes the slot that key 1 is swept out of. */
    public void refill(int unused) {
      window.addHash(window.hasher().hash(keys[1]) ^ (1L << 48));
    }

    @Override
    public long count(int key) {
      return contains(key) ? 1 : 0;
    }

    private static SlidingWindowFilter at(int second) {
      SlidingWindowFilter.Builder builder = SlidingWindowFilter.builder().eventTime().seed(1);
      builder.window(Duration.ofSeconds(100)).expectedKeys(2).falsePositiveRate(1e-6);
      SlidingWindowFilter window = builder.build();
      window.advanceTo(Instant.EPOCH);
      window.add(1);
      window.advanceTo(Instant.ofEpochSecond(second));
      window.add(0);
      return window;
    }

    private static int lastSecondOfOldKeys() {
      int second = 100;
      while (at(second + 1).mightContain(1)) {
        second++;
      }
      return second;
    }
  }
}
