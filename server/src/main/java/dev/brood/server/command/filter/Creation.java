package dev.brood.server.command.filter;

import dev.brood.CuckooFilter;
import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import dev.brood.server.session.Errors;
import dev.brood.server.session.Session;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Key;
import dev.brood.server.store.NewFilter;
import dev.brood.server.store.Settings;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Locale;

/** Makes empty filters: CF.RESERVE, and an add to a missing key. */
final class Creation {

  private static final long MAX_CAPACITY = 1 << 30;

  private Creation() {}

  static void reserve(Session session, Request request) throws IOException {
    if (request.count() % 2 == 0) {
      throw ErrorReply.arity("cf.reserve");
    }
    long capacity = request.integer(2, "Bad capacity");
    Settings usual = Settings.AUTOMATIC;
    int maxIterations = option(request, "maxiterations", 1, 65_535, usual.maxIterations());
    int bucketSize = option(request, "bucketsize", 1, 255, usual.bucketSize());
    int expansion = option(request, "expansion", 0, 32_768, usual.expansion());
    CuckooFilter.Builder builder = builderAtRate(request, session.engine.policy.rate());
    requireCapacity(capacity, bucketSize, "2 * BUCKETSIZE");
    builder.expectedKeys(capacity);
    if (expansion == 0) {
      builder.fixedSize();
    }
    Settings settings =
        new Settings(
            Settings.Origin.RESERVED, bucketSize, maxIterations, (int) powerOfTwo(expansion));
    Key key = session.key(request, 1);
    requireVacant(session, key);
    long bytes = requireMemory(session, key, builder);
    session.engine.promisedBytes += bytes;
    session.offload(
        bytes,
        () -> build(builder, settings),
        made -> {
          requireVacant(session, key);
          session.keyspace.create(key, made);
          session.out.ok();
        },
        () -> session.engine.promisedBytes -= bytes);
  }

  /**
   * With a capacity of 0 the filter has no estimate, which suits any size better than 1024 does.
   */
  static Entry createForAdd(Session session, Request request, long capacity) {
    if (!session.engine.policy.autoCreate()) {
      throw new ErrorReply(Errors.NOT_FOUND);
    }
    CuckooFilter.Builder builder =
        CuckooFilter.builder().falsePositiveRate(session.engine.policy.rate());
    if (capacity > 0) {
      builder.expectedKeys(capacity);
    }
    Key key = session.key(request, 1);
    requireMemory(session, key, builder);
    Entry entry = session.keyspace.create(key, build(builder, Settings.AUTOMATIC));
    session.engine.counters.autoCreatedFilters++;
    return entry;
  }

  static long insertCapacity(Request request, int index) {
    long capacity = request.integer(index, "Bad capacity");
    requireCapacity(capacity, Settings.AUTOMATIC.bucketSize(), "cf-bucket-size * 2");
    return capacity;
  }

  /** The next power of two; 0 stays 0. */
  static long powerOfTwo(long value) {
    return value <= 1 ? value : Long.highestOneBit(value - 1) << 1;
  }

  private static void requireCapacity(long capacity, int bucketSize, String least) {
    if (capacity < 2L * bucketSize || capacity > MAX_CAPACITY) {
      throw new ErrorReply("Capacity must be in the range [" + least + ", " + MAX_CAPACITY + "]");
    }
  }

  private static void requireVacant(Session session, Key key) {
    if (session.keyspace.find(key) != null) {
      throw new ErrorReply(Errors.EXISTS);
    }
    session.engine.requireNoUpload(key);
  }

  private static long requireMemory(Session session, Key key, CuckooFilter.Builder builder) {
    long bytes;
    try {
      bytes = Entry.sizeInBytes(key, builder.sizeInBytes());
    } catch (IllegalArgumentException e) {
      throw new ErrorReply("ERR " + e.getMessage());
    }
    if (!session.engine.hasMemoryFor(bytes)) {
      throw new ErrorReply(Errors.NO_MEMORY_TO_CREATE);
    }
    return bytes;
  }

  private static NewFilter build(CuckooFilter.Builder builder, Settings settings) {
    try {
      return NewFilter.of(builder.build(), settings);
    } catch (OutOfMemoryError e) {
      throw new ErrorReply(Errors.NO_MEMORY_TO_CREATE);
    }
  }

  private static CuckooFilter.Builder builderAtRate(Request request, double usual) {
    int at = valueOf(request, "error");
    try {
      double rate = at < 0 ? usual : new BigDecimal(request.text(at)).doubleValue();
      return CuckooFilter.builder().falsePositiveRate(rate);
    } catch (NumberFormatException e) {
      throw new ErrorReply("Couldn't parse ERROR");
    } catch (IllegalArgumentException e) {
      throw new ErrorReply("ERROR: " + e.getMessage());
    }
  }

  private static int option(Request request, String name, int least, int most, int usual) {
    int at = valueOf(request, name);
    if (at < 0) {
      return usual;
    }
    String shown = name.toUpperCase(Locale.ROOT);
    long value = request.integer(at, "Couldn't parse " + shown);
    if (value < least || value > most) {
      throw new ErrorReply(shown + ": value must be in the range [" + least + ", " + most + "]");
    }
    return (int) value;
  }

  /** Where the first option of this name has its value, or -1. */
  private static int valueOf(Request request, String name) {
    for (int at = 3; at < request.count(); at += 2) {
      if (request.is(at, name)) {
        return at + 1;
      }
    }
    return -1;
  }
}
