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
import dev.brood.io.MissingClockException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.ArrayList;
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
  private static final int ENTRIES_PER_SECTION = 1 << 16;
  private static final long MIN_FLOOR = Span.NEVER - EpochShard.TAGS;

  /** Two clocks that run alike may still differ by their rounding. */
  private static final long ROUNDING_MILLIS = 2;

  /** By their ids in a file. */
  private static final List<Measure> MEASURES =
      List.of(Measure.STORES, Measure.CLOCK, Measure.EVENT_TIME);

  // The head's flags.
  private static final int RENEWS = 1;
  private static final int GIVEN_CLOCK = 2;
  private static final int STAMPED = 4;

  private WindowCodec() {}

  private record Place(int tier, int shard) {}

  public static void write(ContainerWriter out, WindowedSet set) throws IOException {
    Span span = set.span;
    set.tick();
    // Early keys are read first, since one may move to a table, even of a new tier.
    List<long[]> side =
        set.side.copyMaps().stream().map(map -> map.entriesBefore(Long.MAX_VALUE)).toList();
    long[] early = side.get(0);
    boolean stamped = side.get(1).length + side.get(2).length > 0;
    ByteBuffer head =
        Fields.allocate(24 + PlanCodec.MAX_BYTES).putInt(MEASURES.indexOf(span.measure()));
    head.putInt(
        (span.renews() ? RENEWS : 0)
            | (set.givenClock() != null ? GIVEN_CLOCK : 0)
            | (stamped ? STAMPED : 0));
    head.putLong(span.ticks()).putLong(span.expectedKeys());
    PlanCodec.write(head, set.plan());
    out.section(head);
    for (int map = 1; stamped && map < side.size(); map++) {
      writeEntries(out, Fields.allocate(4), side.get(map));
    }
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
      long[] entries = earlyByStripe.getOrDefault(stripe, LongStream.builder()).build().toArray();
      writeEntries(out, Fields.allocate(8).putInt(tiers.size()), entries);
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
    Measure measure = MEASURES.get(head.readInt("kind of window", 0, MEASURES.size() - 1));
    int flags = head.readInt("flags", 0, RENEWS | GIVEN_CLOCK | STAMPED);
    long ticks = head.readLong("window length", 1, Span.MAX_TICKS);
    long expectedKeys = head.readLong("expected keys", 0, Span.MAX_TICKS);
    Span span = new Span(measure, ticks, expectedKeys, (flags & RENEWS) != 0);
    if ((flags & GIVEN_CLOCK) != 0 && clock == null) {
      throw new MissingClockException();
    }
    Plan plan = PlanCodec.read(head);
    head.end();
    List<Layout> layouts = plan.steps().stream().map(Plan.Step::layout).toList();
    boolean counts = span.measure() == Measure.STORES;
    if (plan.fixedSize() != counts || (counts && layouts.size() > 1)) {
      throw Fields.damaged("its plan does not fit its kind of window");
    }
    List<EpochMap> maps = List.of(new EpochMap(), new EpochMap(), new EpochMap());
    for (int map = 1; (flags & STAMPED) != 0 && map < maps.size(); map++) {
      readEntries(in, in.fields(), measure, maps.get(map)::put);
    }
    SideKeys side = new SideKeys(maps);
    Map<Place, Image> images = new HashMap<>();
    int stripes = layouts.get(0).shards();
    int tiers = 1;
    for (int stripe = 0; stripe < stripes; stripe++) {
      Fields stripeHead = in.fields();
      int open = stripeHead.readInt("open tier count", 1, layouts.size());
      readEntries(in, stripeHead, measure, side::restoreEarly);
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
        plan, timeline, side, tiers, (tier, i) -> images.get(new Place(tier, i)));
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

  /** Ends a section with the count of the entries, which follow it. */
  private static void writeEntries(ContainerWriter out, ByteBuffer head, long[] pairs)
      throws IOException {
    out.section(head.putInt(pairs.length / 2));
    for (int from = 0; from < pairs.length; from += 2 * ENTRIES_PER_SECTION) {
      int length = Math.min(2 * ENTRIES_PER_SECTION, pairs.length - from);
      ByteBuffer section = Fields.allocate(8 * length);
      section.asLongBuffer().put(pairs, from, length);
      out.section(section.position(8 * length));
    }
  }

  private static void readEntries(
      ContainerReader in, Fields head, Measure measure, EpochMap.EntryTest put) throws IOException {
    int count =
        head.readInt(
            "side key count", 0, measure == Measure.EVENT_TIME ? 2 * EpochMap.MAX_SIZE : 0);
    head.end();
    for (int left = count; left > 0; left -= ENTRIES_PER_SECTION) {
      Fields section = in.fields();
      for (int i = Math.min(left, ENTRIES_PER_SECTION); i > 0; i--) {
        long hash = section.readLong("side key", Long.MIN_VALUE, Long.MAX_VALUE);
        if (!put.test(hash, section.readLong("side epoch", -Span.MAX_TICKS, Span.MAX_TICKS))) {
          throw new IOException("the window has more keys far from its time than can be held");
        }
      }
      section.end();
    }
  }

  private static Image readShard(ContainerReader in, Universe universe) throws IOException {
    Fields head = in.fields();
    int windows = TableCodec.readWindows(head, universe);
    long floor = head.readLong("floor", MIN_FLOOR, Span.MAX_TICKS);
    head.end();
    return new Image(TableCodec.read(in, universe, windows, true), floor);
  }

  /** The two times and the debts are written only once a step of the clock has parted them. */
  private static void writeTail(ContainerWriter out, WindowedSet set) throws IOException {
    ByteBuffer tail = Fields.allocate(24 + 8 * WindowClock.MAX_DEBTS).putLong(set.position());
    WindowClock clock = set.timeline.clock;
    Moment now = clock == null ? null : clock.now();
    if (now != null && Math.abs(now.millis() - now.reading()) > ROUNDING_MILLIS) {
      tail.putLong(now.millis()).putLong(now.reading());
      now.debts().forEach(tail::putLong);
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
      long reading = in.readLong("clock time", -Span.MAX_TICKS, Span.MAX_TICKS);
      List<Long> debts = new ArrayList<>();
      for (int left = in.hasMore() ? WindowClock.MAX_DEBTS : 0; left > 0; left--) {
        debts.add(in.readLong("step back", 0, 2 * Span.MAX_TICKS));
      }
      saved = new Moment(millis, reading, debts);
    } else if (span.measure() == Measure.CLOCK && position != Span.NEVER) {
      saved = new Moment(span.startOf(position), span.startOf(position), List.of());
    }
    in.end();
    return new Timeline(span, shards, position, WindowClock.of(span, clock, saved));
  }
}
