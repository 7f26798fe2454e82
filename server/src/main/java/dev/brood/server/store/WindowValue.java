package dev.brood.server.store;

import static dev.brood.friend.CoreAccess.CORE;

import dev.brood.FilterFullException;
import dev.brood.SlidingWindowFilter;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;

/**
 * A filter that forgets each item a fixed time after its last add.
 *
 * <p>An add that waits in a backlog ages from when it reaches the filter, which must be within a
 * tenth of the window. So a small filter leaves an old pin behind, and a large one has a backlog
 * only if it will be written out in time.
 */
final class WindowValue extends Value {
  /** The pace of a slow disk. */
  private static final long BYTES_PER_MILLI = 20_000;

  private final Optional<Duration> window;
  private final long windowMillis;
  private final long expectedKeys;

  /** Below the filter's own limit, since replay may pack the same items a little differently. */
  private final long mostItems;

  private SlidingWindowFilter filter;
  private long now = Long.MIN_VALUE;

  /** After a long step of time, each add would have to clean a table up, until upkeep has. */
  private boolean leapt;

  /** The last time at which no add was waiting. */
  private long caughtUpAt;

  // Counting the items visits every table, so it is done only now and then.
  private long measuredItems;
  private long storedSince;

  /** Takes a window on a clock that is fresh from its builder or its file. */
  WindowValue(SlidingWindowFilter filter, Settings settings) {
    super(settings);
    this.filter = filter;
    CORE.stopClock(filter);
    window = filter.windowDuration();
    windowMillis = window.orElseThrow().toMillis();
    expectedKeys = filter.stats().expectedKeys();
    mostItems = filter.maximumKeys() - filter.maximumKeys() / 10;
    measure();
  }

  @Override
  public Optional<Duration> window() {
    return window;
  }

  @Override
  void advanceTo(long millis) {
    if (millis != now) {
      leapt |= millis > now + windowMillis / 4;
      now = millis;
      caughtUpAt = hasBacklog() ? caughtUpAt : millis;
      CORE.tellTime(filter, millis);
    }
  }

  @Override
  boolean isReadyFor(long writes) {
    return super.isReadyFor(writes) && (writes == 0 || !leapt || isSmall());
  }

  @Override
  void settle() {
    leapt = false;
    super.settle();
  }

  @Override
  Value with(Settings other) {
    return new WindowValue(filter, other);
  }

  @Override
  SlidingWindowFilter filter() {
    return filter;
  }

  @Override
  long count(long hash, int waitingCopies) {
    return waitingCopies > 0 || filter.mightContainHash(hash) ? 1 : 0;
  }

  @Override
  long mostItems() {
    return mostItems;
  }

  @Override
  long sureAdds() {
    boolean inTime = isSmall() || filter.sizeInBytes() / BYTES_PER_MILLI <= windowMillis / 10;
    return inTime ? allowedItems() : 0;
  }

  @Override
  long allowedItems() {
    return mostItems - measuredItems - storedSince;
  }

  @Override
  long reservedItems() {
    return expectedKeys + expectedKeys / 10 - measuredItems - storedSince;
  }

  @Override
  AddResult addNow(long hash) {
    try {
      if (storedSince > 256 + measuredItems / 256) {
        measure();
      }
      if (!filter.addHash(hash)) {
        return AddResult.RENEWED;
      }
      storedSince++;
      return AddResult.STORED;
    } catch (FilterFullException e) {
      return AddResult.AT_LIMIT;
    }
  }

  @Override
  boolean redoAdds(long[] hashes, int count) {
    // The lookup brings their slots into the cache.
    containsEach(hashes, 0, count, new boolean[count]);
    return Arrays.stream(hashes, 0, count).allMatch(hash -> addNow(hash).isChange());
  }

  @Override
  AddResult foreseeAdd(long hash) {
    return contains(hash) ? AddResult.RENEWED : AddResult.STORED;
  }

  @Override
  boolean removeNow(long hash) {
    return false;
  }

  @Override
  void moveToCopy() {
    filter = filter.copy();
  }

  @Override
  boolean needsUpkeep() {
    return true;
  }

  /** Also drops what has expired, and gives the memory back. */
  @Override
  boolean step() {
    if (hasBacklog() && isSmall() && now - caughtUpAt > windowMillis / 20) {
      settle();
    }
    boolean more = super.step();
    if (CORE.cleanUp(filter)) {
      return true;
    }
    leapt = false;
    measure();
    return more;
  }

  private void measure() {
    measuredItems = filter.size();
    storedSince = 0;
  }
}
