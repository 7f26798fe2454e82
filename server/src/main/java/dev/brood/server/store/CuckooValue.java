package dev.brood.server.store;

import dev.brood.CuckooFilter;
import dev.brood.io.AtomicFile;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A filter that keeps each copy of an item until it is removed. */
final class CuckooValue extends Value {
  private final @Nullable Reservation reservation;
  private CuckooFilter filter;

  /** A filter's capacity, and the memory that it had for it. */
  private record Reservation(long items, long bytes) {}

  CuckooValue(CuckooFilter filter, Settings settings) {
    super(settings);
    this.filter = filter;
    long capacity = filter.stats().expectedKeys();
    reservation = capacity == 0 ? null : new Reservation(capacity, filter.sizeInBytes());
  }

  @Override
  public Optional<Runnable> compact() {
    if (!isCapped()) {
      return Optional.of(filter::trimToSize);
    }
    // The sizes of its tables decide which adds fit, so it is trimmed exactly where the log says.
    settle();
    filter.trimToSize();
    return Optional.empty();
  }

  @Override
  Value with(Settings other) {
    return new CuckooValue(filter, other);
  }

  @Override
  CuckooFilter filter() {
    return filter;
  }

  @Override
  long count(long hash, int waitingCopies) {
    return Math.max(0, filter.countHash(hash) + waitingCopies);
  }

  @Override
  long filterBytes() {
    return filter.sizeInBytes();
  }

  @Override
  long room() {
    return isCapped() ? 0 : filter.maximumKeys() - filter.size();
  }

  @Override
  @Nullable Outcome refusal(long hash, boolean mayGrow) {
    return mayGrow || hasMemorySetAside() ? null : Outcome.NO_MEMORY;
  }

  @Override
  Outcome addNow(long hash) {
    return filter.tryAddHash(hash) ? Outcome.STORED : Outcome.FULL;
  }

  @Override
  Outcome foreseeAdd(long hash) {
    return Outcome.STORED;
  }

  @Override
  boolean removeNow(long hash) {
    return filter.removeHash(hash);
  }

  @Override
  AtomicFile.Content file(AtomicInteger pins) {
    return filter::writeTo;
  }

  @Override
  void moveToCopy() {
    filter = filter.copy();
  }

  /** Whether it was built with a limit on its bytes. */
  private boolean isCapped() {
    return filter.maximumBytes() != Long.MAX_VALUE;
  }

  /** Whether it is below its capacity, and has neither been compacted nor grown with repeats. */
  private boolean hasMemorySetAside() {
    if (reservation == null) {
      return false;
    }
    // No filter holds its capacity in fewer than log2(1 / rate) bits an item.
    double least = reservation.items * Math.log(filter.falsePositiveRate()) / -Math.log(256);
    // Distinct items add only a little memory, when a few collide or a table has bad luck.
    long most = reservation.bytes + reservation.bytes / 10 + 2048;
    long bytes = filter.sizeInBytes();
    return size() < reservation.items && bytes >= least && bytes <= most;
  }
}
