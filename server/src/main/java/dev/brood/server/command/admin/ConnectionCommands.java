package dev.brood.server.command.admin;

import static dev.brood.server.session.Command.CommandKind.GREETING;
import static dev.brood.server.session.Command.CommandKind.READ;
import static dev.brood.server.session.Command.CommandKind.STATUS;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Passwords;
import dev.brood.server.session.Permission;
import dev.brood.server.session.Session;
import dev.brood.server.session.Standing;
import dev.brood.server.store.Key;

/** The commands with which clients greet, identify themselves and leave. */
public final class ConnectionCommands {
  private ConnectionCommands() {}

  public static void register(CommandTable table) {
    table.add("hello", -1, GREETING, 0, ConnectionCommands::hello);
    table.add("auth", -2, GREETING, 0, ConnectionCommands::auth);
    table.add("quit", -1, GREETING, 0, ConnectionCommands::quit);
    table.add("reset", 1, GREETING, 0, ConnectionCommands::reset);
    // As in Redis, PING gets LOADING, so that it can serve as a check of readiness.
    table.add("ping", -1, READ, 0, ConnectionCommands::ping);
    table.add("echo", 2, STATUS, 0, (s, r) -> s.out.bulk(r.copy(1)));
    table.add("select", 2, STATUS, 0, ConnectionCommands::select);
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
        name = ClientCommands.label(request, ++at, "Client names");
      } else {
        throw new ErrorReply("ERR Syntax error in HELLO option '" + request.text(at) + "'");
      }
    }
    if (!session.isAuthenticated()) {
      throw new ErrorReply(
          "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO"
              + " <proto> AUTH <user> <pass> option can be used");
    }
    session.name = name;
    out.useProtocol((int) version);
    out.map(7);
    out.field("server", "redis");
    out.field("version", Info.REDIS_VERSION);
    out.field("proto", version);
    out.field("id", session.id);
    out.field("mode", "standalone");
    Standing standing = session.engine.standing();
    out.field("role", standing == null || standing.leads() ? "master" : "replica");
    out.bulk("modules");
    ServerCommands.listModules(out);
  }

  static void auth(Session session, Request request) {
    if (request.count() > 3) {
      throw ErrorReply.syntax();
    }
    boolean namesUser = request.count() == 3;
    if (!namesUser && session.engine.passwords == null) {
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
    session.access = session.engine.initialAccess();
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

  private static void authenticate(Session session, String user, byte[] attempt) {
    Passwords passwords = session.engine.passwords;
    Permission access = passwords == null ? Permission.FULL : passwords.check(attempt);
    if (!user.equals("default") || access == Permission.NONE) {
      session.engine.counters.failedLogins++;
      throw new ErrorReply("WRONGPASS invalid username-password pair or user is disabled.");
    }
    session.access = access;
  }
}
