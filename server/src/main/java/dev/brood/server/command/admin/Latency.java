package dev.brood.server.command.admin;

import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTimes;
import dev.brood.server.session.CommandTimes.CommandTally;
import dev.brood.server.session.Session;
import dev.brood.server.session.Subcommands;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** LATENCY. Brood keeps no events, so it answers as Redis does with its monitor off. */
final class Latency {
  private Latency() {}

  static Subcommands subcommands() {
    return new Subcommands()
        .add(
            "HISTOGRAM [<command> ...]",
            -2,
            "Give the calls of these commands, or of all, that took up to so many microseconds.",
            Latency::histogram)
        .add("LATEST", 2, "Give an empty list.", (s, r) -> s.out.array(0))
        .add("HISTORY <event>", 3, "Give an empty list.", (s, r) -> s.out.array(0))
        .add("RESET [<event> ...]", -2, "Give 0.", (s, r) -> s.out.integer(0));
  }

  private static void histogram(Session session, Request request) {
    Set<String> names =
        IntStream.range(2, request.count()).mapToObj(request::word).collect(Collectors.toSet());
    List<CommandTally> tallies =
        session.engine.counters.times.tallies().stream()
            .filter(tally -> names.isEmpty() || names.contains(tally.command))
            .toList();
    session.out.map(tallies.size());
    tallies.forEach(tally -> describe(session.out, tally));
  }

  /** As in Redis, the counts are running sums, and empty buckets are left out. */
  private static void describe(Replies out, CommandTally tally) {
    double[] seconds = CommandTimes.bucketBounds();
    int[] used = IntStream.range(0, seconds.length).filter(i -> tally.buckets[i] > 0).toArray();
    out.bulk(tally.command);
    out.map(2);
    out.field("calls", tally.calls);
    out.bulk("histogram_usec");
    out.map(used.length);
    long calls = 0;
    for (int bucket : used) {
      calls += tally.buckets[bucket];
      out.integer(Math.round(seconds[bucket] * 1e6));
      out.integer(calls);
    }
  }
}
