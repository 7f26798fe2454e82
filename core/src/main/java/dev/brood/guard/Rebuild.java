package dev.brood.guard;

import dev.brood.CuckooFilter;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A filter that a scan and the writers fill together. Nobody knows which keys the scan has reached,
 * so only a copy that a writer added is ever removed. It takes no lock: a scan may hold one of the
 * store's that a writer is waiting for.
 */
final class Rebuild {
  /** Past this, copies go in unrecorded, and stay if their keys are deleted during the scan. */
  private static final int MAX_WRITTEN = 100_000;

  private static final int MIN_HEADROOM = 1_000;

  final Generation next;
  private final Set<ByteBuffer> written = ConcurrentHashMap.newKeySet();

  /** Leaves room for an eighth more keys before the filter has to grow. */
  Rebuild(long keys, double rate) {
    next = new Generation(CuckooFilter.create(keys + Math.max(MIN_HEADROOM, keys / 8), rate));
  }

  void scanned(byte[] key) {
    if (!written.contains(ByteBuffer.wrap(key))) {
      next.filter.add(key);
    }
  }

  void inserted(byte[] key) {
    next.filter.add(key);
    if (written.size() < MAX_WRITTEN) {
      // An encoder may hand out the caller's own array.
      written.add(ByteBuffer.wrap(key.clone()));
    }
  }

  void deleted(byte[] key) {
    if (written.remove(ByteBuffer.wrap(key))) {
      next.release(key);
    }
  }
}
