package dev.brood.internal.tier;

import dev.brood.internal.file.Fields;
import dev.brood.internal.file.MappedContainer;
import dev.brood.internal.table.MappedTable;
import dev.brood.internal.table.TableCodec;
import dev.brood.internal.table.Universe;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * What {@link TierCodec} wrote, read in place. A shard's checksums are verified before its first
 * answer. Threads may race to do that: a {@link MappedTable} has only final fields, and either
 * thread's will do.
 */
public final class MappedTiers {
  private final MappedContainer file;
  private final Plan plan;
  private final Totals totals;
  private final @Nullable MappedTable[][] tables;
  private final int[] firstSections;

  public MappedTiers(MappedContainer file) throws IOException {
    this.file = file;
    Fields head = new Fields(file.section(0));
    plan = PlanCodec.read(head);
    firstSections = new int[TierCodec.readOpenTiers(head, plan)];
    int section = 1;
    for (int tier = firstSections.length - 1; tier >= 0; tier--) {
      firstSections[tier] = section;
      section += TierCodec.SECTIONS_PER_SHARD * layout(tier).shards();
    }
    if (section + 1 != file.sections()) {
      throw Fields.damaged("it has " + file.sections() + " sections, not " + (section + 1));
    }
    totals = TierCodec.readTotals(new Fields(file.section(section)));
    tables = new MappedTable[firstSections.length][];
    for (int tier = 0; tier < tables.length; tier++) {
      tables[tier] = new MappedTable[layout(tier).shards()];
    }
  }

  public Plan plan() {
    return plan;
  }

  public Totals totals() {
    return totals;
  }

  public int openTiers() {
    return tables.length;
  }

  public boolean contains(long hash) {
    for (int tier = tables.length - 1; tier >= 0; tier--) {
      int shard = (int) hash & (tables[tier].length - 1);
      MappedTable table = tables[tier][shard];
      if ((table != null ? table : openUnchecked(tier, shard)).containsHash(hash)) {
        return true;
      }
    }
    return false;
  }

  /** Verifies every shard that no lookup has verified yet. */
  public void verify() throws IOException {
    for (int tier = 0; tier < tables.length; tier++) {
      for (int shard = 0; shard < tables[tier].length; shard++) {
        if (tables[tier][shard] == null) {
          open(tier, shard);
        }
      }
    }
  }

  private MappedTable openUnchecked(int tier, int shard) {
    try {
      return open(tier, shard);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private MappedTable open(int tier, int shard) throws IOException {
    int section = firstSections[tier] + TierCodec.SECTIONS_PER_SHARD * shard;
    Universe universe = layout(tier).universe(shard);
    int windows = TableCodec.readWindows(new Fields(file.section(section)), universe);
    MappedTable table = new MappedTable(universe, windows, file.section(section + 1));
    tables[tier][shard] = table;
    return table;
  }

  private Layout layout(int tier) {
    return plan.steps().get(tier).layout();
  }
}
