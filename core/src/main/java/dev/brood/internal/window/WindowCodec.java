package dev.brood.internal.window;

import dev.brood.internal.file.ContainerReader;
import dev.brood.internal.file.ContainerWriter;
import dev.brood.internal.file.Fields;
import dev.brood.internal.plan.Layout;
import dev.brood.internal.plan.Plan;
import dev.brood.internal.plan.PlanCodec;
import dev.brood.internal.table.TableCodec;
import dev.brood.internal.table.Universe;
import dev.brood.internal.tier.Tier;
import dev.brood.internal.window.EpochShard.Image;
import dev.brood.internal.window.Span.Measure;
import dev.brood.internal.window.WindowClock.Moment;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link WindowedSet} as sections of a container; docs/formats/sliding-window.md gives the
 * fields. The file lists shards by <i>stripe</i>: a shard of the first tier, with the later tiers'
 * shards and the early keys that share its hash bits.
 *
 * <p>Shards are copied one at a time while others write, so two may have different floors. The
 * position comes last, where it is past them all.
 */
public final class WindowCodec {
  private static final int EARLY_KEYS_PER_SECTION = 1 << 16;
  private static final long MIN_FLOOR = Span.NEVER - EpochShard.TAGS;

  /** Two clocks that run alike may still differ by their rounding. */
  private static final long ROUNDING_MILLIS = 2;

  private WindowCodec() {}

  private record Place(int tier, int shard) {}

  public static void write(ContainerWriter out, WindowedSet set) throws IOException {
    Span span = set.span;
    ByteBuffer head = Fields.allocate(24 + PlanCodec.MAX_BYTES);
    head.putInt(span.measure().id).putInt(span.renews() ? 1 : 0);
    head.putLong(span.ticks()).putLong(span.expectedKeys());
    PlanCodec.write(head, set.plan());
    out.section(head);
    set.tick();
    // Early keys are read first, since one may move to a table, even of a new tier.
    long[] early = set.early.entriesBefore(Long.MAX_VALUE);
    List<Tier<EpochShard>> tiers = set.open();
    int stripes = tiers.get(0).shardCount();
    Map<Integer, LongStream.Builder> earlyByStripe = new HashMap<>();
    for (int i = 0; i < early.length; i += 2) {
      earlyByStripe
          .computeIfAbsent((int) early[i] & (stripes - 1), stripe -> LongStream.builder())
          .add(early[i])
          .add(early[i + 1]);
    }
    for (int stripe = 0; stripe < stripes; stripe++) {
      LongStream.Builder entries = earlyByStripe.remove(stripe);
      writeStripeHead(out, tiers.size(), entries == null ? new long[0] : entries.build().toArray());
      for (Tier<EpochShard> tier : tiers) {
        for (int index = stripe; index < tier.shardCount(); index += stripes) {
          Image image = set.snapshot(tier.shard(index));
          out.section(Fields.allocate(12).putInt(image.table().windows()).putLong(image.floor()));
          TableCodec.write(out, image.table());
        }
      }
    }
    writeTail(out, set);
  }

  /** Takes null for the system's time. */
  public static WindowedSet read(ContainerReader in, @Nullable InstantSource clock)
      throws IOException {
    Fields head = in.fields();
    Span span = readSpan(head);
    Plan plan = PlanCodec.read(head);
    head.end();
    List<Layout> layouts = plan.steps().stream().map(Plan.Step::layout).toList();
    boolean counts = span.measure() == Measure.STORES;
    if (plan.fixedSize() != counts || (counts && layouts.size() > 1)) {
      throw Fields.damaged("its plan does not fit its kind of window");
    }
    EarlyKeys early = new EarlyKeys(span.keptEpochs());
    Map<Place, Image> images = new HashMap<>();
    int stripes = layouts.get(0).shards();
    int tiers = 1;
    for (int stripe = 0; stripe < stripes; stripe++) {
      int open = readStripeHead(in, layouts.size(), span.measure(), early);
      for (int tier = 0; tier < open; tier++) {
        for (int index = stripe; index < layouts.get(tier).shards(); index += stripes) {
          images.put(new Place(tier, index), readShard(in, layouts.get(tier).universe(index)));
        }
      }
      tiers = Math.max(tiers, open);
    }
    requireFewUnopened(layouts.subList(0, tiers), images.values());
    Timeline timeline = readTail(in.fields(), span, stripes, clock);
    long oldest = timeline.oldest();
    if (images.values().stream().anyMatch(image -> image.floor() > oldest)) {
      throw Fields.damaged("a table is ahead of the window's position");
    }
    return new WindowedSet(
        plan,
        timeline,
        early,
        tiers,
        (tier, index) ->
            images.computeIfAbsent(
                new Place(tier.number(), index),
                unopened ->
                    WindowedSet.emptyImage(
                        tier, layouts.get(tier.number()).universe(index), oldest)));
  }

  /**
   * A tier that one stripe has open is opened in all. The bound, far above what a real window
   * needs, keeps a small file from having millions of empty tables made on its word.
   */
  private static void requireFewUnopened(List<Layout> open, Collection<Image> stored)
      throws IOException {
    long unopened = open.stream().mapToLong(Layout::shards).sum() - stored.size();
    long slots = stored.stream().mapToLong(image -> image.table().slots()).sum();
    if (unopened > (1 << 16) + slots / 16) {
      throw Fields.damaged("one stripe has far more tables than the others could have filled");
    }
  }

  private static Span readSpan(Fields in) throws IOException {
    int id = in.readInt("kind of window", 0, Measure.values().length - 1);
    Measure measure =
        Arrays.stream(Measure.values()).filter(m -> m.id == id).findAny().orElseThrow();
    boolean renews = in.readInt("renewal flag", 0, 1) == 1;
    long ticks = in.readLong("window length", 1, Span.MAX_TICKS);
    return new Span(measure, ticks, in.readLong("expected keys", 0, Span.MAX_TICKS), renews);
  }

  private static void writeStripeHead(ContainerWriter out, int tiers, long[] early)
      throws IOException {
    out.section(Fields.allocate(8).putInt(tiers).putInt(early.length / 2));
    for (int from = 0; from < early.length; from += 2 * EARLY_KEYS_PER_SECTION) {
      int length = Math.min(2 * EARLY_KEYS_PER_SECTION, early.length - from);
      ByteBuffer section = Fields.allocate(8 * length);
      section.asLongBuffer().put(early, from, length);
      out.section(section.position(8 * length));
    }
  }

  /** Returns how many tiers the stripe has open. */
  private static int readStripeHead(
      ContainerReader in, int mostTiers, Measure measure, EarlyKeys early) throws IOException {
    Fields head = in.fields();
    int tiers = head.readInt("open tier count", 1, mostTiers);
    int count =
        head.readInt(
            "early key count", 0, measure == Measure.EVENT_TIME ? 2 * EpochMap.MAX_SIZE : 0);
    head.end();
    for (int left = count; left > 0; left -= EARLY_KEYS_PER_SECTION) {
      Fields section = in.fields();
      for (int i = Math.min(left, EARLY_KEYS_PER_SECTION); i > 0; i--) {
        long hash = section.readLong("early hash", Long.MIN_VALUE, Long.MAX_VALUE);
        if (!early.put(
            hash, section.readLong("early epoch", -Span.MAX_TICKS, Span.MAX_TICKS), true)) {
          throw new IOException("the window has more keys ahead of its time than can be held");
        }
      }
      section.end();
    }
    return tiers;
  }

  private static Image readShard(ContainerReader in, Universe universe) throws IOException {
    Fields head = in.fields();
    int windows = TableCodec.readWindows(head, universe);
    long floor = head.readLong("floor", MIN_FLOOR, Span.MAX_TICKS);
    head.end();
    return new Image(TableCodec.read(in, universe, windows, true), floor);
  }

  /** The two times are written only once a step of the clock has parted them. */
  private static void writeTail(ContainerWriter out, WindowedSet set) throws IOException {
    ByteBuffer tail = Fields.allocate(24).putLong(set.position());
    WindowClock clock = set.timeline.clock;
    Moment now = clock == null ? null : clock.now();
    if (now != null && Math.abs(now.millis() - now.reading()) > ROUNDING_MILLIS) {
      tail.putLong(now.millis()).putLong(now.reading());
    }
    out.section(tail);
  }

  private static Timeline readTail(Fields in, Span span, int shards, @Nullable InstantSource clock)
      throws IOException {
    long position =
        in.readLong("position", span.measure() == Measure.STORES ? 0 : Span.NEVER, Span.MAX_TICKS);
    Moment saved = null;
    if (span.measure() == Measure.CLOCK && in.hasMore()) {
      long millis = in.readLong("window time", -Span.MAX_TICKS, Span.MAX_TICKS);
      saved = new Moment(millis, in.readLong("clock time", -Span.MAX_TICKS, Span.MAX_TICKS));
    } else if (span.measure() == Measure.CLOCK && position != Span.NEVER) {
      saved = new Moment(span.startOf(position), span.startOf(position));
    }
    in.end();
    return new Timeline(span, shards, position, clock, saved);
  }
}
