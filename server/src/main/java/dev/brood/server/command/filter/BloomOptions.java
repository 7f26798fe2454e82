package dev.brood.server.command.filter;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import dev.brood.server.store.Blueprint;
import dev.brood.server.store.Settings;
import dev.brood.server.store.Settings.FilterOrigin;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads the arguments that shape a BF filter, checking them in RedisBloom's order and words. */
final class BloomOptions {
  static final int DEFAULT_CAPACITY = 100;

  /** A higher rate acts as this one. */
  private static final double MAX_RATE = 0.25;

  private final Set<String> given = new HashSet<>();
  private double rate;
  private long capacity;
  private long expansion = Settings.AUTOMATIC_BLOOM.expansion();
  private long windowSeconds;

  /** What BF.INSERT asks for, and where its items begin. */
  record Insert(Blueprint blueprint, boolean mayCreate, int firstItem) {}

  private BloomOptions() {}

  static Blueprint ofReserve(Request request) {
    boolean hasWindow =
        IntStream.range(4, request.count()).anyMatch(at -> request.is(at, "window"));
    if (request.count() > (hasWindow ? 9 : 7)) {
      throw ErrorReply.arity("bf.reserve");
    }
    BloomOptions options = new BloomOptions();
    options.readRate(
        request,
        2,
        "ERR bad error rate",
        "ERR error rate must be in the range (0.000000, 1.000000)");
    options.readCapacity(
        request,
        3,
        "ERR bad capacity",
        "ERR capacity must be in the range [1, " + Creation.MAX_CAPACITY + "]");
    for (int at = 4; at < request.count(); at++) {
      switch (options.name(request, at)) {
        case "nonscaling" -> {}
        case "window" -> options.windowSeconds = Creation.windowSeconds(request, ++at);
        case "expansion" -> {
          if (++at == request.count()) {
            throw new ErrorReply("ERR no expansion");
          }
          options.expansion = request.integer(at, "ERR bad expansion");
        }
        default -> throw Creation.unknownOption(request, at);
      }
    }
    if (options.given.containsAll(Set.of("nonscaling", "expansion")) && options.expansion != 0) {
      throw new ErrorReply("Nonscaling filters cannot expand");
    }
    options.requireExpansion(
        "ERR expansion must be in the range [0, " + Creation.MAX_EXPANSION + "]");
    return options.blueprint(FilterOrigin.RESERVED);
  }

  static Insert ofInsert(Request request, double usualRate) {
    BloomOptions options = new BloomOptions();
    options.rate = usualRate;
    int at = 2;
    for (; at < request.count() && !request.is(at, "items"); at++) {
      switch (options.name(request, at)) {
        case "nocreate", "nonscaling" -> {}
        case "error" ->
            options.readRate(request, present(request, ++at), "Bad error rate", "Bad error rate");
        case "capacity" ->
            options.readCapacity(request, present(request, ++at), "Bad capacity", "Bad capacity");
        case "expansion" -> {
          options.expansion = request.integer(present(request, ++at), "Bad expansion");
          options.requireExpansion("Bad expansion");
        }
        default -> throw new ErrorReply("Unknown argument received");
      }
    }
    int firstItem = present(request, at + 1);
    return new Insert(
        options.blueprint(FilterOrigin.AUTOMATIC), !options.given.contains("nocreate"), firstItem);
  }

  private static int present(Request request, int index) {
    if (index >= request.count()) {
      throw ErrorReply.arity("bf.insert");
    }
    return index;
  }

  private String name(Request request, int index) {
    String name = request.word(index);
    if (!given.add(name)) {
      throw new ErrorReply("ERR the option '" + request.text(index) + "' is given twice");
    }
    return name;
  }

  private void readRate(Request request, int index, String notANumber, String outOfRange) {
    rate = Creation.rate(request, index, notANumber);
    if (rate <= 0 || rate >= 1) {
      throw new ErrorReply(outOfRange);
    }
  }

  private void readCapacity(Request request, int index, String notANumber, String outOfRange) {
    capacity = request.integer(index, notANumber);
    if (capacity < 1 || capacity > Creation.MAX_CAPACITY) {
      throw new ErrorReply(outOfRange);
    }
  }

  private void requireExpansion(String outOfRange) {
    if (expansion < 0 || expansion > Creation.MAX_EXPANSION) {
      throw new ErrorReply(outOfRange);
    }
  }

  private Blueprint blueprint(FilterOrigin origin) {
    int growth = given.contains("nonscaling") ? 0 : (int) expansion;
    return new Blueprint(
        Settings.AUTOMATIC_BLOOM.with(origin, growth),
        Math.min(rate, MAX_RATE),
        capacity == 0 && growth == 0 ? DEFAULT_CAPACITY : capacity,
        windowSeconds);
  }
}
