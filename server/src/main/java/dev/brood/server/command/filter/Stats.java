package dev.brood.server.command.filter;

import dev.brood.FilterStats;
import dev.brood.server.redisbloom.Underlay;
import dev.brood.server.session.Session;
import dev.brood.server.store.Settings.FilterOrigin;
import dev.brood.server.store.Value;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** CF.STATS and BF.STATS, which are Brood's own: what RedisBloom's replies have no field for. */
final class Stats {
  private Stats() {}

  static void report(Session session, Value value) {
    FilterStats stats = value.stats();
    long windowMillis = value.window().orElse(Duration.ZERO).toMillis();
    Map<String, Object> fields = new LinkedHashMap<>();
    FilterOrigin origin = value.settings().origin();
    fields.put(
        "origin",
        (origin == FilterOrigin.CONVERTED ? FilterOrigin.LOADED : origin)
            .name()
            .toLowerCase(Locale.ROOT));
    fields.put("items", value.size());
    fields.put("bytes", value.sizeInBytes());
    fields.put("capacity", stats.expectedKeys());
    fields.put("fixed-size", stats.fixedSize() ? "yes" : "no");
    fields.put("error-rate", rate(value));
    fields.put(
        "expected-error-rate", stats.expectedFalsePositiveRate() + value.underlay().expectedRate());
    fields.put("occupancy", stats.occupancy());
    fields.put("window", BigDecimal.valueOf(windowMillis, 3).stripTrailingZeros().toPlainString());
    if (!value.underlay().isEmpty()) {
      fields.put("imported-items", value.underlay().items());
      fields.put("imported-error-rate", rounded(value.underlay().rate()));
    }
    session.out.map(fields);
  }

  /**
   * The rate of the filter and of what lies under it, together. That includes what an imported key
   * keeps for the later sub-filters of its source.
   */
  static double rate(Value value) {
    double own = value.stats().falsePositiveRate();
    Underlay dumps = value.underlay();
    return dumps.isEmpty()
        ? own
        : rounded(Math.max(own + dumps.rate(), dumps.headers().get(0).askedRate()));
  }

  /** Halves that add up to 0.01 should show as that. */
  private static double rounded(double sum) {
    return BigDecimal.valueOf(sum).round(new MathContext(12)).doubleValue();
  }
}
