package dev.brood.internal.tier;

import dev.brood.internal.table.Geometry;
import dev.brood.internal.table.Heap;
import dev.brood.internal.table.Resizer;
import dev.brood.internal.table.Table;
import dev.brood.internal.table.Universe;
import java.util.Arrays;

/**
 * How many copies of each value a shard holds beyond the first. Lookups never come here.
 *
 * <p>A count is written in bijective base 16 (digits 1 to 16, so no digit is zero), and table
 * {@code d} tags each value with its digit {@code d}. A repeated value thus costs little more than
 * its slot, a hot one costs a slot for each digit, and lowering a count never needs memory.
 *
 * <p>Guarded by the shard's lock.
 */
final class RepeatCounts {
  static final int MAX_DIGITS = 15;
  static final int OBJECT_BYTES = 16;

  private static final Table[] NO_DIGITS = {};

  private Table[] digits;

  RepeatCounts(Table... digits) {
    this.digits = digits.length == 0 ? NO_DIGITS : digits;
  }

  /** The windows that take the repeats that distinct keys cause by sharing a value. */
  static int windowsForCollisions(Universe universe, double keys) {
    double mean = keys * keys / 2 / universe.size();
    double most = mean + 3.5 * Math.sqrt(mean) + 2;
    return Math.max(Geometry.minWindows(universe), (int) (most / Resizer.GROWING_LOAD));
  }

  static long listBytes(int digits) {
    return digits == 0 ? 0 : Heap.arrayBytes((long) digits * Heap.REFERENCE_BYTES);
  }

  Table[] digits() {
    return digits;
  }

  long get(long value) {
    long count = 0;
    for (int digit = 0; digit < digits.length; digit++) {
      int slot = digits[digit].find(value);
      if (slot == Table.ABSENT) {
        break;
      }
      count += (digits[digit].tagAt(slot) + 1L) << (4 * digit);
    }
    return count;
  }

  /** Returns false if memory is refused; a count that was raised by one is then unchanged. */
  boolean set(Universe universe, long value, long count, Resizer resizer) {
    return set(universe, 0, value, count, resizer);
  }

  /** The sum of all counts. */
  long total() {
    long total = 0;
    for (int digit = 0; digit < digits.length; digit++) {
      Table table = digits[digit];
      for (int slot = 0; slot < table.slots(); slot++) {
        total += table.isOccupied(slot) ? (table.tagAt(slot) + 1L) << (4 * digit) : 0;
      }
    }
    return total;
  }

  long sizeInBytes() {
    long bytes = OBJECT_BYTES + listBytes(digits.length);
    for (Table table : digits) {
      bytes += table.sizeInBytes();
    }
    return bytes;
  }

  RepeatCounts copy() {
    return new RepeatCounts(Arrays.stream(digits).map(Table::copy).toArray(Table[]::new));
  }

  void trim(Resizer resizer) {
    long before = sizeInBytes();
    digits = Arrays.stream(digits).filter(table -> table.count() > 0).toArray(Table[]::new);
    resizer.budget().adjust(sizeInBytes() - before);
    for (int digit = 0; digit < digits.length; digit++) {
      digits[digit] = resizer.trimmed(digits[digit]);
    }
  }

  /** Writes the higher digits first: only the highest can be new, so only the first step fails. */
  private boolean set(Universe universe, int digit, long value, long count, Resizer resizer) {
    int slot = digit < digits.length ? digits[digit].find(value) : Table.ABSENT;
    if (count == 0 && slot == Table.ABSENT) {
      return true;
    }
    if (!set(universe, digit + 1, value, count == 0 ? 0 : (count - 1) >>> 4, resizer)) {
      return false;
    }
    int tag = (int) (count - 1) & 15;
    if (count == 0) {
      digits[digit].removeAt(slot);
    } else if (slot != Table.ABSENT) {
      digits[digit].setTag(slot, tag);
    } else {
      return extendTo(universe, digit, resizer) && insert(digit, value, tag, resizer);
    }
    return true;
  }

  private boolean extendTo(Universe universe, int digit, Resizer resizer) {
    while (digits.length <= digit) {
      Table[] more = Arrays.copyOf(digits, digits.length + 1);
      Table table = new Table(universe, Geometry.minWindows(universe), true);
      more[digits.length] = table;
      long extra = table.sizeInBytes() + listBytes(more.length) - listBytes(digits.length);
      if (more.length > MAX_DIGITS || !resizer.budget().tryTake(extra)) {
        return false;
      }
      digits = more;
    }
    return true;
  }

  private boolean insert(int digit, long value, int tag, Resizer resizer) {
    if (resizer.tryInsert(digits[digit], value, tag) != Table.ABSENT) {
      return true;
    }
    Table grown = resizer.grownWith(digits[digit], value, tag);
    if (grown != null) {
      digits[digit] = grown;
    }
    return grown != null;
  }
}
