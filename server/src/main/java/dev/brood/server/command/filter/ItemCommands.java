package dev.brood.server.command.filter;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import dev.brood.server.session.Errors;
import dev.brood.server.session.Session;
import dev.brood.server.store.Entry;
import org.jspecify.annotations.Nullable;

/** The CF commands that add, look up and remove items. */
final class ItemCommands {

  private enum Added {
    STORED,
    PRESENT,
    FULL,
    OUT_OF_MEMORY
  }

  private ItemCommands() {}

  static void exists(Session session, Request request) {
    lookUp(session, session.findFilter(request), request, 2);
  }

  static void existsEach(Session session, Request request) {
    Entry entry = session.findFilter(request);
    session.out.array(request.count() - 2);
    for (int i = 2; i < request.count(); i++) {
      lookUp(session, entry, request, i);
    }
    session.endBatch();
  }

  static void count(Session session, Request request) {
    Entry entry = session.findFilter(request);
    session.out.integer(entry == null ? 0 : entry.filter().count(hash(entry, request, 2)));
  }

  static void remove(Session session, Request request) {
    Entry entry = session.requireFilter(request, "Not found");
    boolean found = session.keyspace.remove(entry, hash(entry, request, 2));
    session.engine.counters.missedRemoves += found ? 0 : 1;
    session.out.flag(found);
  }

  static void add(Session session, Request request, boolean onlyIfAbsent) {
    Entry entry = session.findFilter(request);
    if (entry == null) {
      entry = Creation.createForAdd(session, request, 0);
    }
    Added added = store(session, entry, hash(entry, request, 2), onlyIfAbsent);
    if (added == Added.FULL || added == Added.OUT_OF_MEMORY) {
      throw new ErrorReply(added == Added.FULL ? "Filter is full" : Errors.NO_MEMORY);
    }
    session.out.flag(added == Added.STORED);
  }

  static void insert(Session session, Request request, boolean onlyIfAbsent) {
    long capacity = 0;
    boolean mayCreate = true;
    int at = 2;
    for (; at < request.count() && !request.is(at, "items"); at++) {
      if (request.is(at, "nocreate")) {
        mayCreate = false;
      } else if (!request.is(at, "capacity")) {
        throw new ErrorReply("Unknown argument received");
      } else if (++at < request.count()) {
        capacity = Creation.insertCapacity(request, at);
      }
    }
    if (++at >= request.count()) {
      throw ErrorReply.arity(request.word(0));
    }
    Entry entry =
        mayCreate ? session.findFilter(request) : session.requireFilter(request, Errors.NOT_FOUND);
    if (entry == null) {
      entry = Creation.createForAdd(session, request, capacity);
    }
    session.out.array(request.count() - at);
    for (; at < request.count(); at++) {
      Added added = store(session, entry, hash(entry, request, at), onlyIfAbsent);
      if (!onlyIfAbsent && session.out.protocol() == 3) {
        session.out.flag(added == Added.STORED);
      } else {
        session.out.integer(added == Added.STORED ? 1 : added == Added.PRESENT ? 0 : -1);
      }
    }
  }

  private static Added store(Session session, Entry entry, long hash, boolean onlyIfAbsent) {
    if (onlyIfAbsent && entry.filter().contains(hash)) {
      return Added.PRESENT;
    }
    Added refusal = Added.OUT_OF_MEMORY;
    if (session.engine.hasMemoryFor(0) || entry.filter().isWithinEstimate()) {
      try {
        if (session.keyspace.add(entry, hash)) {
          return Added.STORED;
        }
        refusal = Added.FULL;
      } catch (OutOfMemoryError e) {
        // The filter is whole, and the items before this one are stored and must be reported.
        refusal = Added.OUT_OF_MEMORY;
      }
    }
    session.engine.counters.refusedAdds++;
    return refusal;
  }

  private static void lookUp(Session session, @Nullable Entry entry, Request request, int index) {
    if (entry == null) {
      session.endBatch();
      session.out.flag(false);
    } else {
      session.engine.lookups.add(entry.filter(), hash(entry, request, index), session.out);
    }
  }

  private static long hash(Entry entry, Request request, int index) {
    return entry
        .filter()
        .hasher()
        .hash(request.array(), request.offset(index), request.length(index));
  }
}
