package dev.brood.internal.table;

import static dev.brood.internal.table.Geometry.SECOND;
import static dev.brood.internal.table.Geometry.UPPER;

import java.util.Arrays;

/**
 * Makes room in a table by breadth-first search, and moves entries only once a path is known, so a
 * failed insert has changed nothing.
 *
 * <p>A node is a window that needs a free slot. An entry can slide to the other slot of its own
 * window, so a node reaches a run of neighbouring slots, nearly always in one cache line; each
 * entry of that run offers its other window as a child. No record of visits is kept: a path that
 * crossed itself would have a shortcut, which the search would have found first.
 */
final class PathSearch {
  /** Fills a table of 2^18 slots to about 0.96; the limit for any search is 0.965. */
  private static final int MAX_NODES = 1 << 14;

  /** Testing children in groups lets their cache misses overlap: 20% faster at 20M keys. */
  private static final int GROUP = 12;

  private static final int WINDOW = 0;
  private static final int PARENT = 1;
  private static final int SOURCE_SLOT = 2;
  private static final int NODE = 3;
  private static final int ROOT = -1;

  /** A bare array, so that a pooled thread does not keep this library's class loader alive. */
  private static final ThreadLocal<int[]> QUEUE = ThreadLocal.withInitial(() -> new int[64 * NODE]);

  private PathSearch() {}

  /**
   * Inserts an entry whose two windows are full; returns as {@link Table#insert} does. One move
   * often does, and trying the four without a branch makes a growing table fill 10 to 15% faster.
   */
  static int insert(Table table, int first, int second, long fingerprint, int tag) {
    int movable =
        canMove(table, first)
            | canMove(table, first + 1) << 1
            | canMove(table, second) << 2
            | canMove(table, second + 1) << 3;
    if (movable == 0) {
      return search(table, first, second, fingerprint, tag);
    }
    int place = Integer.numberOfTrailingZeros(movable);
    int slot = first + ((second - first) & -(place >>> 1)) + (place & UPPER);
    long entry = table.entryAt(slot);
    int window = table.otherWindow(slot, entry);
    int upper = table.lowest(table.emptySlots(window));
    table.beginWrite();
    table.put(window + upper, moved(entry, upper), table.tagAt(slot));
    table.put(slot, fingerprint << 2 | place, tag);
    table.endInsert();
    return 1;
  }

  /** 1 if the other window of the entry in a slot has room, and else 0. */
  private static int canMove(Table table, int slot) {
    return (int) (-table.emptySlots(table.otherWindow(slot, table.entryAt(slot))) >>> 63);
  }

  /** An entry as it stands in its other window. */
  private static long moved(long entry, int upper) {
    return ((entry ^ SECOND) & ~UPPER) | upper;
  }

  private static int search(Table table, int first, int second, long fingerprint, int tag) {
    int[] queue = QUEUE.get();
    int limit = Math.min(MAX_NODES, 4 * table.slots()) * NODE;
    int end = push(queue, push(queue, 0, first, ROOT, 0), second, ROOT, 0);
    int tested = end;
    for (int node = 0; node < end; node += NODE) {
      for (int side = 0; side <= UPPER; side++) {
        // Downwards from the lower slot, then upwards from the upper one.
        for (int slot = queue[node + WINDOW] + side; ; slot += 2 * side - 1) {
          long entry = table.entryAt(slot);
          if (entry == 0) {
            return follow(table, queue, node, slot, fingerprint, tag);
          }
          if (end >= limit) {
            return Table.ABSENT;
          }
          if (end == queue.length) {
            queue = Arrays.copyOf(queue, 4 * end);
            QUEUE.set(queue);
          }
          end = push(queue, end, table.otherWindow(slot, entry), node, slot);
          if ((entry & UPPER) == side) {
            break;
          }
        }
      }
      if (node + NODE == tested || end - tested >= GROUP * NODE) {
        for (; tested < end; tested += NODE) {
          long empty = table.emptySlots(queue[tested + WINDOW]);
          if (empty != 0) {
            int free = queue[tested + WINDOW] + table.lowest(empty);
            return follow(table, queue, tested, free, fingerprint, tag);
          }
        }
      }
    }
    return Table.ABSENT;
  }

  private static int push(int[] queue, int end, int window, int parent, int sourceSlot) {
    queue[end + WINDOW] = window;
    queue[end + PARENT] = parent;
    queue[end + SOURCE_SLOT] = sourceSlot;
    return end + NODE;
  }

  /** Walks the free slot back along the path to a root and puts the new entry there. */
  private static int follow(
      Table table, int[] queue, int last, int hole, long fingerprint, int tag) {
    table.beginWrite();
    int free = hole;
    int kicks = 0;
    for (int node = last; ; node = queue[node + PARENT], kicks++) {
      int window = queue[node + WINDOW];
      free = slideInto(table, window, free);
      if (queue[node + PARENT] == ROOT) {
        table.put(free, fingerprint << 2 | (node == 0 ? 0 : SECOND) | (free - window), tag);
        table.endInsert();
        return kicks;
      }
      int source = queue[node + SOURCE_SLOT];
      table.put(free, moved(table.entryAt(source), free - window), table.tagAt(source));
      free = source;
    }
  }

  /** Slides a run's entries towards its free slot until that slot lies in the window. */
  private static int slideInto(Table table, int window, int hole) {
    int free = hole;
    while (free < window || free > window + 1) {
      int source = free < window ? free + 1 : free - 1;
      table.put(free, table.entryAt(source) ^ UPPER, table.tagAt(source));
      free = source;
    }
    return free;
  }
}
