package dev.brood.internal.multiset;

import dev.brood.internal.plan.Plan;
import dev.brood.internal.table.Table;
import dev.brood.internal.tier.Resizer;
import dev.brood.internal.tier.Tier;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Adds every copy in some tiers to others: all of them or, if memory runs out, none. The time is in
 * proportion to what is added. The receiver's writers are stopped, and its readers carry on.
 */
final class Transfer {
  private final List<Move> moves = new ArrayList<>();

  /** One shard's copies on their way into another, shortened by so many bits. */
  private static final class Move {
    private final CountingShard from;
    private final CountingShard to;
    private final int shift;
    private int slotsDone;

    Move(CountingShard from, CountingShard to, int shift) {
      this.from = from;
      this.to = to;
      this.shift = shift;
    }

    boolean insert() {
      Table table = from.table();
      for (; slotsDone < table.slots(); slotsDone++) {
        if (table.isOccupied(slotsDone)) {
          long value = table.valueAt(slotsDone);
          if (!to.addCopies(value >>> shift, 1 + from.repeatsOf(value))) {
            return false;
          }
        }
      }
      return true;
    }

    boolean handOver() {
      slotsDone = to.adopt(from.image()) ? from.table().slots() : 0;
      return slotsDone > 0;
    }

    void undo() {
      Table table = from.table();
      for (int slot = 0; slot < slotsDone; slot++) {
        if (table.isOccupied(slot)) {
          long value = table.valueAt(slot);
          to.subtract(value >>> shift, 1 + from.repeatsOf(value));
        }
      }
    }
  }

  private Transfer() {}

  /** Adds each tier of a private copy, which is used up, to the same tier of a filter. */
  static boolean merge(List<Tier<CountingShard>> source, List<Tier<CountingShard>> target) {
    return allOrNothing(
        transfer ->
            source.stream().allMatch(from -> transfer.add(from, target.get(from.number()))));
  }

  /** Adds a tier, which stays as it is, to an older one of the same filter. */
  static boolean fold(Tier<CountingShard> newer, Tier<CountingShard> older) {
    return allOrNothing(transfer -> transfer.add(newer, older));
  }

  /** How many of a table's values, shortened by so many bits, are not in another. */
  static int newValues(Table from, int shift, Table to) {
    int count = 0;
    for (int slot = 0; slot < from.slots(); slot++) {
      count +=
          from.isOccupied(slot) && to.find(from.valueAt(slot) >>> shift) == Table.ABSENT ? 1 : 0;
    }
    return count;
  }

  private static boolean allOrNothing(Predicate<Transfer> work) {
    Transfer transfer = new Transfer();
    boolean done = false;
    try {
      done = work.test(transfer);
      return done;
    } finally {
      for (int move = 0; !done && move < transfer.moves.size(); move++) {
        transfer.moves.get(move).undo();
      }
    }
  }

  private boolean add(Tier<CountingShard> from, Tier<CountingShard> into) {
    List<Plan.Step> steps = into.plan().steps();
    Plan.Step step = steps.get(into.number());
    int shift = steps.get(from.number()).layout().extraBits() - step.layout().extraBits();
    int finalWindows = Plan.windowsFor(into.number(), step, 1);
    for (int index = 0; index < into.shardCount(); index++) {
      CountingShard to = into.shard(index);
      int first = moves.size();
      for (int source = index; source < from.shardCount(); source += into.shardCount()) {
        if (from.shard(source).table().count() > 0) {
          moves.add(new Move(from.shard(source), to, shift));
        }
      }
      List<Move> incoming = moves.subList(first, moves.size());
      boolean handsOver =
          from.number() == into.number()
              && to.table().count() == 0
              && from.shard(index).table().windows() >= to.table().windows();
      if (!handsOver) {
        reserve(to, incoming, finalWindows);
      }
      if (!incoming.stream().allMatch(handsOver ? Move::handOver : Move::insert)) {
        return false;
      }
    }
    return true;
  }

  /** Values come in window order, which would overfill one end of a table that grew in steps. */
  private static void reserve(CountingShard to, List<Move> incoming, int finalWindows) {
    Table table = to.table();
    int most = incoming.stream().mapToInt(move -> move.from.table().count()).sum();
    if (most > 0 && !Resizer.hasRoomFor(table, table.count() + most, finalWindows)) {
      int exact =
          incoming.stream().mapToInt(move -> newValues(move.from.table(), move.shift, table)).sum();
      to.reserve(table.count() + exact, finalWindows);
    }
  }
}
