package dev.brood.server.command.filter;

import dev.brood.FilterStats;
import dev.brood.server.session.Session;
import dev.brood.server.store.Value;
import java.math.BigDecimal;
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
    fields.put("origin", value.settings().origin().name().toLowerCase(Locale.ROOT));
    fields.put("items", value.size());
    fields.put("bytes", value.sizeInBytes());
    fields.put("capacity", stats.expectedKeys());
    fields.put("fixed-size", stats.fixedSize() ? "yes" : "no");
    fields.put("error-rate", stats.falsePositiveRate());
    fields.put("expected-error-rate", stats.expectedFalsePositiveRate());
    fields.put("occupancy", stats.occupancy());
    fields.put("window", BigDecimal.valueOf(windowMillis, 3).stripTrailingZeros().toPlainString());
    session.out.map(fields);
  }
}
