package dev.brood.server.command.admin;

import dev.brood.server.resp.Request;
import dev.brood.server.session.Counters;
import dev.brood.server.session.Engine;
import dev.brood.server.session.Session;
import dev.brood.server.store.Key;
import dev.brood.server.store.Storage;
import java.time.Duration;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** The INFO command. A field that Redis has too has Redis's name, for the tools that read it. */
final class Info {
  /** The releases whose behaviour this server follows; clients choose features by them. */
  static final String REDIS_VERSION = "8.8.0";

  static final int MODULE_VERSION = 80800;

  private static final Set<String> EVERYTHING = Set.of("all", "default", "everything");

  private final Set<String> wanted = new HashSet<>();
  private final StringBuilder text = new StringBuilder();
  private boolean inWantedSection;

  private Info() {}

  static void report(Session session, Request request) {
    Info info = new Info();
    for (int at = 1; at < request.count(); at++) {
      info.wanted.add(request.word(at));
    }
    if (info.wanted.stream().anyMatch(EVERYTHING::contains)) {
      info.wanted.clear();
    }
    info.describe(session.engine);
    session.out.verbatim(info.text.toString());
  }

  private void describe(Engine engine) {
    Counters counters = engine.counters;
    section("Server");
    field("server_name", "brood");
    field("redis_version", REDIS_VERSION);
    field("redis_mode", "standalone");
    field("process_id", ProcessHandle.current().pid());
    field("uptime_in_seconds", Duration.ofNanos(System.nanoTime() - engine.startNanos).toSeconds());
    section("Clients");
    field("connected_clients", counters.clients);
    field("maxclients", engine.policy.limits().clients());
    section("Memory");
    field("used_memory", engine.keyspace.sizeInBytes());
    field("maxmemory", engine.policy.limits().memory());
    field("maxmemory_policy", "noeviction");
    field("mem_clients_normal", counters.bufferBytes);
    describePersistence(engine.storage);
    section("Stats");
    field("total_connections_received", counters.connections);
    field("total_commands_processed", counters.commands);
    field("total_error_replies", counters.errors);
    field("rejected_connections", counters.rejectedConnections);
    field("evicted_clients", counters.droppedClients);
    field("expired_keys", engine.keyspace.expiredKeys());
    field("cf_auto_created_filters", counters.autoCreatedFilters);
    field("cf_refused_adds", counters.refusedAdds);
    field("cf_missed_removes", counters.missedRemoves);
    section("Replication");
    field("role", "master");
    field("connected_slaves", 0);
    section("Modules");
    field("module", "name=bf,ver=" + MODULE_VERSION);
    section("Cluster");
    field("cluster_enabled", 0);
    section("Keyspace");
    for (int database = 0; database < Key.DATABASES; database++) {
      int keys = engine.keyspace.size(database);
      if (keys > 0) {
        field("db" + database, "keys=" + keys + ",expires=" + engine.keyspace.expiring(database));
      }
    }
  }

  private void describePersistence(Storage storage) {
    Storage.Status status = storage.status();
    section("Persistence");
    field("loading", 0);
    field("aof_enabled", status.isPersistent() ? 1 : 0);
    field("aof_current_size", status.logBytes());
    field("aof_last_write_status", storage.problem() == null ? "ok" : "err");
    field("aof_fsyncs", status.syncs());
    field("rdb_saves", status.snapshots());
    field("rdb_bgsave_in_progress", status.snapshotRunning() ? 1 : 0);
    field("rdb_last_save_time", status.lastSnapshot());
    field("rdb_last_bgsave_status", status.snapshotFailed() ? "err" : "ok");
  }

  private void section(String name) {
    inWantedSection = wanted.isEmpty() || wanted.contains(name.toLowerCase(Locale.ROOT));
    if (inWantedSection) {
      text.append(text.isEmpty() ? "# " : "\r\n# ").append(name).append("\r\n");
    }
  }

  private void field(String name, Object value) {
    if (inWantedSection) {
      text.append(name).append(':').append(value).append("\r\n");
    }
  }
}
