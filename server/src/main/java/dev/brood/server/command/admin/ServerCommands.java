package dev.brood.server.command.admin;

import static dev.brood.server.session.Command.CommandKind.ADMIN;
import static dev.brood.server.session.Command.CommandKind.READ;
import static dev.brood.server.session.Command.CommandKind.STATUS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.brood.server.command.key.Glob;
import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Engine;
import dev.brood.server.session.ServerLimits;
import dev.brood.server.session.Session;
import dev.brood.server.session.Subcommands;
import dev.brood.server.store.Key;
import dev.brood.server.store.Settings;
import dev.brood.server.store.Storage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The commands with which tools and operators ask about the server. */
public final class ServerCommands {
  private ServerCommands() {}

  public static void register(CommandTable table) {
    table.add("info", -1, STATUS, 0, Info::report);
    Subcommands config =
        new Subcommands()
            .add(
                "GET <pattern> [<pattern> ...]",
                -3,
                "Give the settings whose names match.",
                ServerCommands::getConfig)
            .add(
                "SET <name> <value>",
                -2,
                "Is refused, because settings are fixed at start-up.",
                ServerCommands::refuseConfig);
    table.add("config", -2, STATUS, 0, config);
    Subcommands module =
        new Subcommands()
            .add(
                "LIST",
                2,
                "Give the modules whose commands are here.",
                (s, r) -> listModules(s.out));
    table.add("module", -2, STATUS, 0, module);
    for (String name : List.of("eval", "eval_ro", "evalsha", "evalsha_ro", "script")) {
      table.add(name, -1, STATUS, 0, ServerCommands::refuseScript);
    }
    table.add("latency", -2, STATUS, 0, Latency.subcommands());
    table.add("time", 1, STATUS, 0, ServerCommands::time);
    table.add("save", 1, ADMIN, 0, ServerCommands::save);
    table.add("bgsave", -1, ADMIN, 0, ServerCommands::saveInBackground);
    table.add(
        "lastsave", 1, READ, 0, (s, r) -> s.out.integer(s.engine.storage.status().lastSnapshot()));
  }

  private static void refuseConfig(Session session, Request unused) {
    throw new ErrorReply("ERR settings are fixed at start-up; see brood serve --help");
  }

  private static void getConfig(Session session, Request request) {
    Map<String, Object> settings = settings(session.engine);
    Map<String, Object> found = new LinkedHashMap<>();
    for (int at = 2; at < request.count(); at++) {
      Glob pattern = new Glob(request.word(at).getBytes(ISO_8859_1));
      settings.forEach(
          (name, value) -> {
            if (pattern.matches(name.getBytes(ISO_8859_1))) {
              found.put(name, value);
            }
          });
    }
    session.out.map(found);
  }

  /** Told that the command is unknown, Redisson would send it again for ever. */
  private static void refuseScript(Session session, Request request) {
    session.out.error("ERR Brood has no scripting");
  }

  static void time(Session session, Request unused) {
    long now = System.currentTimeMillis();
    session.out.array(2);
    session.out.bulk(Long.toString(now / 1000));
    session.out.bulk(Long.toString(now % 1000 * 1000));
  }

  static void save(Session session, Request unused) {
    if (session.inExec) {
      throw new ErrorReply("ERR Command not allowed inside a transaction");
    }
    session.await(session.engine.storage.snapshot(), none -> session.out.ok(), () -> {});
  }

  private static void saveInBackground(Session session, Request unused) {
    if (session.engine.storage.snapshot().isCompletedExceptionally()) {
      throw new ErrorReply("ERR persistence is off");
    }
    session.out.status("Background saving started");
  }

  /** Clients look for RedisBloom's module before they send its commands. */
  static void listModules(Replies out) {
    out.array(1);
    out.map(4);
    out.field("name", Info.MODULE);
    out.field("ver", Info.MODULE_VERSION);
    out.field("path", "brood");
    out.bulk("args");
    out.array(0);
  }

  private static Map<String, Object> settings(Engine engine) {
    Storage.Status storage = engine.storage.status();
    ServerLimits limits = engine.policy.limits();
    Map<String, Object> settings = new LinkedHashMap<>();
    settings.put("bf-error-rate", engine.policy.bloomRate());
    settings.put("bf-initial-size", 100);
    settings.put("bf-expansion-factor", 2);
    settings.put("cf-initial-size", Settings.DEFAULT_CAPACITY);
    settings.put("cf-bucket-size", Settings.AUTOMATIC.bucketSize());
    settings.put("cf-max-iterations", Settings.AUTOMATIC.maxIterations());
    settings.put("cf-expansion-factor", Settings.AUTOMATIC.expansion());
    settings.put("cf-max-expansions", 32);
    settings.put("cf-error-rate", engine.policy.cuckooRate());
    settings.put("cf-auto-create", engine.policy.autoCreate() ? "yes" : "no");
    settings.put("save", "");
    settings.put("appendonly", storage.isPersistent() ? "yes" : "no");
    settings.put("appendfsync", storage.fsync());
    settings.put("databases", Key.DATABASES);
    settings.put("maxmemory", limits.memory());
    settings.put("maxmemory-policy", "noeviction");
    settings.put("maxclients", limits.clients());
    settings.put("proto-max-bulk-len", limits.requestBytes());
    return settings;
  }
}
