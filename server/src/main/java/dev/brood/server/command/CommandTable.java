package dev.brood.server.command;

import static dev.brood.server.command.Command.Kind.CONTROL;
import static dev.brood.server.command.Command.Kind.GREETING;
import static dev.brood.server.command.Command.Kind.READ;
import static dev.brood.server.command.Command.Kind.WRITE;

import dev.brood.server.command.ExpiryCommands.Unit;
import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every command that the server has. */
final class CommandTable {
  private static final Map<String, Command> BY_NAME = new LinkedHashMap<>();

  static final Command EXISTS = add("cf.exists", 3, READ, 1, ItemCommands::exists);

  static {
    add("cf.mexists", -3, READ, 1, ItemCommands::existsEach);
    add("cf.count", 3, READ, 1, ItemCommands::count);
    add("cf.add", 3, WRITE, 1, (s, r) -> ItemCommands.add(s, r, false));
    add("cf.addnx", 3, WRITE, 1, (s, r) -> ItemCommands.add(s, r, true));
    add("cf.insert", -4, WRITE, 1, (s, r) -> ItemCommands.insert(s, r, false));
    add("cf.insertnx", -4, WRITE, 1, (s, r) -> ItemCommands.insert(s, r, true));
    add("cf.del", 3, WRITE, 1, ItemCommands::remove);
    add("cf.reserve", -3, WRITE, 1, Creation::reserve);
    add("cf.info", 2, READ, 1, FilterCommands::info);
    add("cf.debug", 2, READ, 1, FilterCommands::debug);
    add("cf.stats", 2, READ, 1, FilterCommands::stats);
    add("cf.compact", -1, WRITE, 1, FilterCommands::compact);
    add("cf.scandump", 3, READ, 1, (s, r) -> s.engine.dumps.scan(s, r));
    add("cf.loadchunk", 4, WRITE, 1, (s, r) -> s.engine.uploads.loadChunk(s, r));
    add("dump", 2, READ, 1, Dumps::dump);
    add("restore", -4, WRITE, 1, (s, r) -> s.engine.uploads.restore(s, r));

    add("del", -2, WRITE, -1, KeyCommands::delete);
    add("unlink", -2, WRITE, -1, KeyCommands::delete);
    add("exists", -2, READ, -1, KeyCommands::exists);
    add("touch", -2, READ, -1, KeyCommands::exists);
    add("type", 2, READ, 1, KeyCommands::type);
    add("rename", 3, WRITE, 2, (s, r) -> KeyCommands.rename(s, r, false));
    add("renamenx", 3, WRITE, 2, (s, r) -> KeyCommands.rename(s, r, true));
    add("keys", 2, READ, 0, KeyCommands::keys);
    add("scan", -2, READ, 0, KeyCommands::scan);
    add("dbsize", 1, READ, 0, (s, r) -> s.out.integer(s.keyspace.size(s.database)));
    add("flushdb", -1, WRITE, 0, (s, r) -> KeyCommands.flush(s, r, false));
    add("flushall", -1, WRITE, 0, (s, r) -> KeyCommands.flush(s, r, true));
    add("memory", -2, READ, 0, KeyCommands::memory);
    add("get", 2, READ, 1, KeyCommands::get);
    add("copy", -3, READ, 2, KeyCommands::copy);

    add("expire", -3, WRITE, 1, (s, r) -> ExpiryCommands.expire(s, r, Unit.SECONDS_LEFT));
    add("pexpire", -3, WRITE, 1, (s, r) -> ExpiryCommands.expire(s, r, Unit.MILLIS_LEFT));
    add("expireat", -3, WRITE, 1, (s, r) -> ExpiryCommands.expire(s, r, Unit.EPOCH_SECONDS));
    add("pexpireat", -3, WRITE, 1, (s, r) -> ExpiryCommands.expire(s, r, Unit.EPOCH_MILLIS));
    add("ttl", 2, READ, 1, (s, r) -> ExpiryCommands.report(s, r, Unit.SECONDS_LEFT));
    add("pttl", 2, READ, 1, (s, r) -> ExpiryCommands.report(s, r, Unit.MILLIS_LEFT));
    add("expiretime", 2, READ, 1, (s, r) -> ExpiryCommands.report(s, r, Unit.EPOCH_SECONDS));
    add("pexpiretime", 2, READ, 1, (s, r) -> ExpiryCommands.report(s, r, Unit.EPOCH_MILLIS));
    add("persist", 2, WRITE, 1, ExpiryCommands::persist);

    add("multi", 1, CONTROL, 0, Transaction::begin);
    add("exec", 1, CONTROL, 0, Transaction::execute);
    add("discard", 1, CONTROL, 0, Transaction::discard);
    add("watch", -2, CONTROL, -1, Transaction::watch);
    add("unwatch", 1, READ, 0, Transaction::unwatch);

    add("hello", -1, GREETING, 0, ConnectionCommands::hello);
    add("auth", -2, GREETING, 0, ConnectionCommands::auth);
    add("quit", -1, GREETING, 0, ConnectionCommands::quit);
    add("reset", 1, GREETING, 0, ConnectionCommands::reset);
    add("ping", -1, READ, 0, ConnectionCommands::ping);
    add("echo", 2, READ, 0, (s, r) -> s.out.bulk(r.copy(1)));
    add("select", 2, READ, 0, ConnectionCommands::select);
    add("client", -2, READ, 0, ConnectionCommands::client);

    add("info", -1, READ, 0, Info::report);
    add("config", -2, READ, 0, ServerCommands::config);
    add("command", -1, READ, 0, ServerCommands::command);
    add("module", -2, READ, 0, ServerCommands::module);
    for (String name : List.of("eval", "eval_ro", "evalsha", "evalsha_ro", "script")) {
      add(name, -1, READ, 0, ServerCommands::refuseScript);
    }
    add("time", 1, READ, 0, ServerCommands::time);
    add("save", 1, READ, 0, ServerCommands::save);
    add("bgsave", -1, READ, 0, ServerCommands::saveInBackground);
    add("lastsave", 1, READ, 0, (s, r) -> s.out.integer(s.engine.storage.status().lastSnapshot()));
  }

  private CommandTable() {}

  static Collection<Command> all() {
    return BY_NAME.values();
  }

  static @Nullable Command named(String name) {
    return BY_NAME.get(name);
  }

  static Command of(Request request) {
    Command command = named(request.word(0));
    if (command != null) {
      return command;
    }
    StringBuilder message = new StringBuilder("ERR unknown command '" + request.text(0) + "'");
    message.append(", with args beginning with: ");
    for (int i = 1; i < request.count() && message.length() < 200; i++) {
      message.append('\'').append(request.text(i)).append("' ");
    }
    throw new ErrorReply(message.toString());
  }

  static ErrorReply unknownSubcommand(Request request) {
    String command = request.word(0).toUpperCase(Locale.ROOT);
    return new ErrorReply(
        "ERR unknown subcommand '" + request.text(1) + "'. Try " + command + " HELP.");
  }

  /** Refuses a subcommand that does not have this many words. */
  static void requireWords(Request request, int words) {
    if (request.count() != words) {
      throw ErrorReply.arity(request.word(0) + "|" + request.word(1));
    }
  }

  private static Command add(
      String name, int arity, Command.Kind kind, int lastKey, Command.Handler handler) {
    Command command = new Command(name, arity, kind, lastKey, handler);
    BY_NAME.put(name, command);
    return command;
  }
}
