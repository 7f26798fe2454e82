package dev.brood.examples;

import dev.brood.SlidingWindowFilter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** A crawler meets the same links every day, and fetches each again only after a week. */
public final class Crawler {
  private static final int DAYS = 30;
  private static final int LINKS = 5_000;

  private final SlidingWindowFilter seen;
  private long fetches;

  private Crawler(InstantSource clock) {
    // snippet-start: week
    seen =
        SlidingWindowFilter.builder()
            .window(Duration.ofDays(7))
            .falsePositiveRate(1e-6)
            .clock(clock)
            .build();
    // snippet-end: week
  }

  public static void main(String[] arguments) {
    AtomicLong day = new AtomicLong();
    Crawler crawler = new Crawler(() -> Instant.EPOCH.plus(Duration.ofDays(day.get())));
    for (; day.get() < DAYS; day.incrementAndGet()) {
      IntStream.range(0, LINKS).forEach(link -> crawler.meet("https://example.org/" + link));
    }
    System.out.println(
        "Fetched a page "
            + Math.round((double) crawler.fetches / LINKS)
            + " times in "
            + DAYS
            + " days.");
    System.out.println(
        "Saved " + (DAYS * LINKS - crawler.fetches) + " of " + DAYS * LINKS + " fetches.");
  }

  private void meet(String url) {
    if (seen.addIfAbsent(url)) {
      fetches++;
    }
  }
}
