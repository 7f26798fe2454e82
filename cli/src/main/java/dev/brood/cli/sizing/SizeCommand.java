package dev.brood.cli.sizing;

import dev.brood.cli.shell.Json;
import dev.brood.cli.shell.Subcommand;
import dev.brood.cli.shell.Units;
import dev.brood.cli.sizing.SizeReport.Unknown;
import dev.brood.sizing.Comparison;
import dev.brood.sizing.Estimate;
import dev.brood.sizing.Sizer;
import dev.brood.sizing.Structure;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code brood size}. */
@Command(
    description = "Given two of keys, rate and memory, work out the third.",
    footer = {
      "  brood size --keys 50M --rate 0.1%%",
      "  brood size --keys 50M --memory 64MB --all",
      "  brood size --memory 1GB --rate 1e-6 --plot space.svg"
    })
public final class SizeCommand extends Subcommand {
  @Option(
      names = "--keys",
      paramLabel = "COUNT",
      converter = Units.Count.class,
      description = "The distinct keys, such as 50M.")
  private @Nullable Long keys;

  @Option(
      names = "--rate",
      paramLabel = "RATE",
      converter = Units.Rate.class,
      description = "The false-positive rate, such as 0.1%%, 0.001 or 1e-3.")
  private @Nullable Double rate;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = Units.Bytes.class,
      description = "The memory, such as 64MB or 2GiB.")
  private @Nullable Long memory;

  @Option(names = "--all", description = "Compare every variant, and say which to choose.")
  private boolean all;

  @Mixin private ReportOptions report;

  private record JsonRow(
      String structure,
      long keys,
      long bytes,
      double bitsPerKey,
      double askedRate,
      double deliveredRate,
      @Nullable Double load,
      @Nullable Long buckets,
      @Nullable Integer fingerprintBits,
      boolean canAdd,
      boolean canRemove,
      boolean canGrow) {}

  private record JsonReport(List<JsonRow> rows, List<String> advice, List<String> warnings) {}

  @Override
  public Integer call() throws IOException {
    report.check();
    Comparison comparison = compare();
    if (comparison.estimates().isEmpty()) {
      throw new IllegalArgumentException("no filter fits so many keys into so little memory");
    }
    report.plotIfAsked(() -> SpaceChart.around(comparison.estimates().get(0)));
    SizeReport text = new SizeReport(comparison, unknown());
    print(report.json ? json(comparison) : all ? text.full() : text.brief());
    return 0;
  }

  private Comparison compare() {
    if (keys != null && rate != null && memory == null) {
      return Sizer.memoryFor(keys, rate);
    }
    if (keys != null && rate == null && memory != null) {
      return Sizer.rateFor(keys, memory);
    }
    if (keys == null && rate != null && memory != null) {
      return Sizer.keysFor(rate, memory);
    }
    throw new IllegalArgumentException("give exactly two of --keys, --rate and --memory");
  }

  private Unknown unknown() {
    return keys == null ? Unknown.KEYS : rate == null ? Unknown.RATE : Unknown.MEMORY;
  }

  private static String json(Comparison comparison) throws IOException {
    List<JsonRow> rows = comparison.estimates().stream().map(SizeCommand::jsonRow).toList();
    return Json.of(new JsonReport(rows, comparison.advice(), comparison.warnings()));
  }

  private static JsonRow jsonRow(Estimate row) {
    Structure structure = row.structure();
    return new JsonRow(
        structure.label(),
        row.keys(),
        row.bytes(),
        row.bitsPerKey(),
        row.askedRate(),
        row.deliveredRate(),
        row.load() == 0 ? null : row.load(),
        row.buckets() == 0 ? null : row.buckets(),
        row.fingerprintBits() == 0 ? null : row.fingerprintBits(),
        structure.canAdd(),
        structure.canRemove(),
        structure.canGrow());
  }
}
