package dev.brood.examples;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.brood.CuckooFilter;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A Caffeine cache with a filter of its keys. A peer that holds a copy of the filter asks this
 * cache only for what it probably has.
 */
public final class CacheIndex {
  private static final int PAGES = 10_000;

  // snippet-start: index
  private final CuckooFilter index = CuckooFilter.create(PAGES, 0.001);
  private final Cache<String, String> cache =
      Caffeine.newBuilder()
          .maximumSize(PAGES)
          // Unlike a removal listener, this runs atomically with the eviction.
          .<String, String>evictionListener((url, page, cause) -> index.remove(requireNonNull(url)))
          .build();

  String get(String url, Function<String, String> fetch) {
    return cache.get(
        url,
        absent -> {
          String page = fetch.apply(absent);
          index.add(absent); // once for each time that the key enters the cache
          return page;
        });
  }

  // snippet-end: index

  public static void main(String[] arguments) {
    CacheIndex node = new CacheIndex();
    List<String> urls = IntStream.range(0, 100_000).mapToObj(i -> "/page/" + i).toList();
    urls.parallelStream().forEach(url -> node.get(url, key -> "contents of " + key));
    node.cache.cleanUp();

    CuckooFilter peersCopy = node.index.copy();
    List<String> asked = urls.stream().filter(peersCopy::mightContain).toList();
    System.out.println("Found " + node.cache.getAllPresent(asked).size() + " cached pages.");
    System.out.println(
        "Saved " + (urls.size() - asked.size()) + " of " + urls.size() + " requests to the cache.");
  }
}
