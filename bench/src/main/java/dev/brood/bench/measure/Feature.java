package dev.brood.bench.measure;

import java.util.List;
import java.util.function.Supplier;

/** A benchmark of one feature at one size, and the yardstick that it takes turns with. */
public record Feature(String id, int keys, TimedWork work, TimedWork yardstick) {
  /** A run that handles this many keys outlasts a turn, and needs few rounds. */
  private static final int LONG_RUN_KEYS = 1_000_000;

  private static final int LEAST_ROUNDS = 3;
  private static final int WARM_UP_ROUNDS = 12;

  /** Long runs take turns until each has handled about so many keys. */
  private static final int KEYS_IN_ALL = 15_000_000;

  /** Something to time. */
  public static final class TimedWork {
    private final String title;
    private final int keysPerRun;
    private final Supplier<Task> setUp;

    /** Calls {@code setUp}, which builds what the task needs, only if the work is measured. */
    TimedWork(String title, int keysPerRun, Supplier<Task> setUp) {
      this.title = title;
      this.keysPerRun = keysPerRun;
      this.setUp = setUp;
    }

    public String title() {
      return title;
    }

    Task task() {
      return setUp.get();
    }
  }

  /** The name that a pattern on the command line sees, such as {@code merge-parts/10M}. */
  public String name() {
    return id + "/" + Keys.count(keys);
  }

  public String yardstickName() {
    return name() + "/yardstick";
  }

  /** Adds the samples of both to the figures. */
  public void measure(Effort effort, Figures figures) {
    System.err.println(name());
    Task task = work.task();
    Task other = yardstick.task();
    if (work.keysPerRun >= LONG_RUN_KEYS) {
      for (int round = 0; round < Math.max(LEAST_ROUNDS, KEYS_IN_ALL / work.keysPerRun); round++) {
        figures.addNanos(name(), (double) task.timeOnce() / work.keysPerRun);
        figures.addNanos(yardstickName(), (double) other.timeOnce() / yardstick.keysPerRun);
      }
    } else {
      List<Turn> turns =
          List.of(
              new Turn(name(), work.keysPerRun, task),
              new Turn(yardstickName(), yardstick.keysPerRun, other));
      // A feature's code is new to the compiler, which needs more than one round for it.
      Turn.takeAll(turns, 0, WARM_UP_ROUNDS * effort.roundMillis(), figures);
      Turn.takeAll(turns, effort.rounds(), effort.roundMillis(), figures);
    }
  }
}
