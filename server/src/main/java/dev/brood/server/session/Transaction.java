package dev.brood.server.session;

import static dev.brood.server.session.Command.CommandKind.CONTROL;
import static dev.brood.server.session.Command.CommandKind.READ;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import dev.brood.server.session.Command.CommandKind;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The commands between MULTI and EXEC. They run in one turn of the loop, hence in one commit. */
public final class Transaction {
  /** More than the log takes for a filter that an add creates. */
  private static final int IMAGE_BYTES = 1024;

  private final List<Queued> queue = new ArrayList<>();
  private int calls;
  private long bytes;
  private boolean spoilt;

  private record Queued(Command command, Request request) {}

  private Transaction() {}

  public static void register(CommandTable table) {
    table.add("multi", 1, CONTROL, 0, Transaction::begin);
    table.add("exec", 1, CONTROL, 0, Transaction::execute);
    table.add("discard", 1, CONTROL, 0, Transaction::discard);
    table.add("watch", -2, CONTROL, -1, Transaction::watch);
    table.add("unwatch", 1, READ, 0, Transaction::unwatch);
  }

  static void begin(Session session, Request unused) {
    if (session.transaction != null) {
      throw new ErrorReply("ERR MULTI calls can not be nested");
    }
    session.transaction = new Transaction();
    session.out.ok();
  }

  static void discard(Session session, Request unused) {
    if (session.transaction == null) {
      throw new ErrorReply("ERR DISCARD without MULTI");
    }
    session.reset();
    session.out.ok();
  }

  static void watch(Session session, Request request) {
    if (session.transaction != null) {
      throw new ErrorReply("ERR WATCH inside MULTI is not allowed");
    }
    for (Key key : session.allKeys(request)) {
      session.keyspace.watch(session.watch, key);
    }
    session.out.ok();
  }

  static void unwatch(Session session, Request unused) {
    session.keyspace.unwatch(session.watch);
    session.out.ok();
  }

  static void execute(Session session, Request unused) {
    Transaction transaction = session.transaction;
    if (transaction == null) {
      throw new ErrorReply("ERR EXEC without MULTI");
    }
    Map<Key, Long> writes = transaction.writesByKey(session.database);
    // Once it has begun, a transaction could wait for a busy key only by holding everybody up.
    writes.forEach(
        (key, count) -> {
          Entry entry = session.keyspace.find(key);
          if (entry != null) {
            session.keyspace.requireReadyFor(entry, count);
          }
        });
    session.transaction = null;
    boolean changed = session.keyspace.unwatch(session.watch);
    if (transaction.spoilt) {
      throw new ErrorReply("EXECABORT Transaction discarded because of previous errors.");
    }
    if (changed) {
      session.out.nilArray();
    } else {
      transaction.reserveLog(session, writes.size());
      transaction.run(session);
    }
  }

  /** Queues a command, unless it is one that runs at once. */
  boolean queues(Session session, Command command, Request request) {
    if (command.kind() == CommandKind.CONTROL || request.is(0, "quit") || request.is(0, "reset")) {
      return false;
    }
    int limit = session.engine.policy.limits().queuedCommands();
    if (calls == limit) {
      throw new ErrorReply("ERR the transaction is over the limit of " + limit + " commands");
    }
    if (!spoilt) {
      Request kept = request.detached();
      queue.add(new Queued(command, kept));
      calls += kept.calls();
      bytes += kept.sizeInBytes() + 32;
    }
    for (int i = 0; i < request.calls(); i++) {
      session.out.status("QUEUED");
    }
    return true;
  }

  void spoil() {
    spoilt = true;
    queue.clear();
    calls = 0;
    bytes = 0;
  }

  int size() {
    return calls;
  }

  /** How many more calls it may queue. */
  int room(Session session) {
    return session.engine.policy.limits().queuedCommands() - calls;
  }

  long sizeInBytes() {
    return bytes;
  }

  private void run(Session session) {
    int mark = session.out.size();
    boolean overflowed = false;
    session.out.array(calls);
    session.inExec = true;
    try {
      for (Queued queued : queue) {
        session.run(queued.command, queued.request);
        // The transaction must run whole, even if its reply cannot be kept.
        if (session.out.size() > session.link.replyRoom()) {
          overflowed = true;
          session.out.truncate(mark);
        }
      }
    } finally {
      session.inExec = false;
    }
    if (overflowed) {
      session.out.truncate(mark);
      session.link.end(
          "ERR the transaction ran, but its reply is over the limit on unread replies");
    }
  }

  /** No write reserves more than this, apart from a new filter's image: items become hashes. */
  private static long logBytes(Request request) {
    long bytes = 64;
    for (int i = 0; i < request.count(); i++) {
      bytes += 20 + (i == 1 ? 2 : 1) * Math.min(request.length(i), Key.MAX_BYTES);
    }
    return bytes;
  }

  /** So that a full disk refuses the whole transaction rather than its second half. */
  private void reserveLog(Session session, int keys) {
    long logBytes = 0;
    for (Queued queued : queue) {
      logBytes += queued.command.kind() == CommandKind.WRITE ? logBytes(queued.request) : 0;
    }
    if (logBytes > 0) {
      session.keyspace.journal().reserve(logBytes + (long) keys * IMAGE_BYTES);
    }
  }

  /** For each first key of a command, at least as many writes as the transaction makes to it. */
  private Map<Key, Long> writesByKey(int database) {
    Map<Key, Long> writes = new HashMap<>();
    for (Queued queued : queue) {
      if (queued.command.lastKey() != 0 && queued.request.count() > 1) {
        long count = queued.command.kind() == CommandKind.WRITE ? queued.request.count() - 2 : 0;
        writes.merge(new Key(database, queued.request.copy(1)), count, Long::sum);
      }
    }
    return writes;
  }
}
