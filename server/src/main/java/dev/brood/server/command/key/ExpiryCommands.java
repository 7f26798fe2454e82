package dev.brood.server.command.key;

import static dev.brood.server.session.Command.CommandKind.READ;
import static dev.brood.server.session.Command.CommandKind.WRITE;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Session;
import dev.brood.server.store.Entry;
import java.util.HashSet;
import java.util.Set;

/** The commands that set and report when a key expires. */
public final class ExpiryCommands {
  private static final Set<String> CONDITIONS = Set.of("nx", "xx", "gt", "lt");

  /** How a command counts time. */
  public enum Unit {
    SECONDS_LEFT(1000, true),
    MILLIS_LEFT(1, true),
    EPOCH_SECONDS(1000, false),
    EPOCH_MILLIS(1, false);

    private final int millis;
    private final boolean relative;

    Unit(int millis, boolean relative) {
      this.millis = millis;
      this.relative = relative;
    }

    public long deadline(Session session, Request request, long time) {
      try {
        long deadline = Math.addExact(origin(session), Math.multiplyExact(time, millis));
        return Math.min(deadline, Entry.NO_DEADLINE - 1);
      } catch (ArithmeticException e) {
        throw new ErrorReply("ERR invalid expire time in '" + request.word(0) + "' command");
      }
    }

    private long time(Session session, long deadline) {
      long span = deadline - origin(session);
      return span / millis + (span % millis * 2 >= millis ? 1 : 0);
    }

    private long origin(Session session) {
      return relative ? session.keyspace.now() : 0;
    }
  }

  private ExpiryCommands() {}

  public static void register(CommandTable table) {
    table.add("expire", -3, WRITE, 1, (s, r) -> expire(s, r, Unit.SECONDS_LEFT));
    table.add("pexpire", -3, WRITE, 1, (s, r) -> expire(s, r, Unit.MILLIS_LEFT));
    table.add("expireat", -3, WRITE, 1, (s, r) -> expire(s, r, Unit.EPOCH_SECONDS));
    table.add("pexpireat", -3, WRITE, 1, (s, r) -> expire(s, r, Unit.EPOCH_MILLIS));
    table.add("ttl", 2, READ, 1, (s, r) -> report(s, r, Unit.SECONDS_LEFT));
    table.add("pttl", 2, READ, 1, (s, r) -> report(s, r, Unit.MILLIS_LEFT));
    table.add("expiretime", 2, READ, 1, (s, r) -> report(s, r, Unit.EPOCH_SECONDS));
    table.add("pexpiretime", 2, READ, 1, (s, r) -> report(s, r, Unit.EPOCH_MILLIS));
    table.add("persist", 2, WRITE, 1, ExpiryCommands::persist);
  }

  static void expire(Session session, Request request, Unit unit) {
    Set<String> given = conditions(request);
    long deadline = unit.deadline(session, request, request.integer(2));
    Entry entry = session.find(request, 1);
    boolean applies = entry != null && allow(given, entry.deadline(), deadline);
    if (entry != null && applies) {
      session.keyspace.setDeadline(entry, deadline);
    }
    session.out.bit(applies);
  }

  static void report(Session session, Request request, Unit unit) {
    Entry entry = session.find(request, 1);
    if (entry == null || entry.deadline() == Entry.NO_DEADLINE) {
      session.out.integer(entry == null ? -2 : -1);
    } else {
      session.out.integer(unit.time(session, entry.deadline()));
    }
  }

  static void persist(Session session, Request request) {
    Entry entry = session.find(request, 1);
    if (entry == null || entry.deadline() == Entry.NO_DEADLINE) {
      session.out.bit(false);
    } else {
      session.keyspace.setDeadline(entry, Entry.NO_DEADLINE);
      session.out.bit(true);
    }
  }

  private static Set<String> conditions(Request request) {
    Set<String> given = new HashSet<>();
    for (int at = 3; at < request.count(); at++) {
      if (!CONDITIONS.contains(request.word(at))) {
        throw new ErrorReply("ERR Unsupported option " + request.text(at));
      }
      given.add(request.word(at));
    }
    if (given.contains("nx") && given.size() > 1) {
      throw new ErrorReply("ERR NX and XX, GT or LT options at the same time are not compatible");
    }
    if (given.contains("gt") && given.contains("lt")) {
      throw new ErrorReply("ERR GT and LT options at the same time are not compatible");
    }
    return given;
  }

  private static boolean allow(Set<String> conditions, long current, long wanted) {
    return !conditions.contains(current == Entry.NO_DEADLINE ? "xx" : "nx")
        && !(conditions.contains("gt") && wanted <= current)
        && !(conditions.contains("lt") && wanted >= current);
  }
}
