package dev.brood.guard;

import java.util.function.LongSupplier;

/**
 * A guard's clock and bounds, which only tests change.
 *
 * @param clock nanoseconds, as from {@link System#nanoTime}
 * @param recentBytes the memory for {@link RecentWrites}
 * @param periodBytes the memory for each period of the {@link Overflow}
 * @param patienceNanos how long a writer waits for its turn at a key, if transactions may be open
 */
record Limits(LongSupplier clock, long recentBytes, long periodBytes, long patienceNanos) {
  static final Limits DEFAULT = new Limits(System::nanoTime, 16 << 20, 16 << 20, 1_000_000_000);
}
