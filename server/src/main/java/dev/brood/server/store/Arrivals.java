package dev.brood.server.store;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One database's entries in their order of arrival, which SCAN follows. Two sorted arrays take a
 * quarter of the memory of a tree. A removed entry leaves a gap until the arrays are rebuilt.
 */
final class Arrivals {
  private long[] orders = {};
  private @Nullable Entry[] entries = {};
  private int end;
  private int size;

  int size() {
    return size;
  }

  /** The entry's order must be the highest so far. */
  void add(Entry entry) {
    if (end == orders.length) {
      rebuild();
    }
    orders[end] = entry.order;
    entries[end++] = entry;
    size++;
  }

  void remove(Entry entry) {
    entries[place(entry.order)] = null;
    if (--size < end / 4) {
      rebuild();
    }
  }

  /** The entries from this order on. Nothing may be added or removed while the stream is read. */
  Stream<Entry> from(long order) {
    return Arrays.stream(entries, place(order), end).filter(Objects::nonNull);
  }

  private int place(long order) {
    int found = Arrays.binarySearch(orders, 0, end, order);
    return found < 0 ? -found - 1 : found;
  }

  private void rebuild() {
    long[] keptOrders = new long[size + size / 4 + 8];
    @Nullable Entry[] kept = new Entry[keptOrders.length];
    int count = 0;
    for (int i = 0; i < end; i++) {
      if (entries[i] != null) {
        keptOrders[count] = orders[i];
        kept[count++] = entries[i];
      }
    }
    orders = keptOrders;
    entries = kept;
    end = count;
  }
}
