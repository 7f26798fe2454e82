package dev.brood.bench.contender;

import static dev.brood.bench.contender.Contender.RATE;

import dev.brood.CuckooFilter;
import java.util.Locale;

/** Everything that is measured. */
public enum Entrant {
  BROOD("Brood"),
  BUCKET("Brood buckets, 16 bits"),
  WINDOW("Brood sliding window"),
  GUAVA("Guava BloomFilter"),
  CUCKOOFILTER4J("CuckooFilter4J"),
  CUCKOO16("FastFilter Cuckoo16"),
  BLOCKED_BLOOM("FastFilter BlockedBloom"),
  FLOOR("two random reads"),
  NO_ESTIMATE("Brood, no estimate"),
  GROWN("Brood, grown 10,000-fold");

  private final String title;

  Entrant(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** An empty filter that is to be given so many keys. */
  public Contender create(int keys) {
    return switch (this) {
      case BROOD -> new BroodContender(CuckooFilter.create(keys, RATE));
      case BUCKET -> new BucketContender(keys);
      case WINDOW -> new WindowContender(keys);
      case GUAVA -> new GuavaContender(keys);
      case CUCKOOFILTER4J -> new CuckooFilter4jContender(keys);
      case CUCKOO16 -> new Cuckoo16Contender(keys);
      case BLOCKED_BLOOM -> new BlockedBloomContender(keys);
      case NO_ESTIMATE ->
          new BroodContender(CuckooFilter.builder().falsePositiveRate(RATE).build());
      case GROWN -> new BroodContender(CuckooFilter.create(keys / 10_000, RATE));
      case FLOOR -> throw new IllegalStateException("the floor is not a filter");
    };
  }
}
