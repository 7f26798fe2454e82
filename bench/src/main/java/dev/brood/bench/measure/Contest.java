package dev.brood.bench.measure;

import static dev.brood.bench.contender.Entrant.FLOOR;
import static dev.brood.bench.measure.Operation.ADD;
import static dev.brood.bench.measure.Operation.ADD_ALL;
import static dev.brood.bench.measure.Task.CHUNK;

import com.sun.management.ThreadMXBean;
import dev.brood.CuckooFilter;
import dev.brood.bench.contender.Contender;
import dev.brood.bench.contender.Entrant;
import dev.brood.bench.contender.Floor;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Measures benchmarks of one size. Contenders take short turns throughout, so a machine whose speed
 * drifts changes their times and not their ratios.
 */
public final class Contest {
  private static final int ALLOCATION_CHUNKS = 20;
  private static final int CHECKED_CHUNKS = 40;

  private final List<Case> cases;
  private final int keys;
  private final Effort effort;
  private final Figures figures;
  private final Map<Entrant, Subject> filled = new EnumMap<>(Entrant.class);

  private Contest(List<Case> cases, int keys, Effort effort, Figures figures) {
    this.cases = cases.stream().filter(c -> c.keys() == keys).toList();
    this.keys = keys;
    this.effort = effort;
    this.figures = figures;
  }

  /** Measures the cases, a size at a time, and adds to the figures. */
  public static void run(List<Case> cases, Effort effort, Figures figures) {
    for (int keys : cases.stream().mapToInt(Case::keys).distinct().toArray()) {
      new Contest(cases, keys, effort, figures).run();
    }
  }

  private void run() {
    int fills = Math.max(1, effort.fillKeys() / keys);
    announce("filling");
    for (int fill = 0; fill < fills; fill++) {
      fillAll();
    }
    filled.forEach(this::measureSpace);
    announce("looking up");
    takeTurns(select(c -> !c.operation().fills() && !c.operation().changesAFullFilter()));
    announce("removing");
    takeTurns(select(c -> c.operation().changesAFullFilter()));
  }

  private void fillAll() {
    List<Fill> fills = new ArrayList<>();
    filled.clear();
    for (Case each : select(c -> c.entrant() != FLOOR && c.operation() != ADD_ALL)) {
      if (each.operation() == ADD && each.threads() > 1) {
        fills.add(new Fill(each.entrant(), keys, each.threads()));
      } else if (!filled.containsKey(each.entrant())) {
        Fill fill = new Fill(each.entrant(), keys, 1);
        fills.add(fill);
        filled.put(each.entrant(), fill.subject);
      }
    }
    for (int slice = 0; slice < Fill.SLICES; slice++) {
      fills.forEach(Fill::addSlice);
      if (slice % 4 == 1) {
        select(c -> c.operation() == ADD_ALL).forEach(this::timeAddAll);
      }
    }
    fills.forEach(fill -> fill.record(figures));
  }

  private void timeAddAll(Case addAll) {
    CuckooFilter filter = CuckooFilter.create(keys, Contender.RATE);
    long[] all = Keys.consecutive(new long[keys], 0);
    // One caller; its second thread comes from the common pool.
    double nanos = Jmh.repeat(1, 1, () -> Task.writing(() -> {}, () -> filter.addAll(all)));
    figures.addNanos(addAll, nanos / keys);
  }

  /** Also refuses to time a filter that does not hold what it was given. */
  private void measureSpace(Entrant entrant, Subject subject) {
    for (Operation stored : List.of(Operation.LOOKUP_STORED, Operation.TEXT_STORED)) {
      // A window stores no key that it mistakes for an older one, and may then forget that one.
      double least = entrant == Entrant.WINDOW ? 1 - 2 * Contender.RATE : 1;
      if (shareOfYes(Tasks.of(stored, subject), CHECKED_CHUNKS) < least) {
        throw new IllegalStateException(entrant.title() + " has lost keys");
      }
    }
    double rate = shareOfYes(Tasks.of(Operation.LOOKUP_ABSENT, subject), effort.probes() / CHUNK);
    figures.addSpace(entrant, keys, 8.0 * subject.contender.sizeInBytes() / keys, rate);
  }

  private static double shareOfYes(Task lookups, int chunks) {
    long yes = 0;
    for (int chunk = 0; chunk < chunks; chunk++) {
      yes += lookups.runOnce();
    }
    return (double) yes / chunks / CHUNK;
  }

  private void takeTurns(List<Case> turns) {
    Map<Case, Supplier<Task>> tasks = new LinkedHashMap<>();
    turns.forEach(turn -> tasks.put(turn, tasksOf(turn)));
    for (int round = -1; round < effort.rounds(); round++) {
      for (Map.Entry<Case, Supplier<Task>> turn : tasks.entrySet()) {
        int threads = turn.getKey().threads();
        double nanos = Jmh.repeatFor(effort.roundMillis(), threads, turn.getValue());
        if (round >= 0) {
          figures.addNanos(turn.getKey(), nanos / CHUNK / threads);
        }
      }
    }
    tasks.forEach((turn, task) -> measureAllocation(turn, task.get()));
  }

  private Supplier<Task> tasksOf(Case turn) {
    if (turn.entrant() == FLOOR) {
      Floor floor = new Floor(keys);
      return () -> Tasks.of(floor);
    }
    Subject subject = Objects.requireNonNull(filled.get(turn.entrant()));
    return () -> Tasks.of(turn.operation(), subject);
  }

  /** JMH's own profiler would also count the making of keys. */
  private void measureAllocation(Case turn, Task task) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    task.runOnce(); // A thread's first call makes its scratch arrays.
    long bytes = 0;
    for (int chunk = 0; chunk < ALLOCATION_CHUNKS; chunk++) {
      task.before().run();
      long start = threads.getCurrentThreadAllocatedBytes();
      long unused = task.timed().getAsLong();
      bytes += threads.getCurrentThreadAllocatedBytes() - start;
      task.after().run();
    }
    figures.addAllocation(turn, (double) bytes / ALLOCATION_CHUNKS / CHUNK);
  }

  private List<Case> select(Predicate<Case> wanted) {
    return cases.stream().filter(wanted).toList();
  }

  private void announce(String step) {
    System.err.println(keys / 1_000_000 + "M keys: " + step);
  }
}
