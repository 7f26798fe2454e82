package dev.brood.server.net;

import dev.brood.server.session.CommandTimes;
import dev.brood.server.session.Engine;
import dev.brood.server.session.Replication;
import dev.brood.server.session.Standing;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.Collector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.function.ToDoubleFunction;

/**
 * The server's figures for Prometheus, read on the event loop. They are totals: clients choose key
 * names, so no name becomes a label.
 */
final class ServerMetrics {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Engine engine;
  private boolean describesGroup;

  ServerMetrics(Engine engine) {
    this.engine = engine;
    new JvmMemoryMetrics().bindTo(registry);
    new FileDescriptorMetrics().bindTo(registry);
    registry.getPrometheusRegistry().register((Collector) this::commandDurations);
    gauge("loading", "1 until the filters are loaded", e -> e.isLoading() ? 1 : 0);
    gauge("filters", "Filters in all databases", e -> e.keyspace.entries().size());
    gauge("memory.used.bytes", "Memory that filters take", e -> e.keyspace.sizeInBytes());
    gauge("memory.max.bytes", "The limit on that memory", e -> e.policy.limits().memory());
    gauge("clients", "Open connections", e -> e.counters.clients);
    gauge("clients.max", "The limit on connections", e -> e.policy.limits().clients());
    gauge("clients.buffer.bytes", "Requests and unread replies held", e -> e.counters.bufferBytes);
    gauge("log.bytes", "What a restart would replay", e -> e.storage.status().logBytes());
    gauge("writable", "1 unless the disk refuses writes", e -> e.storage.problem() == null ? 1 : 0);
    gauge(
        "snapshot.failed",
        "1 if the last snapshot failed",
        e -> e.storage.status().snapshotFailed() ? 1 : 0);
    counter("commands", "Commands received", e -> e.counters.commands);
    counter("errors", "Commands answered with an error", e -> e.counters.errors);
    counter(
        "connections.rejected", "Connections past the limit", e -> e.counters.rejectedConnections);
    counter(
        "connections.dropped",
        "Clients closed for bad input or a limit",
        e -> e.counters.droppedClients);
    counter("logins.failed", "Wrong passwords given", e -> e.counters.failedLogins);
    counter("tls.handshakes.failed", "Failed TLS handshakes", e -> e.counters.failedHandshakes);
    counter(
        "filters.automatic",
        "Filters made by an add to a missing key",
        e -> e.counters.autoCreatedFilters);
    counter("filters.expired", "Filters whose time ran out", e -> e.keyspace.expiredKeys());
    counter("adds.refused", "Items refused for want of room", e -> e.counters.refusedAdds);
    counter("removes.missed", "Removes that found nothing", e -> e.counters.missedRemoves);
    counter("log.syncs", "Syncs of the log", e -> e.storage.status().syncs());
    counter("snapshots", "Snapshots written", e -> e.storage.status().snapshots());
  }

  String scrape() {
    // A member joins its group after this port has opened.
    if (engine.replication != null && !describesGroup) {
      describesGroup = true;
      describe(engine.replication);
    }
    return registry.scrape();
  }

  private void describe(Replication group) {
    gauge(
        "group.leader", "1 on the leader, 0 on a follower", e -> group.standing().leads() ? 1 : 0);
    gauge(
        "group.has.leader",
        "1 if this member knows of a leader",
        e -> group.standing().leader() == null ? 0 : 1);
    gauge("group.term", "Rises with each election", e -> group.standing().term());
    gauge("group.members", "Members of the group", e -> group.standing().others().size() + 1);
    gauge(
        "group.followers",
        "On the leader, the followers that it hears from",
        e -> group.standing().onlineFollowers().size());
    gauge("group.lag.entries", "Entries that the slowest is behind", e -> lag(group.standing()));
  }

  /** On the leader, of the followers' disks; on a follower, of its own keyspace. */
  private static long lag(Standing standing) {
    return standing.leads()
        ? standing.others().stream()
            .mapToLong(peer -> standing.applied() - peer.stored())
            .reduce(0, Math::max)
        : standing.lag();
  }

  /** Micrometer's timers take one call at a time, so this goes to Prometheus's own model. */
  private HistogramSnapshot commandDurations() {
    HistogramSnapshot.Builder histogram =
        HistogramSnapshot.builder()
            .name("brood_server_command_duration_seconds")
            .help("Calls of each command, and the time that running them took");
    double[] bounds = CommandTimes.bucketBounds();
    for (CommandTimes.CommandTally tally : engine.counters.times.tallies()) {
      histogram.dataPoint(
          HistogramSnapshot.HistogramDataPointSnapshot.builder()
              .labels(Labels.of("command", tally.command))
              .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, tally.buckets))
              .sum(tally.nanos / 1e9)
              .build());
    }
    return histogram.build();
  }

  private void gauge(String name, String description, ToDoubleFunction<Engine> value) {
    Gauge.builder("brood.server." + name, engine, value)
        .description(description)
        .register(registry);
  }

  private void counter(String name, String description, ToDoubleFunction<Engine> value) {
    FunctionCounter.builder("brood.server." + name, engine, value)
        .description(description)
        .register(registry);
  }
}
