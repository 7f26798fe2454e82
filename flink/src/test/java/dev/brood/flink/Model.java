package dev.brood.flink;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The manual's rules, applied to a list of every event that a job passed on. In exact mode they
 * allow one answer for each event. Approximate mode may answer either way just beyond the window.
 */
record Model(Mode mode, long window) {
  /**
   * What the output held.
   *
   * @param repeats events that should have been held back, or that were written twice
   * @param lost events that should have been passed on
   */
  record Verdict(long events, long emitted, long repeats, long lost) {
    @Override
    public String toString() {
      return "%s events, %s emitted, %s repeats, %s lost".formatted(events, emitted, repeats, lost);
    }
  }

  /** An event that was passed on, and the time from which it is remembered for a window. */
  private record Original(long timestamp, long start) {
    boolean holdsBack(long other, long watermark, long window) {
      return start + window >= watermark
          && (Math.abs(other - timestamp) < window
              || (other < watermark && Math.abs(watermark - timestamp) < window));
    }
  }

  Verdict judge(Topic topic, long events, JobOutput output) throws IOException {
    List<Long> lines = output.emitted();
    Set<Long> emitted = new HashSet<>(lines);
    Map<String, List<Original>> passedById = new HashMap<>();
    long repeats = (long) lines.size() - emitted.size();
    long lost = 0;
    long watermark = Long.MIN_VALUE;
    for (long offset = 0; offset < events; offset++) {
      Event event = topic.at(offset);
      List<Original> passed = passedById.computeIfAbsent(event.id(), id -> new ArrayList<>());
      if (emitted.contains(offset)) {
        repeats += mustHoldBack(passed, event.timestamp(), watermark) ? 1 : 0;
        passed.add(new Original(event.timestamp(), Math.max(event.timestamp(), watermark)));
      } else {
        lost += mayHoldBack(passed, event.timestamp(), watermark) ? 0 : 1;
      }
      watermark = Math.max(watermark, event.watermark());
    }
    return new Verdict(lines.size() + output.repeats().size(), lines.size(), repeats, lost);
  }

  private boolean mustHoldBack(List<Original> passed, long timestamp, long watermark) {
    return passed.stream().anyMatch(p -> p.holdsBack(timestamp, watermark, window));
  }

  private boolean mayHoldBack(List<Original> passed, long timestamp, long watermark) {
    if (mode == Mode.EXACT) {
      return mustHoldBack(passed, timestamp, watermark);
    }
    boolean veryLate = timestamp + window / 10 - 10 < watermark;
    return passed.stream()
        .anyMatch(
            p ->
                p.holdsBack(timestamp, watermark, window + window / 5)
                    || (veryLate && p.timestamp() > watermark));
  }
}
