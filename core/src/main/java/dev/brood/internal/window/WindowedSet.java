package dev.brood.internal.window;

import dev.brood.internal.memory.Heap;
import dev.brood.internal.plan.Plan;
import dev.brood.internal.plan.Planner;
import dev.brood.internal.table.Geometry;
import dev.brood.internal.table.Table;
import dev.brood.internal.table.Universe;
import dev.brood.internal.tier.Tier;
import dev.brood.internal.tier.Tiers;
import dev.brood.internal.tier.Totals;
import dev.brood.internal.tier.WriteResult;
import dev.brood.internal.window.EpochShard.Image;
import dev.brood.internal.window.Span.Measure;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A set of shortened hashes that forgets by epoch.
 *
 * <p>Expiry is one write: the {@link Timeline}'s oldest live epoch rises. Memory follows a shard at
 * a time, as each writer sweeps the shards that it is about to use. Whoever moves a time window on
 * also sweeps the shards that went a whole epoch without a writer, so memory comes back under light
 * traffic and no single call sweeps a busy filter. While every shard is swept, all values are live
 * and a lookup is just the engine's.
 *
 * <p>Once its clock is stopped, sweeping is left to {@link #cleanUp} for as long as it can be.
 */
public final class WindowedSet extends Tiers<EpochShard> {
  /** Tables peak at a load of 0.88, not 0.95, where each insert would need a long search. */
  private static final double HEADROOM = 1.08;

  /** This object, its timeline, and the filter around it. */
  private static final int OWN_BYTES = 330 + Heap.HASHER_BYTES;

  public final Span span;
  final Timeline timeline;
  final SideKeys side;

  private final long maximumKeys;
  private final int lastTier;
  private final long lastCapacity;

  /** No shard has a floor below this. */
  private final AtomicLong swept = new AtomicLong(Long.MIN_VALUE);

  /** What a write does with its hash. */
  public enum Verb {
    ADD,
    ADD_IF_ABSENT,
    /** Judges by the write's own time, not the present. */
    ADD_IF_ABSENT_THEN,
    /** Moves a side key into the tables. */
    ADMIT
  }

  /** Gives what a shard starts with, or null if it starts empty. */
  interface Images {
    @Nullable Image of(int tier, int shard);
  }

  WindowedSet(Plan plan, Timeline timeline, SideKeys side, int tiers, Images images) {
    super(plan);
    span = timeline.span;
    this.timeline = timeline;
    this.side = side;
    maximumKeys = plan.maximumKeys();
    lastTier = plan.steps().size() - 1;
    lastCapacity = plan.steps().get(lastTier).capacity();
    start(
        tiers,
        OWN_BYTES,
        (tier, index) -> {
          Image image = images.of(tier.number(), index);
          return image != null
              ? new EpochShard(tier, index, image)
              : emptyShard(tier, index, plan.steps().get(tier.number()).layout().universe(index));
        });
    noteSwept();
  }

  /** Takes null for the system's time. The clock counts only if the span says so. */
  public static WindowedSet empty(Span span, double rate, @Nullable InstantSource clock) {
    Heap.requireRoomFor(emptyBytes(span, rate));
    Plan plan = plan(span, rate);
    int shards = plan.steps().get(0).layout().shards();
    long position = span.measure() == Measure.STORES ? 0 : Span.NEVER;
    Timeline timeline = new Timeline(span, shards, position, WindowClock.of(span, clock, null));
    return new WindowedSet(plan, timeline, new SideKeys(), 1, (tier, index) -> null);
  }

  /** What {@link #sizeInBytes} gives for {@link #empty}, without allocating it. */
  public static long emptyBytes(Span span, double rate) {
    Plan plan = plan(span, rate);
    Plan.Step step = plan.steps().get(0);
    int planned = plan.isPreallocated(0) ? plan.plannedWindows(0, step) : 0;
    long bytes = OWN_BYTES + plan.sizeInBytes() + Tier.sizeInBytes(step.layout().shards());
    for (int index = 0; index < step.layout().shards(); index++) {
      Universe universe = step.layout().universe(index);
      bytes += EpochShard.emptyBytes(universe, Math.max(planned, Geometry.minWindows(universe)));
    }
    return bytes + new SideKeys().sizeInBytes();
  }

  private static Plan plan(Span span, double rate) {
    long keys = (long) Math.ceil(span.peakKeys() * HEADROOM);
    return Planner.plan(keys, rate, span.measure() == Measure.STORES, Long.MAX_VALUE);
  }

  /** A copy that holds every key that is stored for as long as the copying takes. */
  public WindowedSet copy() {
    // Early keys are read first, since one may move to a table, even of a new tier.
    SideKeys sideCopy = new SideKeys(side.copyMaps());
    List<List<Image>> tiers = new ArrayList<>();
    for (Tier<EpochShard> tier : open()) {
      tiers.add(tier.shards().stream().map(shard -> shard.locked(shard::snapshot)).toList());
    }
    WindowClock clock = timeline.clock == null ? null : timeline.clock.copy();
    Timeline own = new Timeline(span, tiers.get(0).size(), position(), clock);
    return new WindowedSet(
        plan(), own, sideCopy, tiers.size(), (tier, i) -> tiers.get(tier).get(i));
  }

  public @Nullable InstantSource givenClock() {
    return timeline.clock == null ? null : timeline.clock.source;
  }

  private boolean isStopped() {
    return timeline.clock != null && timeline.clock.isStopped();
  }

  public void stopClock() {
    if (timeline.clock == null) {
      throw new IllegalStateException("the window does not run on a clock");
    }
    timeline.clock.stop();
  }

  /** Whether the hash is in the window, as of the last look at the clock. */
  public boolean contains(long hash) {
    long oldest = timeline.oldest();
    // The side comes first, as a key may move from there to a table meanwhile.
    return (side.entries() > 0
            && Math.max(side.earlyEpochOf(hash), side.lateEpochOf(hash)) >= oldest)
        || (swept.get() >= oldest ? holds(hash) : epochInTables(hash) >= oldest);
  }

  /** Whether the hash is in the window now. The caller holds no lock. */
  public boolean containsNow(long hash) {
    // Time only takes keys away, and reading the system's clock costs as much as a lookup in cache.
    // Misses read it now and then, so that they too give memory back.
    if (!timeline.usesSystemClock) {
      tick();
      return contains(hash);
    }
    long oldest = timeline.oldest();
    boolean found = contains(hash);
    if (found || ThreadLocalRandom.current().nextInt(64) == 0) {
      tick();
    }
    return found && (timeline.oldest() == oldest || contains(hash));
  }

  /** As {@link #contains}, for {@code hashes[from + i]} into {@code answers[at + i]}. */
  public int containsEach(long[] hashes, int from, int count, boolean[] answers, int at) {
    long oldest = timeline.oldest();
    LongPredicate aside = side.entries() == 0 ? null : side.liveFrom(oldest);
    boolean allLive = swept.get() >= oldest;
    int found = newest().containsEach(hashes, from, count, answers, at);
    if (aside != null || !allLive) {
      found = 0;
      for (int i = 0; i < count; i++) {
        long hash = hashes[from + i];
        answers[at + i] =
            (aside != null && aside.test(hash))
                || (allLive ? answers[at + i] : answers[at + i] && epochInTables(hash) >= oldest);
        found += answers[at + i] ? 1 : 0;
      }
    }
    return found;
  }

  /**
   * Looks at the clock, and fetches the slots and tags that adding these hashes will touch. The
   * answers are hints only.
   */
  public int prepareToWrite(long[] hashes, int from, int count, boolean[] answers, int at) {
    tickForWrite();
    return newest().containsEach(hashes, from, count, answers, at, true);
  }

  /**
   * Stores the hash as of the last look at the clock, or as of an epoch if that is later. {@link
   * WriteResult#PRESENT} says that it may have been in the window, whether or not it was renewed.
   */
  public WriteResult add(Verb verb, long hash, long earliest) {
    WriteResult result;
    do {
      EpochShard gate = lockGate(hash);
      try {
        result = apply(gate, verb, hash, earliest);
        gate.unlock();
      } catch (Throwable e) {
        gate.state = EpochShard.ABANDONED;
        throw e;
      }
    } while (result == WriteResult.RETRY
        && (sweepOneBelow(timeline.oldest()) || (result = makeRoom()) == WriteResult.RETRY));
    return result;
  }

  /** Looks at the clock, if the window runs on one. The caller holds no lock. */
  public void tick() {
    if (timeline.tick()) {
      tidy();
    }
  }

  /** As {@link #tick}, for a write that brings no time of its own. */
  public void tickForWrite() {
    tick();
    if (timeline.present() == Span.NEVER) {
      throw new IllegalStateException(
          "the window has no time yet: give the key a timestamp, or call advanceTo first");
    }
  }

  /** Moves an event-time window on, or gives a stopped clock a reading. */
  public void advanceTo(long millis) {
    if (timeline.clock != null) {
      timeline.advanceTo(timeline.clock.told(millis));
    } else if (timeline.advanceTo(millis)) {
      tidy();
    }
  }

  /** Sweeps one shard; says whether there was one to sweep. */
  public boolean cleanUp() {
    boolean any = sweepOneBelow(timeline.oldest());
    if (!any) {
      dropEmptyTiers(1);
    }
    return any;
  }

  public long sizeInBytes() {
    return usedBytes() + side.sizeInBytes();
  }

  /** The stores so far in a count window, and the present epoch in a time window. */
  long position() {
    if (span.measure() != Measure.STORES) {
      return timeline.present();
    }
    return exclusively(
        () ->
            timeline.stores()
                + newest().shards().stream().mapToLong(shard -> shard.uncounted).sum());
  }

  /** A swept copy of a shard. */
  Image snapshot(EpochShard shard) {
    shard.locked(() -> shard.sweep(timeline.oldest()));
    noteSwept();
    return shard.locked(shard::snapshot);
  }

  @Override
  public Totals totals() {
    Totals totals = super.totals();
    long keys = side.size();
    double rate = totals.rate() + Math.scalb((double) keys, -Long.SIZE);
    return new Totals(totals.copies() + keys, totals.values() + keys, totals.slots() + keys, rate);
  }

  private WriteResult place(EpochShard gate, long hash, boolean onlyIfAbsent, long epoch) {
    EpochShard home = homeOf(gate, hash);
    return home == gate
        ? gate.add(hash, onlyIfAbsent, epoch)
        : home.locked(() -> home.add(hash, onlyIfAbsent, epoch));
  }

  private WriteResult apply(EpochShard gate, Verb verb, long hash, long stamp) {
    long present = timeline.epochOfStore();
    long epoch = verb == Verb.ADMIT ? stamp : Math.max(stamp, present);
    // Read after the epoch, so that only a timestamp can be too far ahead of it for a tag.
    long oldest = timeline.oldest();
    boolean allLive = swept.get() >= oldest || sweepShardsOf(hash, gate, oldest, epoch);
    boolean renews = verb == Verb.ADD || span.renews();
    WriteResult result;
    if (verb == Verb.ADMIT) {
      result = place(gate, hash, false, epoch);
    } else if (verb == Verb.ADD_IF_ABSENT_THEN) {
      long least = Math.max(oldest, epoch - span.keptEpochs());
      result =
          renews
              ? addUnlessFrom(gate, hash, least, true, epoch, oldest)
              : addUnlessNear(gate, hash, stamp, present, oldest);
    } else if (allLive && side.entries() == 0 && epoch < oldest + EpochShard.TAGS) {
      result = place(gate, hash, !renews, epoch);
    } else {
      result = addUnlessFrom(gate, hash, oldest, renews, epoch, oldest);
    }
    if (result == WriteResult.STORED || (result == WriteResult.PRESENT && renews)) {
      timeline.countStore(gate);
    }
    return result;
  }

  /** The key is a repeat if it has at least a certain epoch. */
  private WriteResult addUnlessFrom(
      EpochShard gate, long hash, long least, boolean renews, long epoch, long oldest) {
    long early = side.earlyEpochOf(hash);
    boolean repeat =
        Math.max(early, side.lateEpochOf(hash)) >= least || epochInTables(hash) >= least;
    if (repeat && (!renews || early >= epoch)) {
      return WriteResult.PRESENT;
    }
    WriteResult result = store(gate, hash, epoch, oldest);
    return repeat && !result.isRefusal() ? WriteResult.PRESENT : result;
  }

  /**
   * The key is a repeat if it has an epoch within a window of its stamp. A key that is late by no
   * more than the span's slack is stored as of the present, so stored epochs may be that much high.
   */
  private WriteResult addUnlessNear(
      EpochShard gate, long hash, long stamp, long present, long oldest) {
    long from = stamp - span.keptEpochs();
    long to = stamp + span.keptEpochs() + (stamp < present ? span.slackEpochs() : 0);
    long early = side.earlyEpochOf(hash);
    long tagged = epochInTables(hash);
    long last = Math.max(early, tagged);
    long least = Math.max(from, oldest);
    if ((early >= least && early <= to)
        || (tagged >= least && tagged <= to)
        || ((last > to || side.lateEpochOf(hash) >= oldest)
            && side.hasStamp(hash, from, to, oldest))) {
      return WriteResult.PRESENT;
    }
    if (!hasRoomBesideSideKeys()) {
      return WriteResult.NO_CAPACITY;
    }
    if (stamp < present - span.slackEpochs()) {
      return side.putLate(hash, stamp, present) ? WriteResult.STORED : WriteResult.NO_MEMORY;
    }
    long epoch = Math.max(stamp, present);
    if (last >= oldest && !side.putStamp(hash, Math.min(last, epoch))) {
      return WriteResult.NO_MEMORY;
    }
    return last > epoch ? WriteResult.STORED : store(gate, hash, epoch, oldest);
  }

  /** Stores or renews the hash, in a table if a tag can give its epoch. */
  private WriteResult store(EpochShard gate, long hash, long epoch, long oldest) {
    if (!hasRoomBesideSideKeys()) {
      return WriteResult.NO_CAPACITY;
    }
    if (epoch >= oldest + EpochShard.TAGS) {
      return side.putEarly(hash, epoch) ? WriteResult.STORED : WriteResult.NO_MEMORY;
    }
    WriteResult result = place(gate, hash, false, epoch);
    return result == WriteResult.PRESENT ? WriteResult.STORED : result;
  }

  /** A side key costs less of the rate than any tier's value, and may need a place in one. */
  private boolean hasRoomBesideSideKeys() {
    long values = side.entries();
    if (values == 0 || (newest().number() < lastTier && values < lastCapacity)) {
      return true;
    }
    // No heap holds more, and the shards of such a plan are too many to count at each add.
    for (Tier<?> tier = newest(); tier != null && maximumKeys < 1L << 34; tier = tier.older()) {
      values += tier.values();
    }
    return values < maximumKeys;
  }

  @Override
  protected EpochShard emptyShard(Tier<EpochShard> tier, int index, Universe universe) {
    Table table = new Table(universe, tier.emptyWindows(universe), true);
    return new EpochShard(tier, index, new Image(table, timeline.oldest()));
  }

  @Override
  protected Totals plus(Totals totals, EpochShard shard, int shards) {
    int live = shard.liveValues(timeline.oldest());
    return totals.plus(shard.table(), shards, live, live);
  }

  /** A count window has one tier, and its length already bounds its keys. */
  @Override
  protected long capacityOf(Plan.Step step) {
    return plan().fixedSize() ? Span.MAX_TICKS : step.capacity();
  }

  private long epochInTables(long hash) {
    long epoch = EpochMap.ABSENT;
    for (Tier<EpochShard> tier = newest(); tier != null; tier = tier.older()) {
      epoch = Math.max(epoch, tier.shardOf(hash).epochOf(hash));
    }
    return epoch;
  }

  /** Readies a hash's shards for a write; says whether they are sure to hold only live values. */
  private boolean sweepShardsOf(long hash, EpochShard gate, long oldest, long epoch) {
    boolean eager = !isStopped();
    boolean any = (eager || gate.needsSweepFor(epoch)) && gate.sweep(oldest);
    for (Tier<EpochShard> tier = newest().older(); tier != null; tier = tier.older()) {
      EpochShard shard = tier.shardOf(hash);
      any |=
          shard.floor() < oldest
              && shard.locked(() -> (eager || shard.needsSweepFor(epoch)) && shard.sweep(oldest));
    }
    if (any) {
      noteSwept();
    }
    return eager;
  }

  /** Sweeps a shard whose floor is below an epoch, and says whether there was one. */
  private boolean sweepOneBelow(long due) {
    for (Tier<EpochShard> tier = newest(); tier != null && swept.get() < due; tier = tier.older()) {
      for (EpochShard shard : tier.shards()) {
        if (shard.floor() < due) {
          shard.locked(() -> shard.sweep(timeline.oldest()));
          return true;
        }
      }
    }
    noteSwept();
    return false;
  }

  private void noteSwept() {
    long oldest = timeline.oldest();
    Tier<EpochShard> top = newest();
    for (Tier<EpochShard> tier = top; tier != null; tier = tier.older()) {
      for (int index = 0; index < tier.shardCount(); index++) {
        if (tier.shard(index).floor() < oldest) {
          return;
        }
      }
    }
    // A tier that has opened meanwhile may have got its floor before the window moved.
    if (top == newest()) {
      swept.accumulateAndGet(oldest, Math::max);
    }
  }

  /** Frees what is no longer needed, once time has moved on. */
  private void tidy() {
    long oldest = timeline.oldest();
    for (Tier<EpochShard> tier : open()) {
      for (EpochShard shard : tier.shards()) {
        if (shard.floor() < oldest - 1) {
          shard.locked(() -> shard.sweep(timeline.oldest()));
        }
      }
    }
    noteSwept();
    long reach = oldest + EpochShard.TAGS;
    long[] due = side.earlyBefore(reach);
    for (int i = 0; i < due.length; i += 2) {
      if (due[i + 1] >= oldest) {
        add(Verb.ADMIT, due[i], due[i + 1]);
      }
    }
    if (due.length > 0) {
      side.removeEarlyIf(
          (hash, epoch) -> epoch < oldest || (epoch < reach && epochInTables(hash) >= epoch));
    }
    side.expire(oldest);
    dropEmptyTiers(1);
  }
}
