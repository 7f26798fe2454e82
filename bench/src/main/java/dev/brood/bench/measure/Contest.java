package dev.brood.bench.measure;

import static dev.brood.bench.contender.Entrant.FLOOR;
import static dev.brood.bench.measure.Operation.ADD_ALL;
import static dev.brood.bench.measure.Operation.CHURN;
import static dev.brood.bench.measure.Task.CHUNK;
import static java.util.stream.Collectors.groupingBy;

import com.sun.management.ThreadMXBean;
import dev.brood.CuckooFilter;
import dev.brood.bench.contender.Contender;
import dev.brood.bench.contender.Entrant;
import dev.brood.bench.contender.Floor;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Measures benchmarks of one size: fills the filters that they need, and then times them. */
public final class Contest {
  private static final int ALLOCATION_CHUNKS = 50;
  private static final int CHECKED_CHUNKS = 100;
  private static final int LEAST_CHURNED_KEYS = 2_000_000;

  /** One key in so many is removed and put back before removes are timed. */
  private static final int SETTLING_SHARE = 32;

  private final List<Case> cases;
  private final int keys;
  private final Effort effort;
  private final Figures figures;
  private final Map<Entrant, Filling> bulkFills = new EnumMap<>(Entrant.class);
  private final Map<Entrant, Subject> filled = new ConcurrentSkipListMap<>();

  private final Map<Entrant, Subject> removedFrom = new ConcurrentSkipListMap<>();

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
    // Making the empty filters first shows a refused size at once.
    for (List<Case> its : byEntrant(c -> c.entrant() != FLOOR && sharesAFilter(c))) {
      if (its.stream().noneMatch(c -> c.operation().fills())) {
        bulkFills.put(its.get(0).entrant(), new Filling(its, 1));
      }
    }
    announce("timing fills");
    for (int fill = 0; fill < Math.max(1, effort.fillKeys() / keys); fill++) {
      timeFills();
    }
    announce("preparing filters");
    onTwoThreads(byEntrant(c -> c.entrant() != FLOOR && sharesAFilter(c)), this::prepare);
    announce("taking turns");
    List<Case> timed = select(c -> !c.operation().fills());
    Turn.takeAll(
        timed.stream().map(this::turnOf).toList(), effort.rounds(), effort.roundMillis(), figures);
    timed.forEach(this::measureAllocation);
  }

  /** A fill on two threads makes a filter of its own; all else uses the entrant's one filter. */
  private static boolean sharesAFilter(Case benchmark) {
    return benchmark.threads() == 1 || !benchmark.operation().fills();
  }

  private static boolean removes(Case benchmark) {
    return benchmark.operation() == Operation.REMOVE
        || benchmark.operation() == Operation.REMOVE_BATCH;
  }

  private void timeFills() {
    List<Filling> fills = new ArrayList<>();
    for (List<Case> its : byEntrant(Contest::sharesAFilter)) {
      if (its.stream().anyMatch(c -> c.operation().fills())) {
        Filling fill = new Filling(its, 1);
        fills.add(fill);
        filled.put(its.get(0).entrant(), fill.subject);
      }
    }
    for (Case shared : select(c -> !sharesAFilter(c) && c.operation() != ADD_ALL)) {
      fills.add(new Filling(List.of(shared), shared.threads()));
    }
    for (int slice = 0; slice < Filling.SLICES; slice++) {
      fills.forEach(Filling::addSlice);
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
    long nanos = Task.writing(() -> {}, () -> filter.addAll(all)).timeOnce();
    figures.addNanos(addAll.name(), (double) nanos / keys);
  }

  /** Brings one entrant's filter to the state in which these benchmarks time it. */
  private void prepare(List<Case> its) {
    Entrant entrant = its.get(0).entrant();
    Filling bulk = bulkFills.get(entrant);
    if (bulk != null) {
      bulk.addInBulk();
      filled.put(entrant, bulk.subject);
    }
    Subject subject = Objects.requireNonNull(filled.get(entrant));
    subject.contender.finishFill();
    requireKeys(entrant, subject);
    if (entrant == Entrant.CHURNED || its.stream().anyMatch(c -> c.operation() == CHURN)) {
      repeat(Tasks.of(CHURN, subject), Math.max(keys / 2, LEAST_CHURNED_KEYS) / CHUNK);
    }
    if (its.stream().anyMatch(Contest::removes)) {
      removedFrom.put(entrant, subject.forRemoves());
      repeat(Tasks.of(Operation.REMOVE, removedFrom.get(entrant)), keys / SETTLING_SHARE / CHUNK);
    }
    double rate = shareOfYes(Operation.LOOKUP_ABSENT, subject, effort.probes() / CHUNK);
    figures.addSpace(entrant, keys, 8.0 * subject.contender.sizeInBytes() / keys, rate);
  }

  /** Refuses to time a filter that does not hold what it was given. */
  private static void requireKeys(Entrant entrant, Subject subject) {
    // A window stores no key that it mistakes for an older one, and may then forget that one.
    double least = entrant == Entrant.COUNT_WINDOW ? 1 - 2 * Contender.RATE : 1;
    if (shareOfYes(Operation.LOOKUP_STORED, subject, CHECKED_CHUNKS) < least
        || (subject.nextText.get() > 0
            && shareOfYes(Operation.TEXT_STORED, subject, CHECKED_CHUNKS) < least)) {
      throw new IllegalStateException(entrant.title() + " has lost keys");
    }
  }

  private static double shareOfYes(Operation lookup, Subject subject, int chunks) {
    return (double) repeat(Tasks.of(lookup, subject), chunks) / chunks / CHUNK;
  }

  private static long repeat(Task task, int times) {
    long sum = 0;
    for (int time = 0; time < times; time++) {
      sum += task.runOnce();
    }
    return sum;
  }

  private Turn turnOf(Case benchmark) {
    Subject written =
        benchmark.operation() == Operation.BATCH_BESIDE_WRITER
            ? filled.get(benchmark.entrant())
            : null;
    return new Turn(benchmark.name(), benchmark.threads(), CHUNK, tasksOf(benchmark), written);
  }

  private Supplier<Task> tasksOf(Case benchmark) {
    if (benchmark.entrant() == FLOOR) {
      Floor floor = new Floor(keys);
      return () -> Tasks.of(floor);
    }
    Subject subject =
        Objects.requireNonNull(
            (removes(benchmark) ? removedFrom : filled).get(benchmark.entrant()));
    return () -> Tasks.of(benchmark.operation(), subject);
  }

  /** JMH's own profiler would also count the making of keys. */
  private void measureAllocation(Case benchmark) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Task task = tasksOf(benchmark).get();
    task.runOnce(); // A thread's first call makes its scratch arrays.
    long bytes = 0;
    for (int chunk = 0; chunk < ALLOCATION_CHUNKS; chunk++) {
      task.before().run();
      long start = threads.getCurrentThreadAllocatedBytes();
      long unused = task.timed().getAsLong();
      bytes += threads.getCurrentThreadAllocatedBytes() - start;
      task.after().run();
    }
    figures.addAllocation(benchmark, (double) bytes / ALLOCATION_CHUNKS / CHUNK);
  }

  private List<Case> select(Predicate<Case> wanted) {
    return cases.stream().filter(wanted).toList();
  }

  /** The peers come first, as they take the longest to prepare. */
  private List<List<Case>> byEntrant(Predicate<Case> wanted) {
    return select(wanted).stream().collect(groupingBy(Case::entrant)).entrySet().stream()
        .sorted(Map.Entry.<Entrant, List<Case>>comparingByKey().reversed())
        .map(Map.Entry::getValue)
        .toList();
  }

  /**
   * Each thread takes the next job when it is free; a parallel stream would deal them out first.
   */
  private static <T> void onTwoThreads(List<T> jobs, Consumer<T> action) {
    Queue<T> waiting = new ConcurrentLinkedQueue<>(jobs);
    IntStream.range(0, 2)
        .parallel()
        .forEach(
            thread -> {
              for (T job = waiting.poll(); job != null; job = waiting.poll()) {
                action.accept(job);
              }
            });
  }

  private void announce(String step) {
    long seconds = ManagementFactory.getRuntimeMXBean().getUptime() / 1000;
    System.err.println(seconds + " s: " + Keys.count(keys) + " keys: " + step);
  }
}
