package dev.brood.server.command.filter;

import dev.brood.CuckooFilter;
import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import dev.brood.server.store.Blueprint;
import dev.brood.server.store.Settings;
import dev.brood.server.store.Settings.FilterOrigin;
import dev.brood.server.store.Type;
import java.util.Locale;
import java.util.Set;

/** Reads the arguments that shape a CF filter, checking them in RedisBloom's order and words. */
final class CuckooOptions {
  private static final Set<String> NAMES =
      Set.of("maxiterations", "bucketsize", "expansion", "error", "window");

  private CuckooOptions() {}

  static Blueprint ofReserve(Request request, double usualRate) {
    if (request.count() % 2 == 0) {
      throw ErrorReply.arity("cf.reserve");
    }
    long capacity = request.integer(2, "Bad capacity");
    for (int at = 3; at < request.count(); at += 2) {
      if (!NAMES.contains(request.word(at))) {
        throw Creation.unknownOption(request, at);
      }
    }
    Settings usual = Settings.AUTOMATIC;
    int maxIterations = option(request, "maxiterations", 1, 65_535, usual.maxIterations());
    int bucketSize = option(request, "bucketsize", 1, 255, usual.bucketSize());
    int expansion = option(request, "expansion", 0, Creation.MAX_EXPANSION, usual.expansion());
    double rate = rate(request, usualRate);
    int window = valueOf(request, "window");
    long seconds = window < 0 ? 0 : Creation.windowSeconds(request, window);
    requireCapacity(capacity, bucketSize, "2 * BUCKETSIZE");
    Settings settings =
        new Settings(
            Type.CUCKOO,
            FilterOrigin.RESERVED,
            bucketSize,
            maxIterations,
            (int) powerOfTwo(expansion));
    return new Blueprint(settings, rate, capacity, seconds);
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
    if (capacity < 2L * bucketSize || capacity > Creation.MAX_CAPACITY) {
      throw new ErrorReply(
          "Capacity must be in the range [" + least + ", " + Creation.MAX_CAPACITY + "]");
    }
  }

  private static double rate(Request request, double usual) {
    int at = valueOf(request, "error");
    double rate = at < 0 ? usual : Creation.rate(request, at, "Couldn't parse ERROR");
    try {
      CuckooFilter.builder().falsePositiveRate(rate);
    } catch (IllegalArgumentException e) {
      throw new ErrorReply("ERROR: " + e.getMessage());
    }
    return rate;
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
