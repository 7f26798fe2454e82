package dev.brood;

import java.util.concurrent.atomic.LongAdder;

/** Counts a filter's calls that went wrong. A filter makes one only when the first does. */
record Mishaps(LongAdder refusedAdds, LongAdder missedRemoves) {
  Mishaps() {
    this(new LongAdder(), new LongAdder());
  }
}
