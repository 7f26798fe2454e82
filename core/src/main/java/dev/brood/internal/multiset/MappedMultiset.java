package dev.brood.internal.multiset;

import static java.util.Objects.requireNonNull;

import dev.brood.internal.file.Fields;
import dev.brood.internal.file.MappedContainer;
import dev.brood.internal.jit.Branchless;
import dev.brood.internal.plan.Layout;
import dev.brood.internal.plan.Plan;
import dev.brood.internal.plan.PlanCodec;
import dev.brood.internal.table.MappedTable;
import dev.brood.internal.table.TableCodec;
import dev.brood.internal.table.Universe;
import dev.brood.internal.tier.ReadableTier;
import dev.brood.internal.tier.Totals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@link MultisetCodec} wrote, read in place. A shard's checksums are verified before its
 * first answer. Threads may race to do that, and either thread's table will do.
 */
public final class MappedMultiset {
  private final MappedContainer file;
  private final Plan plan;
  private final Totals totals;
  private final List<MappedTier> tiers = new ArrayList<>();
  private final MappedTier newest;
  private final MappedTable @Nullable [] soleTables;

  public MappedMultiset(MappedContainer file) throws IOException {
    this.file = file;
    Fields head = new Fields(file.section(0));
    plan = PlanCodec.read(head);
    List<Plan.Step> open = plan.steps().subList(0, MultisetCodec.readOpenTiers(head, plan));
    int shards = open.stream().mapToInt(step -> step.layout().shards()).sum();
    int section = 1 + MultisetCodec.SECTIONS_PER_SHARD * shards;
    if (section + 1 != file.sections()) {
      throw Fields.damaged("it has " + file.sections() + " sections, not " + (section + 1));
    }
    totals = MultisetCodec.readTotals(new Fields(file.section(section)));
    MappedTier older = null;
    for (Plan.Step step : open) {
      section -= MultisetCodec.SECTIONS_PER_SHARD * step.layout().shards();
      older = new MappedTier(step.layout(), section, older);
      tiers.add(older);
    }
    newest = requireNonNull(older);
    soleTables = tiers.size() == 1 ? newest.tables() : null;
  }

  public Plan plan() {
    return plan;
  }

  public Totals totals() {
    return totals;
  }

  public int openTiers() {
    return tiers.size();
  }

  /** As {@link dev.brood.internal.tier.Tiers#holds}, whose short form gains as much here. */
  public boolean contains(long hash) {
    MappedTable[] tables = soleTables;
    if (tables != null) {
      MappedTable table = MappedTable.of(tables, hash);
      if (table.isOpen() && table.isPaired()) {
        return Branchless.isNonZero(table.peekPaired(hash));
      }
    }
    return newest.contains(hash);
  }

  public ReadableTier newest() {
    return newest;
  }

  /** Verifies every shard that no lookup has verified yet. */
  public void verify() throws IOException {
    for (MappedTier tier : tiers) {
      for (int shard = 0; shard < tier.layout.shards(); shard++) {
        tier.open(shard);
      }
    }
  }

  private final class MappedTier extends ReadableTier {
    private final Layout layout;
    private final int firstSection;

    MappedTier(Layout layout, int firstSection, @Nullable MappedTier older) {
      super(new MappedTable[layout.shards()], older);
      this.layout = layout;
      this.firstSection = firstSection;
      Map<Universe, MappedTable> unopened = new HashMap<>();
      Arrays.setAll(
          tables, shard -> unopened.computeIfAbsent(layout.universe(shard), MappedTable::new));
    }

    @Override
    protected void awaitReadable(int shard, int attempt) {
      try {
        open(shard);
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }

    MappedTable[] tables() {
      return (MappedTable[]) tables;
    }

    void open(int shard) throws IOException {
      if (!tables()[shard].isOpen()) {
        int section = firstSection + MultisetCodec.SECTIONS_PER_SHARD * shard;
        Universe universe = layout.universe(shard);
        int windows = TableCodec.readWindows(new Fields(file.section(section)), universe);
        new MappedTable(universe, windows, file.section(section + 1)).takePlace(tables, shard);
      }
    }
  }
}
