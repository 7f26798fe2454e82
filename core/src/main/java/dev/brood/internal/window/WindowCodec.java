package dev.brood.internal.window;

import dev.brood.internal.file.ContainerReader;
import dev.brood.internal.file.ContainerWriter;
import dev.brood.internal.file.Fields;
import dev.brood.internal.table.Table;
import dev.brood.internal.table.TableCodec;
import dev.brood.internal.table.Universe;
import dev.brood.internal.tier.Plan;
import dev.brood.internal.tier.PlanCodec;
import dev.brood.internal.window.Span.Measure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link WindowedSet} as sections of a container; docs/sliding-window.md gives the fields.
 *
 * <p>Tables are copied one at a time while others write, so two may have different floors. The
 * position comes last, where it is past them all.
 */
public final class WindowCodec {
  private static final int EARLY_KEYS_PER_SECTION = 1 << 16;
  private static final long MIN_FLOOR = Span.NEVER - EpochTable.TAGS;

  private WindowCodec() {}

  public static void write(ContainerWriter out, WindowedSet set) throws IOException {
    Span span = set.span;
    ByteBuffer head = Fields.allocate(24 + PlanCodec.MAX_BYTES);
    head.putInt(span.measure().id).putInt(span.renews() ? 1 : 0);
    head.putLong(span.ticks()).putLong(span.expectedKeys());
    PlanCodec.write(head, set.ladder.plan);
    out.section(head);
    set.oldestNow();
    for (Stripe stripe : set.stripes) {
      writeStripe(out, set, stripe);
    }
    out.section(Fields.allocate(8).putLong(set.position()));
  }

  public static WindowedSet read(ContainerReader in, InstantSource clock) throws IOException {
    Fields head = in.fields();
    Span span = readSpan(head);
    Plan plan = PlanCodec.read(head);
    head.end();
    boolean counts = span.measure() == Measure.STORES;
    if (plan.fixedSize() != counts || (counts && plan.steps().size() > 1)) {
      throw Fields.damaged("its plan does not fit its kind of window");
    }
    Ladder ladder = new Ladder(plan);
    List<Stripe> stripes = new ArrayList<>();
    while (stripes.size() < ladder.stripes) {
      stripes.add(readStripe(in, ladder, stripes.size(), span.measure()));
    }
    Fields tail = in.fields();
    long position = tail.readLong("position", counts ? 0 : Span.NEVER, Span.MAX_TICKS);
    tail.end();
    WindowedSet set =
        new WindowedSet(span, ladder, stripes.toArray(Stripe[]::new), position, clock);
    if (stripes.stream()
        .flatMap(stripe -> Arrays.stream(stripe.tiers()))
        .flatMap(Arrays::stream)
        .anyMatch(table -> table.floor() > set.oldest())) {
      throw Fields.damaged("a table is ahead of the window's position");
    }
    return set;
  }

  private static Span readSpan(Fields in) throws IOException {
    int id = in.readInt("kind of window", 0, Measure.values().length - 1);
    Measure measure =
        Arrays.stream(Measure.values()).filter(m -> m.id == id).findAny().orElseThrow();
    boolean renews = in.readInt("renewal flag", 0, 1) == 1;
    long ticks = in.readLong("window length", 1, Span.MAX_TICKS);
    return new Span(measure, ticks, in.readLong("expected keys", 0, Span.MAX_TICKS), renews);
  }

  /** Early keys go first, since one may move to a table while the stripe is written. */
  private static void writeStripe(ContainerWriter out, WindowedSet set, Stripe stripe)
      throws IOException {
    EpochTable[][] tiers;
    long[] early;
    stripe.lock();
    try {
      tiers = stripe.tiers();
      EarlyKeys waiting = stripe.early();
      early = waiting == null ? new long[0] : waiting.entries();
    } finally {
      stripe.unlock();
    }
    out.section(Fields.allocate(8).putInt(tiers.length).putInt(early.length / 2));
    for (int from = 0; from < early.length; from += 2 * EARLY_KEYS_PER_SECTION) {
      int length = Math.min(2 * EARLY_KEYS_PER_SECTION, early.length - from);
      ByteBuffer section = Fields.allocate(8 * length);
      section.asLongBuffer().put(early, from, length);
      out.section(section.position(8 * length));
    }
    for (int tier = 0; tier < tiers.length; tier++) {
      for (EpochTable table : tiers[tier]) {
        Table copy;
        long floor;
        stripe.lock();
        try {
          stripe.sweep(tier, table, set.oldest());
          copy = table.table().copy();
          floor = table.floor();
        } finally {
          stripe.unlock();
        }
        out.section(Fields.allocate(12).putInt(copy.windows()).putLong(floor));
        TableCodec.write(out, copy);
      }
    }
  }

  private static Stripe readStripe(ContainerReader in, Ladder ladder, int index, Measure measure)
      throws IOException {
    Fields head = in.fields();
    EpochTable[][] tiers = new EpochTable[head.readInt("open tier count", 1, ladder.tiers())][];
    int mostEarly = measure == Measure.EVENT_TIME ? EarlyKeys.MAX_SIZE : 0;
    int earlyKeys = head.readInt("early key count", 0, mostEarly);
    head.end();
    EarlyKeys early = readEarly(in, earlyKeys);
    for (int tier = 0; tier < tiers.length; tier++) {
      List<EpochTable> tables = new ArrayList<>();
      while (tables.size() < ladder.tables(tier)) {
        tables.add(readTable(in, ladder.universe(tier, index)));
      }
      tiers[tier] = tables.toArray(EpochTable[]::new);
    }
    return new Stripe(ladder, index, tiers, early);
  }

  private static @Nullable EarlyKeys readEarly(ContainerReader in, int count) throws IOException {
    EarlyKeys early = new EarlyKeys();
    for (int left = count; left > 0; left -= EARLY_KEYS_PER_SECTION) {
      Fields section = in.fields();
      for (int i = Math.min(left, EARLY_KEYS_PER_SECTION); i > 0; i--) {
        early.put(
            section.readLong("early hash", Long.MIN_VALUE, Long.MAX_VALUE),
            section.readLong("early epoch", -Span.MAX_TICKS, Span.MAX_TICKS));
      }
      section.end();
    }
    return count == 0 ? null : early;
  }

  private static EpochTable readTable(ContainerReader in, Universe universe) throws IOException {
    Fields head = in.fields();
    int windows = TableCodec.readWindows(head, universe);
    long floor = head.readLong("floor", MIN_FLOOR, Span.MAX_TICKS);
    head.end();
    return new EpochTable(TableCodec.read(in, universe, windows, true), floor);
  }
}
