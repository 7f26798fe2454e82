package dev.brood.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.KeyEncoder;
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
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random histories against an exact model of a store with snapshots, savepoints and faults. Other
 * callers' steps run inside the store's calls, which interleaves them as threads would, but
 * repeatably. The rate is so low that any removal without a copy shows.
 */
class GuardModelTest {
  private static final int KEYS = 12;
  private static final int SETTLE = 40;

  private static final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  @ParameterizedTest
  @CsvSource({"false, 100000", "false, 1000", "false, 0", "true, 100000", "true, 0"})
  void noLookupMissesACommittedKey(boolean autoCommit, int recentBytes) {
    long skipped = 0;
    for (int seed = 0; seed < 60; seed++) {
      History history = new History(seed, autoCommit, recentBytes);
      for (int step = 0; step < 600; step++) {
        history.step();
      }
      skipped += history.guard.stats().skippedLookups();
      history.assertEndsClean();
    }
    assertThat(skipped).as("the filter was in use").isGreaterThan(1_000);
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
            throw new Fault();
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
    Limits limits = new Limits(() -> now[0], 1_000, 100_000, 0);
    var guard = new Guard<>(rollsBack, key -> key, 1e-9, Duration.ofNanos(SETTLE), limits);
    guard.rebuild();
    byte[] buffer = {1};

    guard.delete(buffer);
    buffer[0] = 2;
    now[0] += SETTLE;
    guard.cleanUp();

    assertThat(guard.get(new byte[] {1})).isPresent();
  }

  private static final class Transaction {
    final Map<Long, Boolean> writes = new HashMap<>();
    final long start;
    final Set<Long> snapshot;
    boolean busy;

    Transaction(long start, Set<Long> committed) {
      this.start = start;
      snapshot = Set.copyOf(committed);
    }
  }

  private static final class History implements Store<Long, Long, Fault> {
    final Guard<Long, Long, Fault> guard;
    private final int seed;
    private final SplittableRandom random;
    private final boolean autoCommit;
    private final Set<Long> committed = new HashSet<>();
    private final List<Transaction> open = new ArrayList<>();
    private final Set<Long> beingWritten = new HashSet<>();
    private Transaction current;
    private long now;
    private int depth;
    private boolean rebuilding;
    private boolean calm;

    History(int seed, boolean autoCommit, int recentBytes) {
      this.seed = seed;
      this.autoCommit = autoCommit;
      random = new SplittableRandom(seed);
      Limits limits = new Limits(() -> now, recentBytes, 100_000, 0);
      guard = new Guard<>(this, KeyEncoder.longs(), 1e-9, Duration.ofNanos(SETTLE), limits);
      // A check takes the key's lock, which an interrupted step of this one thread may hold.
      guard.setCheckedShare(0);
    }

    void step() {
      Transaction outer = current;
      depth++;
      try {
        act();
      } catch (Fault expected) {
        assertThat(calm).isFalse();
      } finally {
        depth--;
        current = outer;
      }
      assertNothingIsMissed();
    }

    private void act() {
      long key = random.nextLong(KEYS);
      int choice = random.nextInt(100);
      List<Transaction> idle = open.stream().filter(it -> !it.busy).toList();
      current = idle.isEmpty() || choice % 4 == 0 ? null : idle.get(random.nextInt(idle.size()));
      if (choice < 45) {
        write(key, choice < 20);
      } else if (choice < 55 && !autoCommit && open.size() < 3) {
        open.add(new Transaction(now, committed));
      } else if (choice < 60 && current != null) {
        end(current);
      } else if (choice < 80) {
        passTime(random.nextInt(SETTLE / 2));
      } else if (choice < 83 && !rebuilding) {
        rebuilding = true;
        try {
          inCurrent(guard::rebuild);
        } finally {
          rebuilding = false;
        }
      } else if (choice < 86 && !beingWritten.contains(key) && committed.add(key)) {
        guard.insertedElsewhere(key);
      } else {
        inCurrent(guard::cleanUp);
      }
    }

    private void write(long key, boolean put) {
      // Writers of one key overlap only where transactions may make them.
      boolean first = beingWritten.add(key);
      if (first || !autoCommit) {
        try {
          inCurrent(put ? () -> guard.put(key, key) : () -> guard.delete(key));
        } finally {
          if (first) {
            beingWritten.remove(key);
          }
        }
      }
    }

    private void inCurrent(Runnable call) {
      Transaction transaction = current;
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
      List<Transaction> due = open.stream().filter(it -> now + time >= it.start + SETTLE).toList();
      if (due.stream().noneMatch(it -> it.busy)) {
        due.forEach(this::end);
        now += time;
      }
    }

    private void end(Transaction transaction) {
      open.remove(transaction);
      if (random.nextBoolean()) {
        transaction.writes.forEach(this::commit);
      }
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
        throw new Fault();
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
      if (current == null) {
        commit(key, stored);
      } else if ((was || stored) && random.nextInt(8) != 0) {
        // Or else it deleted nothing, or is rolled back to a savepoint.
        current.writes.put(key, stored);
      }
      interleave();
      return was;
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
      return autoCommit;
    }

    private void assertNothingIsMissed() {
      Transaction outer = current;
      boolean wasCalm = calm;
      current = null;
      calm = true;
      // Only now and then, as these lookups also check the deletes that are due.
      for (long key = random.nextInt(4) == 0 ? 0 : KEYS; key < KEYS; key++) {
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
      guard.rebuild();
      assertThat(guard.stats().filter().orElseThrow().keys()).isEqualTo(committed.size());
    }
  }
}
