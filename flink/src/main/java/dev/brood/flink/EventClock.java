package dev.brood.flink;

import java.util.Arrays;
import java.util.function.LongSupplier;

/**
 * A subtask's event time: the watermark, as far as that is believable, and never past the wall
 * clock.
 *
 * <p>One stray timestamp can put the watermark years ahead, and it never comes back. So a watermark
 * is believed only if it has risen no faster than the wall clock, or if the <i>middle</i> of the
 * recent timestamps has come as far, which a few strays do not move. While it is in doubt, the time
 * follows that middle, as far behind as the last believed watermark was. To doubt a right one costs
 * only memory. The last watermark, of an input that has ended, is doubted like any other.
 */
final class EventClock {
  private static final long NONE = Long.MIN_VALUE;
  private static final int RECENT_EVENTS = 64;

  private final LongSupplier wallClock;

  /** How much further a watermark may go, and still be believed. */
  private final long slack;

  private final long[] recent = new long[RECENT_EVENTS];
  private long events;
  private long eventsAtMiddle;
  private long middle = NONE;

  /** The earliest of the present run of middles that were ahead of the wall clock. */
  private long firstAhead = Long.MAX_VALUE;

  private long watermark = NONE;
  private long delay;
  private long reached;
  private long reachedAt;
  private long now = NONE;

  /** Takes the time of the restored state, or {@link Long#MIN_VALUE} if it has none. */
  EventClock(LongSupplier wallClock, long window, long restored) {
    this.wallClock = wallClock;
    slack = (window + 9) / 10;
    reached = restored;
    reachedAt = wallClock.getAsLong();
    if (restored != NONE) {
      Arrays.fill(recent, restored);
      events = RECENT_EVENTS;
    }
  }

  /** Leaves room to add or subtract a window, or another such time. */
  static long clamp(long time) {
    return Math.max(-Long.MAX_VALUE / 2, Math.min(time, Long.MAX_VALUE / 2));
  }

  /** As of the last watermark or {@link #tick}; {@link Long#MIN_VALUE} before any watermark. */
  long now() {
    return now;
  }

  void onEvent(long timestamp) {
    recent[(int) events++ & (RECENT_EVENTS - 1)] = timestamp;
  }

  void onWatermark(long mark) {
    long wall = wallClock.getAsLong();
    followEvents(wall);
    watermark = clamp(mark);
    long byClock = reached + Math.max(0, wall - reachedAt);
    // Before the first event there is nothing to forget.
    if (watermark <= (events == 0 ? wall : Math.max(middle, byClock) + slack)) {
      delay = middle > watermark ? clamp(middle - watermark) : 0;
      reach(watermark, wall);
    }
    tick();
  }

  void tick() {
    long wall = wallClock.getAsLong();
    followEvents(wall);
    now = Math.min(Math.min(reached, watermark), wall);
  }

  private void followEvents(long wall) {
    if (events == eventsAtMiddle) {
      return;
    }
    eventsAtMiddle = events;
    long[] sorted = Arrays.copyOf(recent, (int) Math.min(events, RECENT_EVENTS));
    Arrays.sort(sorted);
    long median = sorted[(sorted.length - 1) / 2];
    // If the producers' clocks are just a little fast, ours soon reaches their first time.
    firstAhead = median <= wall ? Long.MAX_VALUE : Math.min(firstAhead, median);
    if (Math.min(median, firstAhead) <= wall) {
      middle = median;
      reach(Math.min(watermark, middle - delay), wall);
    }
  }

  private void reach(long time, long wall) {
    if (time > reached) {
      reached = time;
      reachedAt = wall;
    }
  }
}
