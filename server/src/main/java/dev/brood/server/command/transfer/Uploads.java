package dev.brood.server.command.transfer;

import dev.brood.server.command.key.ExpiryCommands;
import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import dev.brood.server.session.Errors;
import dev.brood.server.session.Session;
import dev.brood.server.session.Transfers.Transfer;
import dev.brood.server.store.Dump;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Key;
import dev.brood.server.store.Value;
import java.io.IOException;
import java.util.Arrays;

/**
 * LOADCHUNK and RESTORE. Bytes gather in a spool, outside the keyspace and the log; the filter
 * enters both in one step, once all of it has been checked and is on disk.
 */
final class Uploads {
  private static final String REDISBLOOM =
      "ERR this is a RedisBloom dump, which only RedisBloom's hashing can read; add the items again";

  /** Redis's type byte for a module's value, which starts its DUMP payload. */
  private static final int REDIS_MODULE_TYPE = 7;

  /** "BEND", with which a filter file ends. */
  private static final int END_MARK = 0x42454E44;

  /** What a load does at its end, besides putting the filter under its key. */
  private record Options(boolean replaces, long deadline, String ifPresent, String ifDamaged) {}

  private Uploads() {}

  static void loadChunk(Session session, Request request, Dialect dialect) throws IOException {
    long position = request.integer(2, dialect.badPosition);
    if (position == 0 && dialect == Dialect.CF) {
      throw new ErrorReply(dialect.badPosition);
    }
    Key key = session.key(request, 1);
    boolean present =
        session.keyspace.find(key) != null && session.findFilter(request, dialect.type) != null;
    Transfer load = session.engine.uploads.get(key);
    if (position == 1) {
      if (present) {
        throw new ErrorReply(Errors.EXISTS);
      }
      if (!startsFilterFile(request)) {
        throw new ErrorReply(
            dialect.isRedisBloomHeader(request.length(3)) ? REDISBLOOM : dialect.badHeader);
      }
      load = begin(session, key, request);
      session.engine.uploads.put(key, load);
    } else if (load == null && !present) {
      throw new ErrorReply(Errors.NOT_FOUND);
    } else if (position < Math.max(1, request.length(3))) {
      throw new ErrorReply(dialect.badData);
    } else if (load == null
        || load.finishing
        || Position.sent(position) != load.bytes - load.firstChunk + request.length(3)) {
      throw new ErrorReply(dialect.misplacedData);
    } else {
      append(session, load, request);
    }
    if (load.tail == END_MARK || Position.isLast(position)) {
      Options options = new Options(false, Entry.NO_DEADLINE, Errors.EXISTS, dialect.badData);
      finish(session, load, Dump.trailer(dialect.type), options);
    } else {
      session.out.ok();
    }
  }

  static void restore(Session session, Request request) throws IOException {
    boolean replaces = false;
    boolean absolute = false;
    for (int at = 4; at < request.count(); at++) {
      if (request.is(at, "replace")) {
        replaces = true;
      } else if (request.is(at, "absttl")) {
        absolute = true;
      } else if ((request.is(at, "idletime") || request.is(at, "freq")) && ++at < request.count()) {
        request.integer(at);
      } else {
        throw ErrorReply.syntax();
      }
    }
    Key key = session.key(request, 1);
    String busy = "BUSYKEY Target key name already exists.";
    if (!replaces && session.keyspace.find(key) != null) {
      throw new ErrorReply(busy);
    }
    long ttl = request.integer(2);
    if (ttl < 0) {
      throw new ErrorReply("ERR Invalid TTL value, must be >= 0");
    }
    ExpiryCommands.Unit unit =
        absolute ? ExpiryCommands.Unit.EPOCH_MILLIS : ExpiryCommands.Unit.MILLIS_LEFT;
    long deadline = ttl == 0 ? Entry.NO_DEADLINE : unit.deadline(session, request, ttl);
    String damaged = "ERR DUMP payload version or checksum are wrong";
    if (!startsFilterFile(request)) {
      boolean fromRedis =
          request.length(3) > 0 && request.array()[request.offset(3)] == REDIS_MODULE_TYPE;
      throw new ErrorReply(fromRedis ? REDISBLOOM : damaged);
    }
    finish(
        session,
        begin(session, key, request),
        new byte[0],
        new Options(replaces, deadline, busy, damaged + ":"));
  }

  private static Transfer begin(Session session, Key key, Request request) throws IOException {
    session.engine.uploads.requireRoom(session.engine, 0, true);
    Transfer load =
        new Transfer(key, session.engine.storage.newSpool(true), session.keyspace.now());
    load.firstChunk = request.length(3);
    append(session, load, request);
    return load;
  }

  /** A failure ends the load, since part of the chunk may have been written. */
  private static void append(Session session, Transfer load, Request request) throws IOException {
    int offset = request.offset(3);
    int length = request.length(3);
    try {
      session.engine.uploads.requireRoom(session.engine, length, false);
      requireMemory(session, load.key, load.bytes + length);
      load.spool.append(out -> out.write(request.array(), offset, length));
    } catch (IOException | ErrorReply e) {
      discard(session, load);
      throw e;
    }
    load.bytes += length;
    load.lastUsed = session.keyspace.now();
    for (int i = Math.max(0, length - Integer.BYTES); i < length; i++) {
      load.tail = load.tail << 8 | (request.array()[offset + i] & 0xFF);
    }
  }

  /** The trailer is what the chunks lack to be a {@link Dump}. */
  private static void finish(Session session, Transfer load, byte[] trailer, Options options)
      throws IOException {
    long bytes = load.bytes;
    load.finishing = true;
    session.engine.promisedBytes += bytes;
    session.offload(
        Long.MAX_VALUE,
        () -> read(session, load, trailer, options),
        value -> install(session, load, value, options),
        () -> {
          session.engine.promisedBytes -= bytes;
          discard(session, load);
        });
  }

  private static Value read(Session session, Transfer load, byte[] trailer, Options options)
      throws IOException {
    load.spool.append(out -> out.write(trailer));
    Value value;
    try {
      value = load.spool.readValue(session.keyspace.clock());
    } catch (IOException e) {
      throw new ErrorReply(options.ifDamaged + " " + e.getMessage());
    }
    load.spool.force();
    return value;
  }

  private static void install(Session session, Transfer load, Value value, Options options) {
    if (load.spool.isClosed()) {
      throw new ErrorReply(Errors.NOT_FOUND);
    }
    if (!options.replaces && session.keyspace.find(load.key) != null) {
      throw new ErrorReply(options.ifPresent);
    }
    requireMemory(session, load.key, value.sizeInBytes() - load.bytes);
    // Room for both records, so that the key never lacks its deadline.
    session.keyspace.journal().reserve(2L * load.key.name().length + 256);
    Entry entry = session.keyspace.load(load.key, value, load.spool.number());
    load.spool.keep();
    if (options.deadline != Entry.NO_DEADLINE) {
      session.keyspace.setDeadline(entry, options.deadline);
    }
    session.out.ok();
  }

  private static void discard(Session session, Transfer load) {
    session.engine.uploads.dropIf(other -> other == load);
    load.spool.close();
  }

  private static void requireMemory(Session session, Key key, long bytes) {
    if (!session.engine.hasMemoryFor(Entry.sizeInBytes(key, bytes))) {
      throw new ErrorReply(Errors.NO_MEMORY_TO_CREATE);
    }
  }

  private static boolean startsFilterFile(Request request) {
    int length = Position.MAGIC.length;
    int offset = request.offset(3);
    return request.length(3) >= length
        && Arrays.equals(request.array(), offset, offset + length, Position.MAGIC, 0, length);
  }
}
