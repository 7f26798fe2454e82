package dev.brood.server.store;

import dev.brood.CuckooFilter;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All filters, and the only way to change them: each change is made, recorded in the journal and
 * shown to watchers. The caller has reserved the journal's room.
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

  private final Index index = new Index();
  private final Watches watches = new Watches();
  private final Set<Entry> backlogged = new LinkedHashSet<>();
  private Journal journal = Journal.NONE;
  private long now = Long.MIN_VALUE;
  private long lastCommitOfNames;
  private long observedCommit;
  private long expiredKeys;

  public void recordTo(Journal journal) {
    this.journal = journal;
  }

  public Journal journal() {
    return journal;
  }

  public void setTime(long epochMillis) {
    now = epochMillis;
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
    return entry.present && entry.deadline > now;
  }

  /** A database's entries from a place in the order of arrival; some may have just expired. */
  public Collection<Entry> scan(int database, long from) {
    observe(lastCommitOfNames);
    return index.database(database).tailMap(from, true).values();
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

  /** Puts an empty filter under the key. Reserves the room for its image itself. */
  public Entry create(Key key, NewFilter made) {
    journal.reserve((long) key.name().length + made.image.length);
    Entry entry = new Entry(key, made.filter, made.settings);
    index.put(entry);
    renamed(entry, journal.record(Change.CREATE, key, made.image));
    return entry;
  }

  /** Puts under the key a filter that was read from the spool with this number. */
  public Entry load(Key key, CuckooFilter filter, long spool) {
    Entry entry = new Entry(key, filter, Settings.loaded(filter.stats().fixedSize()));
    index.put(entry);
    renamed(entry, journal.record(Change.LOAD, key, spool));
    return entry;
  }

  /** Puts back a filter from a snapshot. */
  public void restore(
      Key key, CuckooFilter filter, Settings settings, long deadline, long removals) {
    Entry entry = new Entry(key, filter, settings);
    entry.deadline = deadline;
    entry.removals = removals;
    index.put(entry);
  }

  /** Returns false if the filter is full. */
  public boolean add(Entry entry, long hash) {
    boolean stored = entry.filter.add(hash);
    if (stored) {
      changed(entry, journal.record(Change.ADD, entry.key, hash));
    }
    return stored;
  }

  public boolean remove(Entry entry, long hash) {
    boolean found = entry.filter.remove(hash);
    if (found) {
      entry.removals++;
      changed(entry, journal.record(Change.REMOVE, entry.key, hash));
    }
    return found;
  }

  /** Notes that the entry's {@link PinnableFilter#trimmer} has run. */
  public void compacted(Entry entry) {
    entry.removals = 0;
    changed(entry, journal.record(Change.COMPACT, entry.key, 0));
  }

  /** A deadline that has passed deletes the entry. */
  public void setDeadline(Entry entry, long deadline) {
    if (deadline <= now) {
      delete(entry);
    } else {
      index.setDeadline(entry, deadline);
      changed(entry, journal.record(Change.EXPIRE, entry.key, deadline));
    }
  }

  public void rename(Entry entry, Key target) {
    Key source = entry.key;
    index.remove(entry);
    watches.changed(source);
    entry.key = target;
    index.put(entry);
    renamed(entry, journal.record(Change.RENAME, source, target.encode()));
  }

  public void delete(Entry entry) {
    index.remove(entry);
    renamed(entry, journal.record(Change.DELETE, entry.key, 0));
  }

  public void flush(int database) {
    List<Entry> entries = List.copyOf(scan(database, 0));
    if (!entries.isEmpty()) {
      long commit = journal.record(Change.FLUSH, new Key(database, new byte[0]), 0);
      for (Entry entry : entries) {
        index.remove(entry);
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

  /** A short round of upkeep: drops expired entries and works off backlogs. */
  public void maintain() {
    for (int i = 0; i < EXPIRIES_PER_ROUND; i++) {
      Entry next = index.nextToExpire();
      if (next == null || next.deadline > now) {
        break;
      }
      expire(next);
    }
    backlogged.removeIf(entry -> !entry.present || !entry.filter.hasBacklog());
    for (Entry entry : backlogged) {
      entry.filter.catchUp(1 + CATCH_UP_PER_ROUND / backlogged.size());
      index.recharge(entry);
    }
    observedCommit = 0;
  }

  private void expire(Entry entry) {
    expiredKeys++;
    try {
      journal.reserve(entry.key.name().length);
      delete(entry);
    } catch (WriteRefusedException e) {
      // The log has its deadline; the record only guards against a clock that is set back.
      index.remove(entry);
      watches.changed(entry.key);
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
    if (entry.filter.hasBacklog()) {
      backlogged.add(entry);
    }
  }

  private void observe(long commit) {
    observedCommit = Math.max(observedCommit, commit);
  }
}
