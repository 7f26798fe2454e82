package dev.brood.server.store;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All keys, and the only way to change them. Each change first reserves room in the journal, which
 * may throw {@link WriteRefusedException}. It is then made, recorded and shown to watchers.
 *
 * <p>Reads and writes both note the commit that their outcome depends on, so that no reply tells of
 * a write that a crash could still undo. Reading a filter that nobody is writing waits for nothing.
 *
 * <p>Time stands still between calls of {@link #setTime}. Replay comes before the first, so no key
 * expires under the records that follow it.
 */
public final class Keyspace {
  private static final int EXPIRIES_PER_ROUND = 2_000;
  private static final int CATCH_UP_PER_ROUND = 20_000;
  private static final int UPKEEP_PER_ROUND = 2_000;
  private static final int RECORD_BYTES = 1 + Long.BYTES;
  private static final Key NO_KEY = new Key(0, new byte[0]);

  final Twins twins = new Twins();

  private final Index index = new Index();
  private final Watches watches = new Watches();
  private final SteadyClock clock = new SteadyClock();

  /** The entries that need upkeep, in the order of their turns. */
  private final Set<Entry> upkeep = new LinkedHashSet<>();

  private Journal journal = Journal.NONE;
  private long now = Long.MIN_VALUE;
  private long lastCommitOfNames;
  private long observedCommit;
  private long expiredKeys;

  /** Ends recovery. */
  public void recordTo(Journal journal) {
    twins.clear();
    this.journal = journal;
  }

  public Journal journal() {
    return journal;
  }

  /** Takes the wall clock's time since 1970, and that of a clock that never steps. */
  public void setTime(long wallMillis, long monotonicMillis) {
    now = wallMillis;
    clock.set(wallMillis, monotonicMillis);
  }

  public SteadyClock clock() {
    return clock;
  }

  public long now() {
    return now;
  }

  /** The last commit that the calls since the previous one of this depend on. */
  public long takeObservedCommit() {
    long commit = observedCommit;
    observedCommit = 0;
    return commit;
  }

  public @Nullable Entry find(Key key) {
    Entry entry = index.get(key);
    if (entry != null && isLive(entry)) {
      return entry;
    }
    if (entry != null) {
      expire(entry);
    }
    observe(lastCommitOfNames);
    return null;
  }

  /** Whether an entry that was found earlier is still there. */
  public boolean isLive(Entry entry) {
    observe(entry.lastCommit);
    return entry.isPresent() && entry.deadline > now;
  }

  /** A database's entries from a place in the order of arrival; some may have just expired. */
  public Stream<Entry> scan(int database, long from) {
    observe(lastCommitOfNames);
    return index.database(database).from(from);
  }

  public int size(int database) {
    observe(lastCommitOfNames);
    return index.database(database).size();
  }

  public Collection<Entry> entries() {
    return index.all();
  }

  public int expiring(int database) {
    return index.expiring(database);
  }

  public long sizeInBytes() {
    return index.bytes();
  }

  public long expiredKeys() {
    return expiredKeys;
  }

  /** Puts an empty filter under the key. */
  public Entry create(Key key, NewFilter made) {
    reserve(key, made.image.length);
    Entry entry = new Entry(key, made.value);
    logTime(entry);
    put(entry);
    renamed(entry, journal.record(Change.CREATE, key, made.image));
    return entry;
  }

  /** Puts under the key a value that was read from the spool with this number. */
  public Entry load(Key key, Value value, long spool) {
    reserve(key, 0);
    Entry entry = new Entry(key, value);
    logTime(entry);
    put(entry);
    renamed(entry, journal.record(Change.LOAD, key, spool));
    return entry;
  }

  /** Puts back a value from a snapshot. */
  public void restore(Key key, Value value, long deadline, long removals) {
    Entry entry = new Entry(key, twins.share(value));
    entry.deadline = deadline;
    entry.removals = (int) Math.min(removals, Integer.MAX_VALUE);
    put(entry);
  }

  /** Makes room in the journal for so many adds or removes, however many calls make them. */
  public void reserveItems(Entry entry, int count) {
    // Each call asks again for room for the key and the clock, which the first has recorded.
    reserve(entry.key, entry.key.name().length + 64 + (long) count * RECORD_BYTES);
  }

  /**
   * Adds the items in order, and gives each its outcome.
   *
   * @param mayGrow whether the server has memory to spare
   */
  public void add(Entry entry, Items items, boolean onlyIfAbsent, boolean mayGrow) {
    reserve(entry.key, (long) items.count * RECORD_BYTES);
    logTime(entry);
    Value value = entry.value;
    items.fetch(value);
    long commit = -1;
    for (int i = 0; i < items.count; i++) {
      long hash = items.hashes[i];
      // An item that was absent may have been stored since, earlier in this block.
      boolean skipped = onlyIfAbsent && (items.found[i] || value.contains(hash));
      Outcome outcome = skipped ? Outcome.PRESENT : tryAdd(value, hash, mayGrow);
      items.setOutcome(i, outcome);
      if (outcome.isChange()) {
        commit = journal.record(Change.ADD, entry.key, hash);
      }
    }
    if (commit >= 0) {
      changed(entry, commit);
    }
  }

  /** Makes an add that the log records. Returns false if the filter is full. */
  boolean redoAdd(Entry entry, long hash) {
    Outcome outcome = entry.value.add(hash);
    index.recharge(entry);
    return outcome.isChange();
  }

  /** Removes one copy of an item, and says whether there was one. */
  public boolean remove(Entry entry, long hash) {
    reserve(entry.key, RECORD_BYTES);
    boolean found = entry.value.remove(hash);
    if (found) {
      entry.removals += entry.removals < Integer.MAX_VALUE ? 1 : 0;
      changed(entry, journal.record(Change.REMOVE, entry.key, hash));
    }
    return found;
  }

  /** Notes that {@link Value#compact} has ended. */
  public void compacted(Entry entry) {
    reserve(entry.key, 0);
    entry.removals = 0;
    changed(entry, journal.record(Change.COMPACT, entry.key, 0));
  }

  /** A deadline that has passed deletes the entry. */
  public void setDeadline(Entry entry, long deadline) {
    if (deadline <= now) {
      delete(entry);
    } else {
      reserve(entry.key, 0);
      index.setDeadline(entry, deadline);
      changed(entry, journal.record(Change.EXPIRE, entry.key, deadline));
    }
  }

  public void rename(Entry entry, Key target) {
    Key source = entry.key;
    reserve(source, target.name().length);
    index.remove(entry);
    watches.changed(source);
    entry.key = target;
    put(entry);
    renamed(entry, journal.record(Change.RENAME, source, target.encode()));
  }

  public void delete(Entry entry) {
    journal.reserveForDeletion(entry.key.name().length);
    drop(entry);
    renamed(entry, journal.record(Change.DELETE, entry.key, 0));
  }

  public void flush(int database) {
    List<Entry> entries = scan(database, 0).toList();
    if (!entries.isEmpty()) {
      journal.reserveForDeletion(0);
      long commit = journal.record(Change.FLUSH, new Key(database, new byte[0]), 0);
      for (Entry entry : entries) {
        drop(entry);
        renamed(entry, commit);
      }
    }
  }

  public void watch(Watch watch, Key key) {
    find(key);
    watches.add(watch, key);
  }

  /** Ends a watch, and says whether any of its keys has changed or expired. */
  public boolean unwatch(Watch watch) {
    watch.keys.forEach(this::find);
    boolean changed = watch.changed;
    watches.clear(watch);
    return changed;
  }

  /** A short round of upkeep: drops expired keys, works off backlogs and lets windows forget. */
  public void maintain() {
    for (int i = 0; i < EXPIRIES_PER_ROUND; i++) {
      Entry next = index.nextToExpire();
      if (next == null || next.deadline > now) {
        break;
      }
      expire(next);
    }
    int writes = CATCH_UP_PER_ROUND;
    for (Entry entry : upkeep.stream().limit(UPKEEP_PER_ROUND).toList()) {
      boolean catchesUp = entry.value.hasBacklog();
      maintain(entry, writes);
      // The shares halve, so that many backlogs together take no longer than two.
      writes = catchesUp ? writes / 2 + 1 : writes;
    }
    if (clock.hasUnloggedStep() && hasRoomFor(NO_KEY)) {
      clock.logTo(journal, NO_KEY);
    }
    observedCommit = 0;
  }

  private void maintain(Entry entry, int writes) {
    try {
      entry.value.maintain(writes);
    } catch (OutOfMemoryError e) {
      // The value is whole, and its next turn tries again.
    }
    index.recharge(entry);
    upkeep.remove(entry);
    noteUpkeep(entry);
  }

  private void expire(Entry entry) {
    expiredKeys++;
    if (hasRoomFor(entry.key)) {
      delete(entry);
    } else {
      // The log has its deadline; the record only guards against a clock that is set back.
      drop(entry);
      watches.changed(entry.key);
    }
  }

  private static Outcome tryAdd(Value value, long hash, boolean mayGrow) {
    try {
      Outcome refusal = value.refusal(hash, mayGrow);
      return refusal != null ? refusal : value.add(hash);
    } catch (OutOfMemoryError e) {
      // The filter is whole, and the items before this one are stored and must be reported.
      return Outcome.NO_MEMORY;
    }
  }

  private void put(Entry entry) {
    Entry replaced = index.get(entry.key);
    if (replaced != null) {
      drop(replaced);
    }
    index.put(entry);
    noteUpkeep(entry);
  }

  private void drop(Entry entry) {
    index.remove(entry);
    upkeep.remove(entry);
  }

  private void noteUpkeep(Entry entry) {
    if (entry.isPresent() && entry.value.needsUpkeep()) {
      upkeep.add(entry);
    }
  }

  /** The journal itself allows for the heads of a few records. */
  private void reserve(Key key, long bytes) {
    journal.reserve(key.name().length + bytes);
  }

  private boolean hasRoomFor(Key key) {
    try {
      reserve(key, 0);
      return true;
    } catch (WriteRefusedException e) {
      return false;
    }
  }

  /** Replay must make each change to a window at the time when it was first made. */
  private void logTime(Entry entry) {
    if (entry.value.window().isPresent()) {
      clock.logTo(journal, entry.key);
    }
  }

  /** As {@link #changed}, for a change to the set of keys. */
  private void renamed(Entry entry, long commit) {
    lastCommitOfNames = commit;
    changed(entry, commit);
  }

  private void changed(Entry entry, long commit) {
    entry.lastCommit = commit;
    observe(commit);
    index.recharge(entry);
    watches.changed(entry.key);
    noteUpkeep(entry);
  }

  private void observe(long commit) {
    observedCommit = Math.max(observedCommit, commit);
  }
}
