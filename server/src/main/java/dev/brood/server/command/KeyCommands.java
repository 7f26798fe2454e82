package dev.brood.server.command;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Key;
import java.util.ArrayList;
import java.util.List;

/** Redis's commands on keys, for a keyspace that holds only filters. */
final class KeyCommands {
  private static final String TYPE = "MBbloomCF";

  private KeyCommands() {}

  static void delete(Session session, Request request) {
    int deleted = 0;
    for (Key key : allKeys(session, request)) {
      session.engine.uploads.abort(key);
      Entry entry = session.keyspace.find(key);
      if (entry != null) {
        session.keyspace.delete(entry);
        deleted++;
      }
    }
    session.out.integer(deleted);
  }

  static void exists(Session session, Request request) {
    session.out.integer(
        allKeys(session, request).stream()
            .filter(key -> session.keyspace.find(key) != null)
            .count());
  }

  static void type(Session session, Request request) {
    session.out.status(session.find(request, 1) == null ? "none" : TYPE);
  }

  static void rename(Session session, Request request, boolean onlyIfVacant) {
    Key target = session.key(request, 2);
    Entry entry = session.find(request, 1);
    if (entry == null) {
      throw new ErrorReply("ERR no such key");
    }
    Entry replaced = session.keyspace.find(target);
    boolean moves = onlyIfVacant ? replaced == null : replaced != entry;
    if (moves) {
      session.engine.uploads.abort(target);
      session.keyspace.rename(entry, target);
    }
    if (onlyIfVacant) {
      session.out.bit(moves);
    } else {
      session.out.ok();
    }
  }

  static void flush(Session session, Request request, boolean everyDatabase) {
    if (request.count() > 2
        || (request.count() == 2 && !request.is(1, "sync") && !request.is(1, "async"))) {
      throw ErrorReply.syntax();
    }
    session.keyspace.journal().reserve(20L * Key.DATABASES);
    for (int database = 0; database < Key.DATABASES; database++) {
      if (everyDatabase || database == session.database) {
        session.engine.uploads.abortAll(database);
        session.keyspace.flush(database);
      }
    }
    session.out.ok();
  }

  static void keys(Session session, Request request) {
    List<byte[]> names = new ArrayList<>();
    collect(session, 0, Long.MAX_VALUE, new Glob(request.copy(1)), names);
    replyWith(session, names);
  }

  static void scan(Session session, Request request) {
    long cursor = request.integer(1, "ERR invalid cursor");
    if (cursor < 0) {
      throw new ErrorReply("ERR invalid cursor");
    }
    Glob pattern = Glob.ANY;
    long count = 10;
    boolean wantsFilters = true;
    for (int at = 2; at < request.count(); at += 2) {
      switch (at + 1 < request.count() ? request.word(at) : "") {
        case "match" -> pattern = new Glob(request.copy(at + 1));
        case "count" -> count = request.integer(at + 1);
        case "type" -> wantsFilters = request.text(at + 1).equalsIgnoreCase(TYPE);
        default -> throw ErrorReply.syntax();
      }
      if (count < 1) {
        throw ErrorReply.syntax();
      }
    }
    List<byte[]> names = new ArrayList<>();
    long next = wantsFilters ? collect(session, cursor, count, pattern, names) : 0;
    session.out.array(2);
    session.out.bulk(Long.toString(next));
    replyWith(session, names);
  }

  static void memory(Session session, Request request) {
    if (!request.is(1, "usage")) {
      throw CommandTable.unknownSubcommand(request);
    }
    CommandTable.requireWords(request, request.count() > 3 && request.is(3, "samples") ? 5 : 3);
    Entry entry = session.find(request, 2);
    if (entry == null) {
      session.out.nil();
    } else {
      session.out.integer(entry.sizeInBytes());
    }
  }

  static void get(Session session, Request request) {
    if (session.find(request, 1) != null) {
      throw new ErrorReply("WRONGTYPE Operation against a key holding the wrong kind of value");
    }
    session.out.nil();
  }

  static void copy(Session session, Request request) {
    if (session.find(request, 1) != null) {
      throw new ErrorReply("ERR not supported for this module key");
    }
    session.out.integer(0);
  }

  /** All are checked before any is used. */
  static List<Key> allKeys(Session session, Request request) {
    List<Key> keys = new ArrayList<>();
    for (int i = 1; i < request.count(); i++) {
      keys.add(session.key(request, i));
    }
    return keys;
  }

  /** Looks at so many entries from the cursor, and returns the next cursor, or 0 at the end. */
  private static long collect(
      Session session, long cursor, long count, Glob glob, List<byte[]> names) {
    long left = count;
    for (Entry entry : session.keyspace.scan(session.database, cursor)) {
      if (left-- == 0) {
        return entry.order();
      }
      if (session.keyspace.isLive(entry) && glob.matches(entry.key().name())) {
        names.add(entry.key().name());
      }
    }
    return 0;
  }

  private static void replyWith(Session session, List<byte[]> names) {
    if (names.stream().mapToLong(name -> name.length).sum() > session.link.replyRoom()) {
      throw new ErrorReply("ERR the keys are too many for one reply; use SCAN with a small COUNT");
    }
    session.out.array(names.size());
    names.forEach(session.out::bulk);
  }
}
