package dev.brood.internal.tier;

import dev.brood.internal.file.ContainerReader;
import dev.brood.internal.file.ContainerWriter;
import dev.brood.internal.file.Fields;
import dev.brood.internal.table.ByteBudget;
import dev.brood.internal.table.Table;
import dev.brood.internal.table.TableCodec;
import dev.brood.internal.table.Universe;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A {@link TieredMultiset} as sections of a container.
 *
 * <pre>
 * plan, open tier count
 * for each tier, newest first, for each shard:   window count, repeat counts
 *                                                slots
 * totals
 * </pre>
 *
 * Shards are copied one at a time, so a save needs memory for one and stops writers only there.
 */
public final class TierCodec {
  static final int SECTIONS_PER_SHARD = 2;

  private TierCodec() {}

  public static void write(ContainerWriter out, TieredMultiset set) throws IOException {
    Tiers tiers = set.tiers();
    ByteBuffer head = Fields.allocate(PlanCodec.MAX_BYTES + Integer.BYTES);
    PlanCodec.write(head, tiers.plan);
    out.section(head.putInt(tiers.open.length));
    Totals totals = Totals.ZERO;
    for (int number = tiers.open.length - 1; number >= 0; number--) {
      Tier tier = tiers.open[number];
      for (int shard = 0; shard < tier.shards.length; shard++) {
        Contents contents = tier.snapshot(shard);
        writeShard(out, contents);
        Table table = contents.table();
        totals = totals.plus(table, table.count() + contents.repeats().total(), tier.shards.length);
      }
    }
    ByteBuffer tail = Fields.allocate(32).putLong(totals.copies()).putLong(totals.values());
    out.section(tail.putLong(totals.slots()).putDouble(totals.rate()));
  }

  public static TieredMultiset read(ContainerReader in) throws IOException {
    Fields head = in.fields();
    Plan plan = PlanCodec.read(head);
    Tier[] open = new Tier[readOpenTiers(head, plan)];
    ByteBudget budget = new ByteBudget(plan.maximumBytes());
    for (int number = open.length - 1; number >= 0; number--) {
      Layout layout = plan.steps().get(number).layout();
      List<Contents> shards = new ArrayList<>();
      for (int shard = 0; shard < layout.shards(); shard++) {
        shards.add(readShard(in, layout.universe(shard)));
      }
      open[number] = new Tier(plan, number, budget, shards::get);
    }
    Tiers tiers = Tiers.charged(plan, budget, open);
    if (!readTotals(in.fields()).equals(Totals.of(tiers))) {
      throw Fields.damaged("its totals differ from its contents");
    }
    return new TieredMultiset(tiers);
  }

  static int readOpenTiers(Fields head, Plan plan) throws IOException {
    int open = head.readInt("open tier count", 1, plan.steps().size());
    head.end();
    return open;
  }

  static Totals readTotals(Fields in) throws IOException {
    Totals totals =
        new Totals(
            in.readLong("copy count", 0, Long.MAX_VALUE),
            in.readLong("value count", 0, Long.MAX_VALUE),
            in.readLong("slot count", 1, Long.MAX_VALUE),
            in.readDouble("expected rate", 0, Plan.MAX_TIERS));
    in.end();
    return totals;
  }

  private static void writeShard(ContainerWriter out, Contents contents) throws IOException {
    Table[] digits = contents.repeats().digits();
    ByteBuffer head =
        Fields.allocate(8 + Arrays.stream(digits).mapToInt(TableCodec::embeddedBytes).sum());
    head.putInt(contents.table().windows()).putInt(digits.length);
    for (Table digit : digits) {
      TableCodec.embed(head, digit);
    }
    out.section(head);
    TableCodec.write(out, contents.table());
  }

  private static Contents readShard(ContainerReader in, Universe universe) throws IOException {
    Fields head = in.fields();
    int windows = TableCodec.readWindows(head, universe);
    Table[] digits = new Table[head.readInt("digit count", 0, RepeatCounts.MAX_DIGITS)];
    for (int digit = 0; digit < digits.length; digit++) {
      digits[digit] = TableCodec.readEmbedded(head, universe);
    }
    head.end();
    Table table = TableCodec.read(in, universe, windows, false);
    for (int digit = 0; digit < digits.length; digit++) {
      requireSubset(digits[digit], digit == 0 ? table : digits[digit - 1]);
    }
    return new Contents(table, new RepeatCounts(digits));
  }

  private static void requireSubset(Table part, Table whole) throws IOException {
    for (int slot = 0; slot < part.slots(); slot++) {
      if (part.isOccupied(slot) && whole.find(part.valueAt(slot)) == Table.ABSENT) {
        throw Fields.damaged("it counts repeats of a value that it does not hold");
      }
    }
  }
}
