package dev.brood.micrometer;

import dev.brood.FilterStats;
import dev.brood.ReadableFilter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Optional;

/**
 * Publishes a filter's {@link FilterStats} as meters named {@code brood.filter.*}. They are read
 * when the registry is, and cost the filter's own calls nothing. The registry does not keep the
 * filter alive; to bind another under the same name, remove these meters first.
 */
public final class FilterMetrics implements MeterBinder {
  private final ReadableFilter filter;
  private final Tags tags;

  /** Meters with the tag {@code filter=name}. */
  public FilterMetrics(ReadableFilter filter, String name) {
    this(filter, name, Tags.empty());
  }

  /** Meters with the tag {@code filter=name} and further tags. */
  public FilterMetrics(ReadableFilter filter, String name, Iterable<Tag> tags) {
    this.filter = filter;
    this.tags = Tags.concat(tags, "filter", name);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    var meters =
        new Meters<ReadableFilter, FilterStats>(
            registry, tags, filter, source -> Optional.of(source.stats()));
    Meters.filterGauges(meters, filter.stats().fixedSize());
    meters.counter(
        "brood.filter.adds.refused", "Adds refused for lack of room", FilterStats::refusedAdds);
    meters.counter(
        "brood.filter.removes.missed", "Removes that found nothing", FilterStats::missedRemoves);
    meters.counter(
        "brood.filter.growth.steps", "Tables enlarged and tiers opened", FilterStats::growthSteps);
  }
}
