package dev.brood.micrometer;

import dev.brood.FilterStats;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.BaseUnits;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Registers meters that read statistics from a source. The registry holds the source weakly, so no
 * function given to it may capture the source, or this record.
 *
 * @param stats empty while the source has nothing to report; a gauge then reads NaN
 */
record Meters<T, S>(MeterRegistry registry, Tags tags, T source, Function<T, Optional<S>> stats) {
  /** The gauges that a filter has whether it stands alone or behind a guard. */
  static void filterGauges(Meters<?, FilterStats> meters, boolean fixedSize) {
    meters.gauge("brood.filter.keys", "Stored copies of keys", FilterStats::keys);
    meters.gauge("brood.filter.memory", "Memory held", BaseUnits.BYTES, FilterStats::bytes);
    meters.gauge("brood.filter.occupancy", "Share of slots in use", FilterStats::occupancy);
    meters
        .tagged("sizing", fixedSize ? "fixed" : "growing")
        .gauge(
            "brood.filter.estimate.used",
            "Share of the expected keys taken",
            FilterStats::estimateUsed);
    meters.gauge("brood.filter.tiers", "Tiers that a lookup may read", FilterStats::tiers);
    meters.gauge(
        "brood.filter.rate.target",
        "False-positive rate asked for",
        FilterStats::falsePositiveRate);
    meters.gauge(
        "brood.filter.rate.expected",
        "False-positive rate with the present keys",
        FilterStats::expectedFalsePositiveRate);
    meters.gauge(
        "brood.filter.kicks.mean", "Entries moved by an average insert", FilterStats::meanKicks);
    meters.gauge(
        "brood.filter.kicks.p99", "Moves that 99% of inserts stayed within", FilterStats::p99Kicks);
    meters.gauge(
        "brood.filter.kicks.longest",
        "Most entries moved by one insert",
        FilterStats::longestKicks);
  }

  Meters<T, S> tagged(String key, String value) {
    return new Meters<>(registry, tags.and(key, value), source, stats);
  }

  void gauge(String name, String description, ToDoubleFunction<S> value) {
    gauge(name, description, null, value);
  }

  void counter(String name, String description, ToDoubleFunction<S> value) {
    FunctionCounter.builder(name, source, reading(stats, value))
        .description(description)
        .tags(tags)
        .register(registry);
  }

  private void gauge(
      String name, String description, @Nullable String unit, ToDoubleFunction<S> value) {
    Gauge.builder(name, source, reading(stats, value))
        .description(description)
        .baseUnit(unit)
        .tags(tags)
        .register(registry);
  }

  private static <T, S> ToDoubleFunction<T> reading(
      Function<T, Optional<S>> stats, ToDoubleFunction<S> value) {
    return source -> stats.apply(source).map(value::applyAsDouble).orElse(Double.NaN);
  }
}
