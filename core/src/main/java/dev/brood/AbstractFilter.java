package dev.brood;

import dev.brood.internal.file.ContainerReader;
import dev.brood.internal.file.Header;
import dev.brood.internal.file.Kind;
import dev.brood.internal.plan.Plan;
import dev.brood.internal.table.KickCounts;
import dev.brood.internal.tier.Totals;
import java.io.IOException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * What every filter keeps beside its tables. All that seldom changes is in one immutable object,
 * which small filters share until they differ.
 */
abstract class AbstractFilter implements ReadableFilter {
  final KeyHasher hasher;
  private volatile Labels labels;

  /** The mishaps are null until the first call goes wrong. */
  record Labels(KeyKind keyKind, Map<String, String> notes, @Nullable Mishaps mishaps) {
    private static final Labels NONE = new Labels(KeyKind.UNKNOWN, Map.of(), null);

    static Labels of(KeyKind kind, Map<String, String> notes) {
      return notes.isEmpty() && kind.equals(KeyKind.UNKNOWN) ? NONE : new Labels(kind, notes, null);
    }

    static Labels of(Header header) throws IOException {
      return of(KeyKind.of(header), header.notes());
    }
  }

  record Mishaps(LongAdder refusedAdds, LongAdder missedRemoves) {}

  /** The estimate, the keys that use all of it, and whether more are refused. */
  record Sizing(long expectedKeys, double peakKeys, boolean fixed) {
    Sizing(Plan plan) {
      this(plan.ownExpectedKeys(), (double) plan.ownExpectedKeys(), plan.fixedSize());
    }
  }

  AbstractFilter(KeyHasher hasher, Labels labels) {
    this.hasher = hasher;
    this.labels = labels;
  }

  /** Takes null if a window is to run on the system's time. */
  static WritableFilter decodeAny(ContainerReader reader, @Nullable InstantSource clock)
      throws IOException {
    return reader.header().kind() == Kind.SLIDING_WINDOW
        ? SlidingWindowFilter.decode(reader, clock)
        : decodeFilter(reader);
  }

  static Filter decodeFilter(ContainerReader reader) throws IOException {
    return reader.header().kind() == Kind.BUCKET
        ? BucketCuckooFilter.decode(reader)
        : CuckooFilter.decode(reader);
  }

  @Override
  public KeyHasher hasher() {
    return hasher;
  }

  @Override
  public KeyKind keyKind() {
    return labels.keyKind;
  }

  Map<String, String> notes() {
    return labels.notes;
  }

  synchronized void note(String name, @Nullable String text) {
    Map<String, String> notes = new HashMap<>(labels.notes);
    notes.compute(name, (same, old) -> text);
    labels = new Labels(labels.keyKind, Map.copyOf(notes), labels.mishaps);
  }

  /** Records a kind, unless there is one. */
  synchronized void adopt(KeyKind kind) {
    if (keyKind().equals(KeyKind.UNKNOWN) && !kind.equals(KeyKind.UNKNOWN)) {
      labels = new Labels(kind, labels.notes, labels.mishaps);
    }
  }

  /** The encoder for a view that adds. An empty filter with no kind of key gets the encoder's. */
  <T> KeyEncoder<T> bindView(KeyEncoder<T> encoder) {
    if (size() == 0) {
      adopt(encoder.kind());
    }
    KeyEncoder<T> bound = keyKind().bind(encoder);
    return bound instanceof Encoders.ReadyMade ? bound : new Encoders.Given<>(bound);
  }

  Labels labelsOfCopy() {
    Labels own = labels;
    return own.mishaps == null ? own : Labels.of(own.keyKind, own.notes);
  }

  Header header(Kind kind) {
    KeyRules rules = hasher.rules();
    int flags = (rules.ignoreCase() ? Header.IGNORE_CASE : 0) | (rules.trim() ? Header.TRIM : 0);
    long seed = hasher.seed();
    return new Header(kind, flags, seed, keyKind().wordBeside(seed), labels.notes);
  }

  @Override
  public double expectedFalsePositiveRate() {
    return stats().expectedFalsePositiveRate();
  }

  FilterStats stats(Totals totals, int tiers, Sizing sizing, long growthSteps, KickCounts kicks) {
    Mishaps mishaps = labels.mishaps;
    return new FilterStats(
        totals.copies(),
        sizeInBytes(),
        (double) totals.values() / totals.slots(),
        sizing.expectedKeys,
        sizing.peakKeys == 0 ? 0 : totals.values() / sizing.peakKeys,
        sizing.fixed,
        tiers,
        falsePositiveRate(),
        totals.rate(),
        mishaps == null ? 0 : mishaps.refusedAdds.sum(),
        mishaps == null ? 0 : mishaps.missedRemoves.sum(),
        growthSteps,
        kicks.mean(),
        kicks.p99(),
        kicks.longest());
  }

  /** Returns whether the add was refused. */
  boolean countIfRefused(boolean refused) {
    if (refused) {
      mishaps().refusedAdds.increment();
    }
    return refused;
  }

  /** Returns whether the remove found its key. */
  boolean countIfMissed(boolean removed) {
    if (!removed) {
      mishaps().missedRemoves.increment();
    }
    return removed;
  }

  private Mishaps mishaps() {
    Mishaps counts = labels.mishaps;
    return counts != null ? counts : startCounting();
  }

  private synchronized Mishaps startCounting() {
    Mishaps counts = labels.mishaps;
    if (counts == null) {
      counts = new Mishaps(new LongAdder(), new LongAdder());
      labels = new Labels(labels.keyKind, labels.notes, counts);
    }
    return counts;
  }
}
