package dev.brood.server.command.admin;

import static dev.brood.server.session.Command.Kind.GREETING;
import static dev.brood.server.session.Command.Kind.READ;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Password;
import dev.brood.server.session.Session;
import dev.brood.server.store.Key;
import java.util.Locale;
import java.util.stream.Collectors;

/** The commands with which clients greet, identify themselves and leave. */
public final class ConnectionCommands {
  private ConnectionCommands() {}

  public static void register(CommandTable table) {
    table.add("hello", -1, GREETING, 0, ConnectionCommands::hello);
    table.add("auth", -2, GREETING, 0, ConnectionCommands::auth);
    table.add("quit", -1, GREETING, 0, ConnectionCommands::quit);
    table.add("reset", 1, GREETING, 0, ConnectionCommands::reset);
    table.add("ping", -1, READ, 0, ConnectionCommands::ping);
    table.add("echo", 2, READ, 0, (s, r) -> s.out.bulk(r.copy(1)));
    table.add("select", 2, READ, 0, ConnectionCommands::select);
    table.add("client", -2, READ, 0, ConnectionCommands::client);
  }

  static void hello(Session session, Request request) {
    Replies out = session.out;
    long version =
        request.count() == 1
            ? out.protocol()
            : request.integer(1, "ERR Protocol version is not an integer or out of range");
    if (version != 2 && version != 3) {
      throw new ErrorReply("NOPROTO unsupported protocol version");
    }
    String name = session.name;
    for (int at = 2; at < request.count(); at++) {
      if (request.is(at, "auth") && at + 2 < request.count()) {
        authenticate(session, request.text(at + 1), request.copy(at + 2));
        at += 2;
      } else if (request.is(at, "setname") && at + 1 < request.count()) {
        name = label(request, ++at, "Client names");
      } else {
        throw new ErrorReply("ERR Syntax error in HELLO option '" + request.text(at) + "'");
      }
    }
    if (!session.authenticated) {
      throw new ErrorReply(
          "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO"
              + " <proto> AUTH <user> <pass> option can be used");
    }
    session.name = name;
    out.useProtocol((int) version);
    out.map(7);
    ServerCommands.field(out, "server", "redis");
    ServerCommands.field(out, "version", Info.REDIS_VERSION);
    ServerCommands.field(out, "proto", version);
    ServerCommands.field(out, "id", session.id);
    ServerCommands.field(out, "mode", "standalone");
    ServerCommands.field(out, "role", "master");
    out.bulk("modules");
    ServerCommands.listModules(out);
  }

  static void auth(Session session, Request request) {
    if (request.count() > 3) {
      throw ErrorReply.syntax();
    }
    boolean namesUser = request.count() == 3;
    if (!namesUser && session.engine.policy.password() == null) {
      throw new ErrorReply("ERR AUTH <password> called without any password configured");
    }
    authenticate(
        session, namesUser ? request.text(1) : "default", request.copy(request.count() - 1));
    session.out.ok();
  }

  static void quit(Session session, Request unused) {
    session.out.ok();
    session.link.end(null);
  }

  static void reset(Session session, Request unused) {
    session.reset();
    session.database = 0;
    session.name = "";
    session.authenticated = session.engine.policy.password() == null;
    session.out.useProtocol(2);
    session.out.status("RESET");
  }

  static void ping(Session session, Request request) {
    switch (request.count()) {
      case 1 -> session.out.status("PONG");
      case 2 -> session.out.bulk(request.copy(1));
      default -> throw ErrorReply.arity("ping");
    }
  }

  static void select(Session session, Request request) {
    long database = request.integer(1);
    if (database < 0 || database >= Key.DATABASES) {
      throw new ErrorReply("ERR DB index is out of range");
    }
    session.database = (int) database;
    session.out.ok();
  }

  static void client(Session session, Request request) {
    Replies out = session.out;
    switch (request.word(1)) {
      case "id" -> out.integer(session.id);
      case "info" -> out.verbatim(describe(session));
      case "list" ->
          out.verbatim(
              session.engine.sessions.stream()
                  .map(ConnectionCommands::describe)
                  .collect(Collectors.joining()));
      case "getname" -> {
        if (session.name.isEmpty()) {
          out.nil();
        } else {
          out.bulk(session.name);
        }
      }
      case "setname" -> {
        CommandTable.requireWords(request, 3);
        session.name = label(request, 2, "Client names");
        out.ok();
      }
      case "setinfo" -> {
        CommandTable.requireWords(request, 4);
        switch (request.word(2)) {
          case "lib-name" -> session.libraryName = label(request, 3, "lib-name");
          case "lib-ver" -> session.libraryVersion = label(request, 3, "lib-ver");
          default -> throw new ErrorReply("ERR Unrecognized option '" + request.text(2) + "'");
        }
        out.ok();
      }
      default -> throw CommandTable.unknownSubcommand(request);
    }
  }

  private static void authenticate(Session session, String user, byte[] attempt) {
    Password password = session.engine.policy.password();
    if (!user.equals("default") || (password != null && !password.matches(attempt))) {
      throw new ErrorReply("WRONGPASS invalid username-password pair or user is disabled.");
    }
    session.authenticated = true;
  }

  /** Text that CLIENT LIST shows, and so must not be able to fake a field or a line. */
  private static String label(Request request, int index, String what) {
    String text = request.text(index);
    if (!text.matches("[!-~]*")) {
      throw new ErrorReply(
          "ERR " + what + " cannot contain spaces, newlines or special characters.");
    }
    if (text.length() < request.length(index)) {
      throw new ErrorReply("ERR " + what + " cannot be over " + text.length() + " bytes.");
    }
    return text;
  }

  private static String describe(Session session) {
    return String.format(
        Locale.ROOT,
        "id=%d addr=%s name=%s db=%d resp=%d lib-name=%s lib-ver=%s\n",
        session.id,
        session.link.address(),
        session.name,
        session.database,
        session.out.protocol(),
        session.libraryName,
        session.libraryVersion);
  }
}
