package dev.brood.guard;

import dev.brood.CuckooFilter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The keys whose writes failed, and may yet take effect. They are kept in filters that are only
 * added to, so an outage costs a few bytes a key, and a false positive only makes the guard careful
 * with one more key. A rebuild closes the open batch; a batch is forgotten by the first rebuild
 * that starts after all its writes have settled.
 */
final class Doubts {
  private static final double RATE = 1e-9;

  private final List<Batch> batches = new CopyOnWriteArrayList<>();
  private final LongSupplier clock;
  private @Nullable Batch open;

  /** Set for good if a key could not be recorded, as when the heap ran out. */
  private volatile boolean incomplete;

  static final class Batch {
    private final CuckooFilter keys = CuckooFilter.builder().falsePositiveRate(RATE).build();
    private long settledAtNanos;
  }

  Doubts(LongSupplier clock) {
    this.clock = clock;
  }

  boolean contains(byte[] key) {
    if (batches.isEmpty()) {
      return incomplete;
    }
    for (Batch batch : batches) {
      if (batch.keys.mightContain(key)) {
        return true;
      }
    }
    return incomplete;
  }

  boolean isEmpty() {
    return batches.isEmpty() && !incomplete;
  }

  /** Records a key whose last write has taken effect, or never will, within so long from now. */
  synchronized void add(byte[] key, Duration settleTime) {
    try {
      if (open == null) {
        open = new Batch();
        open.settledAtNanos = clock.getAsLong();
        batches.add(open);
      }
      open.keys.addIfAbsent(key);
      long later = clock.getAsLong() + settleTime.toNanos() - open.settledAtNanos;
      open.settledAtNanos += Math.max(0, later);
    } catch (RuntimeException | Error e) {
      incomplete = true;
      throw e;
    }
  }

  /** Returns the batches that a scan starting now makes needless. */
  synchronized List<Batch> closeSettled() {
    open = null;
    long now = clock.getAsLong();
    return batches.stream().filter(batch -> now - batch.settledAtNanos >= 0).toList();
  }

  void forget(List<Batch> settled) {
    batches.removeAll(settled);
  }
}
