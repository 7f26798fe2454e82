package dev.brood.server.command.admin;

import static dev.brood.server.session.Command.CommandKind.STATUS;
import static java.util.stream.Collectors.joining;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Session;
import dev.brood.server.session.Subcommands;
import io.netty.util.NetUtil;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** CLIENT, with which connections are named and listed. */
public final class ClientCommands {
  private ClientCommands() {}

  public static void register(CommandTable table) {
    Subcommands client =
        new Subcommands()
            .add("ID", 2, "Give this connection's number.", (s, r) -> s.out.integer(s.id))
            .add("INFO", 2, "Describe this connection.", (s, r) -> s.out.verbatim(describe(s)))
            .add(
                "LIST [TYPE <type> | ID <id> [<id> ...]]",
                -2,
                "Describe all connections, or some. Every one here is of the type NORMAL.",
                ClientCommands::list)
            .add("GETNAME", 2, "Give this connection's name.", ClientCommands::getName)
            .add("SETNAME <name>", 3, "Name this connection.", ClientCommands::setName)
            .add(
                "SETINFO <LIB-NAME | LIB-VER> <text>",
                4,
                "Say which client library this connection uses.",
                ClientCommands::setInfo);
    table.add("client", -2, STATUS, 0, client);
  }

  /** Text that CLIENT LIST shows, and so must not be able to fake a field or a line. */
  static String label(Request request, int index, String what) {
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

  private static void getName(Session session, Request unused) {
    if (session.name.isEmpty()) {
      session.out.nil();
    } else {
      session.out.bulk(session.name);
    }
  }

  private static void setName(Session session, Request request) {
    session.name = label(request, 2, "Client names");
    session.out.ok();
  }

  private static void setInfo(Session session, Request request) {
    switch (request.word(2)) {
      case "lib-name" -> session.libraryName = label(request, 3, "lib-name");
      case "lib-ver" -> session.libraryVersion = label(request, 3, "lib-ver");
      default -> throw new ErrorReply("ERR Unrecognized option '" + request.text(2) + "'");
    }
    session.out.ok();
  }

  private static void list(Session session, Request request) {
    session.out.verbatim(
        session.engine.sessions.stream()
            .filter(selection(request))
            .map(ClientCommands::describe)
            .collect(joining()));
  }

  private static Predicate<Session> selection(Request request) {
    if (request.count() == 2) {
      return session -> true;
    }
    if (request.count() == 4 && request.is(2, "type")) {
      return switch (request.word(3)) {
        case "normal" -> session -> true;
        case "master", "replica", "slave", "pubsub" -> session -> false;
        default -> throw new ErrorReply("ERR Unknown client type '" + request.text(3) + "'");
      };
    }
    if (request.count() < 4 || !request.is(2, "id")) {
      throw ErrorReply.syntax();
    }
    Set<Long> ids = new HashSet<>();
    for (int at = 3; at < request.count(); at++) {
      ids.add(request.integer(at, "ERR Invalid client ID"));
    }
    return session -> ids.contains(session.id);
  }

  /**
   * Has the fields of Redis 7.2, in its order, because some clients fail if one is missing. Those
   * that mean nothing here have their idle values.
   */
  private static String describe(Session session) {
    Session.Socket socket = session.link.socket();
    return String.format(
        Locale.ROOT,
        "id=%d addr=%s laddr=%s fd=-1 name=%s age=%d idle=%d flags=%s db=%d sub=0 psub=0 ssub=0"
            + " multi=%d qbuf=%d qbuf-free=0 argv-mem=0 multi-mem=%d rbs=0 rbp=0 obl=0 oll=0"
            + " omem=%d tot-mem=%d events=r cmd=%s user=default redir=-1 resp=%d lib-name=%s"
            + " lib-ver=%s\n",
        session.id,
        NetUtil.toSocketAddressString(socket.remote()),
        NetUtil.toSocketAddressString(socket.local()),
        session.name,
        socket.ageSeconds(),
        socket.idleSeconds(),
        session.queuedCommands() >= 0 ? "x" : session.isWaiting() ? "b" : "N",
        session.database,
        session.queuedCommands(),
        socket.requestBytes(),
        session.sizeInBytes(),
        socket.unreadBytes(),
        socket.requestBytes() + session.sizeInBytes() + socket.unreadBytes(),
        Objects.requireNonNullElse(session.lastCommandName(), "NULL"),
        session.out.protocol(),
        session.libraryName,
        session.libraryVersion);
  }
}
