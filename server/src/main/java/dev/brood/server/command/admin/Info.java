package dev.brood.server.command.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTimes;
import dev.brood.server.session.Counters;
import dev.brood.server.session.Engine;
import dev.brood.server.session.Session;
import dev.brood.server.session.Standing;
import dev.brood.server.store.Key;
import dev.brood.server.store.Keyspace;
import dev.brood.server.store.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The INFO command. A field that Redis has too has Redis's name, for the tools that read it. */
final class Info {
  /** The release whose behaviour this server follows; clients choose features by it. */
  static final String REDIS_VERSION = "8.8.0";

  /** RedisBloom's name and version, as Redis reports them. */
  static final String MODULE = "bf";

  static final int MODULE_VERSION = 80800;

  private static final String BROOD_VERSION = readVersion();

  private final Set<String> wanted = new HashSet<>();
  private final StringBuilder text = new StringBuilder();
  private boolean inWantedSection;

  private Info(Request request) {
    for (int at = 1; at < request.count(); at++) {
      wanted.add(request.word(at));
    }
    if (wanted.isEmpty()) {
      wanted.add("default");
    }
  }

  static void report(Session session, Request request) {
    Engine engine = session.engine;
    Info info = new Info(request);
    info.describeServer(engine, session.link.socket().local().getPort());
    info.describeClients(engine);
    info.describeMemory(engine);
    info.describePersistence(engine);
    info.describeStats(engine);
    info.describeReplication(engine.standing());
    info.describeModules();
    info.describeCommands(engine.counters.times);
    info.describeKeyspace(engine.keyspace);
    session.out.verbatim(info.text.toString());
  }

  private static String readVersion() {
    try (InputStream in = requireNonNull(Info.class.getResourceAsStream("version.txt"))) {
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void describeServer(Engine engine, int port) {
    Duration uptime = Duration.ofNanos(System.nanoTime() - engine.startNanos);
    section("Server");
    field("server_name", "brood");
    field("brood_version", BROOD_VERSION);
    field("redis_version", REDIS_VERSION);
    field("redis_mode", "standalone");
    field(
        "os",
        Stream.of("os.name", "os.version", "os.arch")
            .map(System::getProperty)
            .collect(joining(" ")));
    field("arch_bits", System.getProperty("sun.arch.data.model", "64"));
    field("process_id", ProcessHandle.current().pid());
    field("run_id", engine.counters.runId);
    field("tcp_port", port);
    field("server_time_usec", System.currentTimeMillis() * 1000);
    field("uptime_in_seconds", uptime.toSeconds());
    field("uptime_in_days", uptime.toDays());
  }

  private void describeClients(Engine engine) {
    section("Clients");
    field("connected_clients", engine.counters.clients);
    field("maxclients", engine.policy.limits().clients());
    field("blocked_clients", engine.sessions.stream().filter(Session::isWaiting).count());
  }

  private void describeMemory(Engine engine) {
    section("Memory");
    size("used_memory", engine.keyspace.sizeInBytes());
    size("maxmemory", engine.policy.limits().memory());
    field("maxmemory_policy", "noeviction");
    field("mem_clients_normal", engine.counters.bufferBytes);
  }

  private void describeStats(Engine engine) {
    Counters counters = engine.counters;
    section("Stats");
    field("total_connections_received", counters.connections);
    field("total_commands_processed", counters.commands);
    field("instantaneous_ops_per_sec", counters.commandsPerSecond);
    field("total_net_input_bytes", counters.bytesReceived);
    field("total_net_output_bytes", counters.bytesSent);
    field("total_error_replies", counters.errors);
    field("rejected_connections", counters.rejectedConnections);
    field("evicted_clients", counters.droppedClients);
    field("expired_keys", engine.keyspace.expiredKeys());
    field("evicted_keys", 0);
    field("acl_access_denied_auth", counters.failedLogins);
    field("cf_auto_created_filters", counters.autoCreatedFilters);
    field("cf_refused_adds", counters.refusedAdds);
    field("cf_missed_removes", counters.missedRemoves);
  }

  private void describeReplication(@Nullable Standing standing) {
    section("Replication");
    if (standing == null) {
      field("role", "master");
      field("connected_slaves", 0);
      return;
    }
    field("role", standing.role());
    if (!standing.leads()) {
      InetSocketAddress leader = standing.leader();
      field("master_host", leader == null ? "?" : leader.getHostString());
      field("master_port", leader == null ? 0 : leader.getPort());
      field("master_link_status", leader == null ? "down" : "up");
      field("slave_repl_offset", standing.applied());
      field("slave_read_only", 1);
    }
    List<Standing.Peer> followers = standing.onlineFollowers();
    field("connected_slaves", followers.size());
    for (int i = 0; i < followers.size(); i++) {
      Standing.Peer peer = followers.get(i);
      field(
          "slave" + i,
          String.format(
              Locale.ROOT,
              "ip=%s,port=%d,state=online,offset=%d,lag=%d",
              peer.address().getHostString(),
              peer.address().getPort(),
              peer.stored(),
              peer.silentMillis() / 1000));
    }
    field("master_repl_offset", standing.applied());
    field("group_members", standing.others().size() + 1);
    field("group_term", standing.term());
    field("group_lag", standing.lag());
  }

  private void describeModules() {
    section("Modules");
    field("module", "name=" + MODULE + ",ver=" + MODULE_VERSION);
    section("Cluster");
    field("cluster_enabled", 0);
  }

  private void describeCommands(CommandTimes times) {
    section("Commandstats", false);
    for (CommandTimes.CommandTally tally : times.tallies()) {
      field(
          "cmdstat_" + tally.command,
          String.format(
              Locale.ROOT,
              "calls=%d,usec=%d,usec_per_call=%.2f",
              tally.calls,
              tally.nanos / 1000,
              tally.nanos / 1e3 / tally.calls));
    }
  }

  private void describeKeyspace(Keyspace keyspace) {
    section("Keyspace");
    for (int database = 0; database < Key.DATABASES; database++) {
      int keys = keyspace.size(database);
      if (keys > 0) {
        // Parsers expect avg_ttl, and Redis too gives 0 when it has no estimate.
        field(
            "db" + database,
            "keys=" + keys + ",expires=" + keyspace.expiring(database) + ",avg_ttl=0");
      }
    }
  }

  private void describePersistence(Engine engine) {
    Storage storage = engine.storage;
    Storage.Status status = storage.status();
    section("Persistence");
    field("loading", engine.isLoading() ? 1 : 0);
    field("aof_enabled", status.isPersistent() ? 1 : 0);
    field("aof_rewrite_in_progress", 0);
    field("aof_current_size", status.logBytes());
    field("aof_last_write_status", storage.problem() == null ? "ok" : "err");
    field("aof_fsyncs", status.syncs());
    field("rdb_saves", status.snapshots());
    field("rdb_bgsave_in_progress", status.snapshotRunning() ? 1 : 0);
    field("rdb_last_save_time", status.lastSnapshot());
    field("rdb_last_bgsave_status", status.snapshotFailed() ? "err" : "ok");
  }

  private void section(String name) {
    section(name, true);
  }

  private void section(String name, boolean byDefault) {
    inWantedSection =
        wanted.contains(name.toLowerCase(Locale.ROOT))
            || wanted.contains("all")
            || wanted.contains("everything")
            || (byDefault && wanted.contains("default"));
    if (inWantedSection) {
      text.append(text.isEmpty() ? "# " : "\r\n# ").append(name).append("\r\n");
    }
  }

  /** A count of bytes, and beside it the form for people, such as 1.50M. */
  private void size(String name, long bytes) {
    int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10;
    double scaled = (double) bytes / (1L << (10 * power));
    field(name, bytes);
    field(
        name + "_human",
        power == 0
            ? bytes + "B"
            : String.format(Locale.ROOT, "%.2f%c", scaled, "KMGTPE".charAt(power - 1)));
  }

  private void field(String name, Object value) {
    if (inWantedSection) {
      text.append(name).append(':').append(value).append("\r\n");
    }
  }
}
