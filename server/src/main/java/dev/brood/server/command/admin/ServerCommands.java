package dev.brood.server.command.admin;

import static dev.brood.server.session.Command.Kind.READ;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.brood.server.command.key.Glob;
import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.session.Command;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Engine;
import dev.brood.server.session.Limits;
import dev.brood.server.session.Session;
import dev.brood.server.store.Key;
import dev.brood.server.store.Settings;
import dev.brood.server.store.Storage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The commands with which tools and operators ask about the server. */
public final class ServerCommands {
  private ServerCommands() {}

  public static void register(CommandTable table) {
    table.add("info", -1, READ, 0, Info::report);
    table.add("config", -2, READ, 0, ServerCommands::config);
    table.add("command", -1, READ, 0, ServerCommands::command);
    table.add("module", -2, READ, 0, ServerCommands::module);
    for (String name : List.of("eval", "eval_ro", "evalsha", "evalsha_ro", "script")) {
      table.add(name, -1, READ, 0, ServerCommands::refuseScript);
    }
    table.add("time", 1, READ, 0, ServerCommands::time);
    table.add("save", 1, READ, 0, ServerCommands::save);
    table.add("bgsave", -1, READ, 0, ServerCommands::saveInBackground);
    table.add(
        "lastsave", 1, READ, 0, (s, r) -> s.out.integer(s.engine.storage.status().lastSnapshot()));
  }

  static void config(Session session, Request request) {
    if (request.is(1, "set")) {
      throw new ErrorReply("ERR settings are fixed at start-up; see brood serve --help");
    }
    if (!request.is(1, "get")) {
      throw CommandTable.unknownSubcommand(request);
    }
    CommandTable.requireWords(request, Math.max(3, request.count()));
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

  static void command(Session session, Request request) {
    Replies out = session.out;
    switch (request.count() == 1 ? "info" : request.word(1)) {
      case "count" -> out.integer(session.engine.commands.all().size());
      case "docs" -> out.map(0);
      case "list" -> {
        out.array(session.engine.commands.all().size());
        session.engine.commands.all().forEach(command -> out.bulk(command.name()));
      }
      case "info" -> {
        if (request.count() <= 2) {
          out.array(session.engine.commands.all().size());
          session.engine.commands.all().forEach(command -> describe(out, command));
        } else {
          out.array(request.count() - 2);
          for (int at = 2; at < request.count(); at++) {
            describe(out, session.engine.commands.named(request.word(at)));
          }
        }
      }
      default -> throw CommandTable.unknownSubcommand(request);
    }
  }

  static void module(Session session, Request request) {
    if (!request.is(1, "list")) {
      throw CommandTable.unknownSubcommand(request);
    }
    listModules(session.out);
  }

  /** Told that the command is unknown, Redisson would send it again for ever. */
  static void refuseScript(Session session, Request request) {
    session.out.error("ERR Brood has no scripting");
  }

  static void time(Session session, Request unused) {
    long now = session.keyspace.now();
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

  static void saveInBackground(Session session, Request unused) {
    if (session.engine.storage.snapshot().isCompletedExceptionally()) {
      throw new ErrorReply("ERR persistence is off");
    }
    session.out.status("Background saving started");
  }

  /** Clients look for RedisBloom's module before they send its commands. */
  static void listModules(Replies out) {
    out.array(1);
    out.map(4);
    field(out, "name", "bf");
    field(out, "ver", Info.MODULE_VERSION);
    field(out, "path", "brood");
    out.bulk("args");
    out.array(0);
  }

  static void field(Replies out, String name, String value) {
    out.bulk(name);
    out.bulk(value);
  }

  static void field(Replies out, String name, long value) {
    out.bulk(name);
    out.integer(value);
  }

  private static void describe(Replies out, @Nullable Command command) {
    if (command == null) {
      out.nil();
      return;
    }
    out.array(10);
    out.bulk(command.name());
    out.integer(command.arity());
    out.array(1);
    out.status(command.kind() == Command.Kind.WRITE ? "write" : "readonly");
    out.bit(command.lastKey() != 0);
    out.integer(command.lastKey());
    out.bit(command.lastKey() != 0);
    // No ACL categories, tips, key specifications or subcommands.
    for (int i = 0; i < 4; i++) {
      out.array(0);
    }
  }

  private static Map<String, Object> settings(Engine engine) {
    Storage.Status storage = engine.storage.status();
    Limits limits = engine.policy.limits();
    Map<String, Object> settings = new LinkedHashMap<>();
    settings.put("cf-initial-size", Settings.DEFAULT_CAPACITY);
    settings.put("cf-bucket-size", Settings.AUTOMATIC.bucketSize());
    settings.put("cf-max-iterations", Settings.AUTOMATIC.maxIterations());
    settings.put("cf-expansion-factor", Settings.AUTOMATIC.expansion());
    settings.put("cf-max-expansions", 32);
    settings.put("cf-error-rate", engine.policy.rate());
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
