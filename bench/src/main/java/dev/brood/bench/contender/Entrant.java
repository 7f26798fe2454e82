package dev.brood.bench.contender;

import static dev.brood.bench.contender.Contender.RATE;

import dev.brood.CuckooFilter;
import dev.brood.KeyRules;
import dev.brood.SlidingWindowFilter;
import java.time.Duration;
import java.util.Locale;

/** A way to make a {@link Contender}: Brood in each of its shapes, and its peers. */
public enum Entrant {
  BROOD("Brood"),
  MAPPED("Brood, mapped"),
  PAST_ESTIMATE("Brood, 7.5% past the estimate"),
  NO_ESTIMATE("Brood, no estimate"),
  GROWN("Brood, grown 10,000-fold"),
  RATE_1E_8("Brood, rate 1e-8"),
  RATE_1E_10("Brood, rate 1e-10"),
  RATE_1E_12("Brood, rate 1e-12"),
  COUNT_WINDOW("Brood count window"),
  TIME_WINDOW("Brood time window, rate 1e-6, no estimate"),
  KEY_RULES("Brood, ignoring case and spaces"),
  /** Made as {@link #BROOD} is, and kept apart because churn changes a filter's tables. */
  CHURNED("Brood, after churn"),
  FIXED("Brood, fixed size"),
  BUCKET("Brood buckets, 16 bits"),
  GUAVA("Guava BloomFilter"),
  CUCKOOFILTER4J("CuckooFilter4J"),
  CUCKOO16("FastFilter Cuckoo16"),
  BLOCKED_BLOOM("FastFilter BlockedBloom"),
  COUNTING_BLOOM("FastFilter counting Bloom"),
  FLOOR("two random reads");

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
    CuckooFilter.Builder sized = CuckooFilter.builder().expectedKeys(keys).falsePositiveRate(RATE);
    return switch (this) {
      case BROOD, CHURNED -> brood(sized);
      case MAPPED -> new MappedContender(sized.build());
      case PAST_ESTIMATE -> brood(sized.expectedKeys(Math.round(keys / 1.075)));
      case NO_ESTIMATE -> brood(CuckooFilter.builder().falsePositiveRate(RATE));
      case GROWN -> brood(sized.expectedKeys(keys / 10_000));
      case RATE_1E_8 -> brood(sized.falsePositiveRate(1e-8));
      case RATE_1E_10 -> brood(sized.falsePositiveRate(1e-10));
      case RATE_1E_12 -> brood(sized.falsePositiveRate(1e-12));
      case COUNT_WINDOW -> WindowContender.ofLast(keys);
      case TIME_WINDOW -> new WindowContender(SlidingWindowFilter.ofLast(Duration.ofDays(1), 1e-6));
      case KEY_RULES -> brood(sized.keyRules(new KeyRules(true, true)));
      case FIXED -> brood(sized.fixedSize());
      case BUCKET -> new BucketContender(keys);
      case GUAVA -> new GuavaContender(keys);
      case CUCKOOFILTER4J -> new CuckooFilter4jContender(keys);
      case CUCKOO16 -> new Cuckoo16Contender(keys);
      case BLOCKED_BLOOM -> new BlockedBloomContender(keys);
      case COUNTING_BLOOM -> new CountingBloomContender(keys);
      case FLOOR -> throw new IllegalStateException("the floor is not a filter");
    };
  }

  private static Contender brood(CuckooFilter.Builder builder) {
    return new BroodContender(builder.build());
  }
}
