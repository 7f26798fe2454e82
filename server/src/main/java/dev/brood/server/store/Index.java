package dev.brood.server.store;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The entries by key, by order of arrival and by deadline, and the memory that they take. */
final class Index {
  private final Map<Key, Entry> byKey = new HashMap<>();
  private final List<Arrivals> byOrder = new ArrayList<>();
  private final TreeSet<Entry> byDeadline =
      new TreeSet<>(Comparator.comparingLong(Entry::deadline).thenComparingLong(Entry::order));
  private final int[] expiring = new int[Key.DATABASES];
  private long arrivals;
  private long bytes;

  Index() {
    for (int database = 0; database < Key.DATABASES; database++) {
      byOrder.add(new Arrivals());
    }
  }

  @Nullable Entry get(Key key) {
    return byKey.get(key);
  }

  /** Adds an entry under a vacant key. */
  void put(Entry entry) {
    entry.order = ++arrivals;
    byKey.put(entry.key, entry);
    database(entry.key.database()).add(entry);
    setDeadline(entry, entry.deadline);
    recharge(entry);
  }

  void remove(Entry entry) {
    byKey.remove(entry.key);
    database(entry.key.database()).remove(entry);
    unschedule(entry);
    entry.order = Entry.REMOVED;
    recharge(entry);
  }

  void setDeadline(Entry entry, long deadline) {
    unschedule(entry);
    entry.deadline = deadline;
    if (deadline != Entry.NO_DEADLINE) {
      byDeadline.add(entry);
      expiring[entry.key.database()]++;
    }
  }

  void recharge(Entry entry) {
    long current = entry.isPresent() ? entry.sizeInBytes() : 0;
    bytes += current - entry.chargedBytes;
    entry.chargedBytes = current;
  }

  @Nullable Entry nextToExpire() {
    return byDeadline.isEmpty() ? null : byDeadline.first();
  }

  Arrivals database(int number) {
    return byOrder.get(number);
  }

  Collection<Entry> all() {
    return byKey.values();
  }

  int expiring(int database) {
    return expiring[database];
  }

  long bytes() {
    return bytes;
  }

  private void unschedule(Entry entry) {
    if (byDeadline.remove(entry)) {
      expiring[entry.key.database()]--;
    }
  }
}
