package dev.brood.guard;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The last write of each key that was written lately, oldest first, in bounded memory. {@link
 * Coverage}'s lock guards it. Times are those of {@link System#nanoTime}.
 *
 * @param <K> the type of key
 */
final class RecentWrites<K> {
  /** About what a write takes besides its key, which it may hold twice. */
  private static final int WRITE_BYTES = 160;

  private final Map<Key, Write<K>> writes = new LinkedHashMap<>();
  private final long settleNanos;
  private final long maxBytes;
  private long bytes;
  private volatile int deletes;

  /** No delete is due before this. */
  private volatile long quietUntil;

  /** As {@link Write#visibleAt}, for every write that found no room. */
  private long refusedVisibleAt;

  /** One write. A later write of the key replaces it with another object. */
  static final class Write<K> {
    final Key key;

    /** The key as the store knows it, if this is a delete. */
    final @Nullable K deleted;

    /** When it has committed or rolled back. */
    private final long settledAt;

    /**
     * When any lookup sees the key's last insert. A transaction that began just before that insert
     * committed may read from its snapshot for a second settle time.
     */
    private final long visibleAt;

    private Write(Key key, @Nullable K deleted, long settledAt, long visibleAt) {
      this.key = key;
      this.deleted = deleted;
      this.settledAt = settledAt;
      this.visibleAt = visibleAt;
    }
  }

  RecentWrites(long settleNanos, long maxBytes, long now) {
    this.settleNanos = settleNanos;
    this.maxBytes = maxBytes;
    quietUntil = now;
    refusedVisibleAt = now;
  }

  /**
   * Records an insert, or a delete if {@code deleted} is given. Returns false if there is no room.
   * Inserts may take only half of it, as deletes have no other place to go.
   */
  boolean add(Key key, @Nullable K deleted, long now) {
    Write<K> earlier = remove(key);
    if (earlier == null && bytes + bytesOf(key) > (deleted == null ? maxBytes / 2 : maxBytes)) {
      refusedVisibleAt = now + 2 * settleNanos;
      return false;
    }
    long visibleAt =
        deleted == null
            ? now + 2 * settleNanos
            : earlier == null ? refusedVisibleAt : earlier.visibleAt;
    writes.put(key, new Write<>(key, deleted, now + settleNanos, visibleAt));
    count(key, deleted, 1);
    return true;
  }

  @Nullable Write<K> get(Key key) {
    return writes.get(key);
  }

  @Nullable Write<K> remove(Key key) {
    Write<K> write = writes.remove(key);
    if (write != null) {
      count(key, write.deleted, -1);
    }
    return write;
  }

  Set<Key> keys() {
    return Collections.unmodifiableSet(writes.keySet());
  }

  boolean isEmpty() {
    return writes.isEmpty();
  }

  /** Safe to read without the lock. */
  int deletes() {
    return deletes;
  }

  /** Whether {@link #dueDelete} is worth the lock. */
  boolean mayHaveDueDelete(long now) {
    return now - quietUntil >= 0;
  }

  /** Forgets the oldest settled inserts, and returns the delete after them if it can be checked. */
  @Nullable Write<K> dueDelete(long now) {
    while (!writes.isEmpty()) {
      Write<K> oldest = oldest();
      boolean settled = now - oldest.settledAt >= 0;
      if (settled && oldest.deleted == null) {
        remove(oldest.key);
      } else if (settled && now - oldest.visibleAt >= 0) {
        return oldest;
      } else {
        quietUntil = settled ? oldest.visibleAt : oldest.settledAt;
        break;
      }
    }
    return null;
  }

  void forgetSettled(long now) {
    while (!writes.isEmpty() && now - oldest().settledAt >= 0) {
      remove(oldest().key);
    }
  }

  private Write<K> oldest() {
    return writes.values().iterator().next();
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Writers hold the lock.
  private void count(Key key, @Nullable K deleted, int sign) {
    bytes += sign * bytesOf(key);
    if (deleted != null) {
      deletes += sign;
    }
  }

  private static long bytesOf(Key key) {
    return WRITE_BYTES + 2L * key.bytes.length;
  }
}
