package dev.brood.server.command.admin;

import static dev.brood.server.session.Command.CommandKind.STATUS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.brood.server.command.key.Glob;
import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.session.Command;
import dev.brood.server.session.Command.CommandKind;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Session;
import dev.brood.server.session.Subcommands;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** COMMAND, which describes the command table. */
public final class Catalogue implements Command.Handler {
  private static final Set<String> CONNECTION =
      Set.of("auth", "client", "command", "echo", "hello", "ping", "quit", "reset", "select");
  private static final Set<String> TRANSACTION =
      Set.of("discard", "exec", "multi", "unwatch", "watch");

  private final CommandTable table;
  private final Subcommands subcommands;

  private Catalogue(CommandTable table) {
    this.table = table;
    subcommands =
        new Subcommands()
            .add("COUNT", 2, "Count the commands.", (s, r) -> s.out.integer(table.all().size()))
            .add(
                "LIST [FILTERBY <MODULE name | ACLCAT category | PATTERN pattern>]",
                -2,
                "Give the names of all commands, or of some.",
                this::list)
            .add("INFO [<name> ...]", -2, "Describe these commands, or all.", this::info)
            .add("DOCS [<name> ...]", -2, "Give an empty map.", (s, r) -> s.out.map(0));
  }

  public static void register(CommandTable table) {
    table.add("command", -1, STATUS, 0, new Catalogue(table));
  }

  @Override
  public void run(Session session, Request request) throws IOException {
    if (request.count() == 1) {
      info(session, request);
    } else {
      subcommands.run(session, request);
    }
  }

  private void list(Session session, Request request) {
    List<Command> commands = table.all().stream().filter(selection(request)).toList();
    session.out.array(commands.size());
    commands.forEach(command -> session.out.bulk(command.name()));
  }

  private static Predicate<Command> selection(Request request) {
    if (request.count() == 2) {
      return command -> true;
    }
    if (request.count() != 5 || !request.is(2, "filterby")) {
      throw ErrorReply.syntax();
    }
    String value = request.word(4);
    return switch (request.word(3)) {
      case "module" -> command -> value.equals(Info.MODULE) && isRedisBlooms(command);
      case "aclcat" -> command -> categories(command).contains("@" + value);
      case "pattern" -> {
        Glob pattern = new Glob(value.getBytes(ISO_8859_1));
        yield command -> pattern.matches(command.name().getBytes(ISO_8859_1));
      }
      default -> throw ErrorReply.syntax();
    };
  }

  private void info(Session session, Request request) {
    Replies out = session.out;
    if (request.count() <= 2) {
      out.array(table.all().size());
      table.all().forEach(command -> describe(out, command));
    } else {
      out.array(request.count() - 2);
      for (int at = 2; at < request.count(); at++) {
        describe(out, table.named(request.word(at)));
      }
    }
  }

  private static void describe(Replies out, @Nullable Command command) {
    if (command == null) {
      out.nil();
      return;
    }
    boolean hasKeys = command.lastKey() != 0;
    out.array(10);
    out.bulk(command.name());
    out.integer(command.arity());
    words(out, flags(command));
    out.integer(hasKeys ? 1 : 0); // The first key.
    out.integer(command.lastKey());
    out.integer(hasKeys ? 1 : 0); // The step between keys.
    words(out, categories(command));
    // No tips, key specifications or subcommands.
    for (int i = 0; i < 3; i++) {
      out.set(0);
    }
  }

  private static List<String> flags(Command command) {
    if (command.runsWhileLoading()) {
      return command.kind() == CommandKind.GREETING
          ? List.of("loading", "no_auth")
          : List.of("loading");
    }
    return List.of(
        command.isReadOnly()
            ? "readonly"
            : command.kind() == CommandKind.ADMIN ? "admin" : "write");
  }

  /** Those of Redis's ACL categories that say what a command is about, and whether it writes. */
  private static List<String> categories(Command command) {
    String name = command.name();
    if (CONNECTION.contains(name)) {
      return List.of("@connection");
    } else if (TRANSACTION.contains(name)) {
      return List.of("@transaction");
    } else if (command.kind() == CommandKind.ADMIN || name.equals("lastsave")) {
      return List.of("@admin");
    } else if (command.kind() == STATUS) {
      return List.of();
    }
    return List.of(
        name.startsWith("cf.") ? "@cuckoo" : name.startsWith("bf.") ? "@bloom" : "@keyspace",
        command.isReadOnly() ? "@read" : "@write");
  }

  private static boolean isRedisBlooms(Command command) {
    return command.name().contains(".");
  }

  private static void words(Replies out, List<String> words) {
    out.set(words.size());
    words.forEach(out::status);
  }
}
