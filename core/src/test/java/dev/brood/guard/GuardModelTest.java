package dev.brood.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.FilterStats;
import dev.brood.KeyEncoder;
import dev.brood.guard.Store.Settlement;
import dev.brood.internal.tier.Soundness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Random histories against an exact model of a store with snapshots, savepoints, cascades and
 * faults. Other callers' steps run inside the store's calls, which interleaves them as threads
 * would, but repeatably. The rate is so low that any removal without a copy shows.
 */
class GuardModelTest {
  private static final int KEYS = 12;
  private static final int SETTLE = 40;

  private static final class InjectedFault extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** What the store tells the guard of its writes. */
  enum Reports {
    NOTHING,
    OUTCOMES,
    /** Every write commits at once, but may say what was so a moment earlier. */
    AUTO_COMMIT
  }

  @ParameterizedTest
  @EnumSource
  void noLookupMissesACommittedKey(Reports reports) {
    long skipped = 0;
    long removed = 0;
    for (int seed = 0; seed < 200; seed++) {
      History history = new History(seed, reports);
      for (int step = 0; step < 600; step++) {
        history.step();
      }
      skipped += history.guard.stats().skippedLookups();
      removed += history.removals;
      history.assertEndsClean();
    }
    assertThat(skipped).as("the filter was in use").isGreaterThan(1_000);
    assertThat(removed).as("entries were removed").isGreaterThan(100);
  }

  @Test
  void aKeyObjectThatIsReusedRemovesNoOtherEntry() {
    long[] now = {0};
    Store<byte[], String, RuntimeException> rollsBack =
        new Store<>() {
          @Override
          public Optional<String> lookup(byte[] key) {
            return Optional.of("stored").filter(value -> key[0] == 1);
          }

          @Override
          public boolean insert(byte[] key, String value) {
            throw new InjectedFault();
          }

          @Override
          public boolean delete(byte[] key) {
            return true;
          }

          @Override
          public void scan(Consumer<? super byte[]> action) {
            action.accept(new byte[] {1});
          }
        };
    var guard = new Guard<>(rollsBack, key -> key, 1e-9, Duration.ofNanos(SETTLE), () -> now[0]);
    guard.rebuild();
    byte[] buffer = {1};

    guard.delete(buffer);
    buffer[0] = 2;
    now[0] += SETTLE;
    guard.cleanUp();

    assertThat(guard.get(new byte[] {1})).isPresent();
  }

  private static final class ModelTransaction {
    final Map<Long, Boolean> writes = new HashMap<>();
    final List<Consumer<Settlement>> listeners = new ArrayList<>();
    final long start;
    final Set<Long> snapshot;
    boolean busy;

    ModelTransaction(long start, Set<Long> committed) {
      this.start = start;
      snapshot = Set.copyOf(committed);
    }
  }

  private static final class History implements Store<Long, Long, InjectedFault> {
    final Guard<Long, Long, InjectedFault> guard;
    private final int seed;
    private final SplittableRandom random;
    private final Reports reports;
    private final Set<Long> committed = new HashSet<>();
    private final List<ModelTransaction> open = new ArrayList<>();
    private ModelTransaction current;
    private long now;
    private long removals;
    private int depth;
    private boolean rebuilding;
    private boolean calm;

    History(int seed, Reports reports) {
      this.seed = seed;
      this.reports = reports;
      random = new SplittableRandom(seed);
      guard = new Guard<>(this, KeyEncoder.longs(), 1e-9, Duration.ofNanos(SETTLE), () -> now);
      guard.setCheckedShare(0.1);
    }

    void step() {
      ModelTransaction outer = current;
      long copies = copies();
      long rebuilds = guard.stats().rebuilds();
      depth++;
      try {
        act();
      } catch (InjectedFault expected) {
        assertThat(calm).isFalse();
      } finally {
        depth--;
        current = outer;
      }
      removals += copies() < copies && guard.stats().rebuilds() == rebuilds ? 1 : 0;
      assertNothingIsMissed();
    }

    private void act() {
      long key = random.nextLong(KEYS);
      int choice = random.nextInt(100);
      List<ModelTransaction> idle = open.stream().filter(it -> !it.busy).toList();
      current = idle.isEmpty() || choice % 4 == 0 ? null : idle.get(random.nextInt(idle.size()));
      if (choice < 45) {
        inCurrent(choice < 20 ? () -> guard.put(key, key) : () -> guard.delete(key));
      } else if (choice < 55 && reports != Reports.AUTO_COMMIT && open.size() < 3) {
        open.add(new ModelTransaction(now, committed));
      } else if (choice < 60 && current != null) {
        end(current);
      } else if (choice < 80) {
        passTime(random.nextInt(SETTLE / 2));
      } else if (choice < 83 && !rebuilding) {
        current = null;
        rebuilding = true;
        try {
          guard.rebuild();
        } finally {
          rebuilding = false;
        }
      } else if (choice < 86) {
        inCurrent(
            () -> {
              guard.insertedElsewhere(key);
              apply(key, true);
            });
      } else if (choice < 88) {
        // As a cascade does, around the guard.
        inCurrent(() -> change(key, false));
      } else {
        current = null;
        guard.cleanUp();
      }
    }

    private void inCurrent(Runnable call) {
      ModelTransaction transaction = current;
      if (transaction == null) {
        call.run();
        return;
      }
      transaction.busy = true;
      try {
        call.run();
      } finally {
        transaction.busy = false;
      }
    }

    /** Ends the transactions that would outlast the settle time. */
    private void passTime(int time) {
      List<ModelTransaction> due =
          open.stream().filter(it -> now + time >= it.start + SETTLE).toList();
      if (due.stream().noneMatch(it -> it.busy)) {
        due.forEach(this::end);
        now += time;
      }
    }

    private void end(ModelTransaction transaction) {
      open.remove(transaction);
      boolean commits = random.nextBoolean();
      if (commits) {
        transaction.writes.forEach(this::commit);
      }
      transaction.listeners.forEach(
          listener -> tell(listener, commits ? Settlement.COMMITTED : Settlement.ROLLED_BACK));
    }

    private void commit(long key, boolean stored) {
      if (stored) {
        committed.add(key);
      } else {
        committed.remove(key);
      }
    }

    private void interleave() {
      while (!calm && depth < 3 && random.nextInt(5) == 0) {
        step();
      }
      if (!calm && random.nextInt(400) == 0) {
        throw new InjectedFault();
      }
    }

    private boolean sees(long key, Set<Long> base) {
      return current == null
          ? committed.contains(key)
          : current.writes.getOrDefault(key, base.contains(key));
    }

    /** Returns whether the key was there. */
    private boolean change(long key, boolean stored) {
      interleave();
      boolean was = sees(key, committed);
      if (reports == Reports.AUTO_COMMIT && (was || stored)) {
        // Like a store that first asks and then writes blindly.
        interleave();
      }
      if (was || stored) {
        apply(key, stored);
      }
      interleave();
      return was;
    }

    private void apply(long key, boolean stored) {
      boolean locks = reports == Reports.OUTCOMES;
      if (locks && open.stream().anyMatch(it -> it != current && it.writes.containsKey(key))) {
        throw new InjectedFault();
      } else if (current == null) {
        commit(key, stored);
      } else if (locks || random.nextInt(8) != 0) {
        // Or else it is rolled back to a savepoint.
        current.writes.put(key, stored);
      }
    }

    @Override
    public void whenSettled(Long key, boolean deleted, Consumer<Settlement> listener) {
      if (reports == Reports.NOTHING) {
        listener.accept(Settlement.UNKNOWN);
      } else if (current == null) {
        tell(listener, Settlement.COMMITTED);
      } else {
        current.listeners.add(listener);
      }
    }

    private void tell(Consumer<Settlement> listener, Settlement outcome) {
      listener.accept(
          reports == Reports.OUTCOMES && random.nextInt(8) == 0 ? Settlement.UNKNOWN : outcome);
    }

    private long copies() {
      return guard.stats().filter().map(FilterStats::keys).orElse(0L);
    }

    @Override
    public Optional<Long> lookup(Long key) {
      interleave();
      boolean found = sees(key, current == null ? committed : current.snapshot);
      interleave();
      return Optional.of(key).filter(it -> found);
    }

    @Override
    public boolean insert(Long key, Long value) {
      return !change(key, true);
    }

    @Override
    public boolean delete(Long key) {
      return change(key, false);
    }

    @Override
    public void scan(Consumer<? super Long> action) {
      for (long key = 0; key < KEYS; key++) {
        boolean found = sees(key, committed);
        interleave();
        if (found) {
          action.accept(key);
        }
      }
    }

    @Override
    public long count() {
      return committed.size();
    }

    @Override
    public boolean commitsBeforeReturning() {
      return reports == Reports.AUTO_COMMIT;
    }

    private void assertNothingIsMissed() {
      ModelTransaction outer = current;
      boolean wasCalm = calm;
      current = null;
      calm = true;
      for (long key = 0; key < KEYS; key++) {
        if (guard.get(key).isPresent() != committed.contains(key)) {
          throw new AssertionError("key " + key + " is missed, with seed " + seed);
        }
      }
      GuardStats stats = guard.stats();
      assertThat(stats.bypassedKeys()).as("seed %d", seed).isZero();
      stats.filter().ifPresent(it -> assertThat(it.missedRemoves()).as("seed %d", seed).isZero());
      calm = wasCalm;
      current = outer;
    }

    void assertEndsClean() {
      calm = true;
      passTime(SETTLE);
      assertFiltersSound();
      guard.rebuild();
      assertFiltersSound();
      assertThat(guard.stats().filter().orElseThrow().keys()).isEqualTo(committed.size());
    }

    private void assertFiltersSound() {
      Coverage<?> coverage = Soundness.field(guard, "coverage");
      Generation serving = coverage.serving;
      if (serving != null) {
        serving.filters.forEach(Soundness::assertSound);
      }
    }
  }
}
