package dev.brood.server.net;

import dev.brood.server.session.Engine;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.function.ToDoubleFunction;

/**
 * The server's figures for Prometheus, read on the event loop. They are totals: clients choose key
 * names, so no name becomes a label.
 */
final class Metrics {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Engine engine;

  Metrics(Engine engine) {
    this.engine = engine;
    new JvmMemoryMetrics().bindTo(registry);
    gauge("filters", "Filters in all databases", e -> e.keyspace.entries().size());
    gauge("memory.used.bytes", "Memory that filters take", e -> e.keyspace.sizeInBytes());
    gauge("memory.max.bytes", "The limit on that memory", e -> e.policy.limits().memory());
    gauge("clients", "Open connections", e -> e.counters.clients);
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
    return registry.scrape();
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
