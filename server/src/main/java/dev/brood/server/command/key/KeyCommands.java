package dev.brood.server.command.key;

import static dev.brood.server.session.Command.CommandKind.READ;
import static dev.brood.server.session.Command.CommandKind.WRITE;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.ErrorTexts;
import dev.brood.server.session.Session;
import dev.brood.server.session.Subcommands;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Key;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Redis's commands on keys, for a keyspace that holds only filters. */
public final class KeyCommands {
  private KeyCommands() {}

  public static void register(CommandTable table) {
    table.add("del", -2, WRITE, -1, KeyCommands::delete);
    table.add("unlink", -2, WRITE, -1, KeyCommands::delete);
    table.add("exists", -2, READ, -1, KeyCommands::exists);
    table.add("touch", -2, READ, -1, KeyCommands::exists);
    table.add("type", 2, READ, 1, KeyCommands::type);
    table.add("rename", 3, WRITE, 2, (s, r) -> rename(s, r, false));
    table.add("renamenx", 3, WRITE, 2, (s, r) -> rename(s, r, true));
    table.add("keys", 2, READ, 0, KeyCommands::keys);
    table.add("scan", -2, READ, 0, KeyCommands::scan);
    table.add("dbsize", 1, READ, 0, (s, r) -> s.out.integer(s.keyspace.size(s.database)));
    table.add("flushdb", -1, WRITE, 0, (s, r) -> flush(s, r, false));
    table.add("flushall", -1, WRITE, 0, (s, r) -> flush(s, r, true));
    table.add(
        "memory",
        -2,
        READ,
        0,
        new Subcommands()
            .add(
                "USAGE <key> [SAMPLES <count>]",
                -3,
                "Give the bytes that a key and its filter take.",
                KeyCommands::memoryUsage));
    table.add("get", 2, READ, 1, KeyCommands::get);
    table.add("copy", -3, READ, 2, KeyCommands::copy);
  }

  static void delete(Session session, Request request) {
    List<Key> keys = session.allKeys(request);
    // So that a full disk refuses the whole command rather than its second half.
    session
        .keyspace
        .journal()
        .reserveForDeletion(keys.stream().mapToLong(key -> 20 + key.name().length).sum());
    int deleted = 0;
    for (Key key : keys) {
      session.engine.uploads.drop(key);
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
        session.allKeys(request).stream()
            .filter(key -> session.keyspace.find(key) != null)
            .count());
  }

  static void type(Session session, Request request) {
    Entry entry = session.find(request, 1);
    session.out.status(entry == null ? "none" : entry.value().type().redisName);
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
      session.keyspace.rename(entry, target);
      session.engine.uploads.drop(target);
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
    session.keyspace.journal().reserveForDeletion(20L * Key.DATABASES);
    for (int database = 0; database < Key.DATABASES; database++) {
      if (everyDatabase || database == session.database) {
        int emptied = database;
        session.engine.uploads.dropIf(upload -> upload.key.database() == emptied);
        session.keyspace.flush(database);
      }
    }
    session.out.ok();
  }

  static void keys(Session session, Request request) {
    List<byte[]> names = new ArrayList<>();
    collect(session, 0, Long.MAX_VALUE, new Glob(request.copy(1)), "", names);
    replyWith(session, names);
  }

  static void scan(Session session, Request request) {
    long cursor = request.integer(1, "ERR invalid cursor");
    if (cursor < 0) {
      throw new ErrorReply("ERR invalid cursor");
    }
    Glob pattern = Glob.ANY;
    long count = 10;
    String type = "";
    for (int at = 2; at < request.count(); at += 2) {
      switch (at + 1 < request.count() ? request.word(at) : "") {
        case "match" -> pattern = new Glob(request.copy(at + 1));
        case "count" -> count = request.integer(at + 1);
        case "type" -> type = request.text(at + 1);
        default -> throw ErrorReply.syntax();
      }
      if (count < 1) {
        throw ErrorReply.syntax();
      }
    }
    List<byte[]> names = new ArrayList<>();
    long next = collect(session, cursor, count, pattern, type, names);
    session.out.array(2);
    session.out.bulk(Long.toString(next));
    replyWith(session, names);
  }

  static void memoryUsage(Session session, Request request) {
    if (request.count() > 3 && !(request.count() == 5 && request.is(3, "samples"))) {
      throw ErrorReply.syntax();
    }
    Entry entry = session.find(request, 2);
    if (entry == null) {
      session.out.nil();
    } else {
      session.out.integer(entry.sizeInBytes());
    }
  }

  /** Nil for a missing key would read as "not there" to a client that came to the wrong server. */
  private static void get(Session session, Request request) {
    throw new ErrorReply(
        session.find(request, 1) != null
            ? ErrorTexts.WRONG_TYPE
            : "ERR Brood holds only filters, and no strings; use BF.EXISTS or CF.EXISTS");
  }

  static void copy(Session session, Request request) {
    if (session.find(request, 1) != null) {
      throw new ErrorReply("ERR not supported for this module key");
    }
    session.out.integer(0);
  }

  /** Looks at so many entries from the cursor, and returns the next cursor, or 0 at the end. */
  private static long collect(
      Session session, long cursor, long count, Glob glob, String type, List<byte[]> names) {
    long left = count;
    for (Iterator<Entry> all = session.keyspace.scan(session.database, cursor).iterator();
        all.hasNext(); ) {
      Entry entry = all.next();
      if (left-- == 0) {
        return entry.order();
      }
      if (session.keyspace.isLive(entry)
          && (type.isEmpty() || type.equalsIgnoreCase(entry.value().type().redisName))
          && glob.matches(entry.key().name())) {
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
