package dev.brood.cli.sizing;

import static dev.brood.cli.shell.Units.formatCount;
import static dev.brood.cli.shell.Units.formatRate;

import dev.brood.charts.Axis;
import dev.brood.charts.Chart;
import dev.brood.charts.Point;
import dev.brood.cli.shell.Json;
import dev.brood.cli.shell.Progress;
import dev.brood.cli.shell.Subcommand;
import dev.brood.cli.shell.Units;
import dev.brood.cli.sizing.SimulationOptions.NamedSimulator;
import dev.brood.sizing.Simulation;
import dev.brood.sizing.Simulation.KickChain;
import dev.brood.sizing.Simulator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code brood simulate}. */
@Command(
    description = "Fill real tables, and measure their load, rate and kick chains.",
    footer = {
      "  brood simulate --buckets 1M --bits 12",
      "  brood simulate --bits 4 --baseline --plot kicks.svg",
      "  brood simulate --layout exact --choices 3 --bucket-size 1 --json"
    })
public final class SimulateCommand extends Subcommand {
  @Mixin private SimulationOptions tables;

  @Option(
      names = "--baseline",
      description =
          "Also fill tables that give each key a fully random second bucket, to show what"
              + " partial-key hashing costs.")
  private boolean withBaseline;

  @Option(names = "--seeds", paramLabel = "N", description = "The tables to fill. 5 by default.")
  private int seeds = 5;

  @Option(names = "--seed", paramLabel = "N", description = "The first table's seed. 1 by default.")
  private long firstSeed = 1;

  @Option(
      names = "--probes",
      paramLabel = "COUNT",
      converter = Units.Count.class,
      description = "The absent keys to look up in each full table. 1M by default.")
  private long probes = 1_000_000;

  @Mixin private ReportOptions report;

  @Override
  public Integer call() throws IOException {
    report.check();
    NamedSimulator table = tables.table();
    NamedSimulator random = withBaseline ? tables.baseline() : null;
    Simulation result;
    Simulation baseline;
    long steps = (long) seeds * Simulator.STEPS * (withBaseline ? 2 : 1);
    try (Progress progress = progress("filling", steps)) {
      result = table.simulator().run(firstSeed, seeds, probes, progress::advance);
      baseline =
          random == null ? null : random.simulator().run(firstSeed, seeds, 0, progress::advance);
    }
    String name = table.description();
    report.plotIfAsked(() -> chart(name, result, baseline));
    print(report.json ? json(name, result, baseline) : text(name, result, baseline));
    return 0;
  }

  private String text(String name, Simulation result, @Nullable Simulation baseline) {
    StringBuilder text = new StringBuilder(name + "; " + formatCount(seeds, "seed") + "\n\n");
    line(text, "load at first refusal", loads(result));
    if (baseline != null) {
      double cost = 100 * (baseline.loads().getAverage() - result.loads().getAverage());
      line(text, "baseline's load", loads(baseline));
      line(text, "cost of partial keys", String.format("%.2f points", cost));
    }
    line(text, "keys", formatCount(Math.round(result.meanKeys())));
    line(text, "bits a key", String.format("%.2f", bitsPerKey(result)));
    line(text, "measured rate", formatRate(result.measuredRate()));
    String error = " (standard error " + formatRate(result.rateError()) + ")";
    line(text, "predicted rate", formatRate(result.predictedRate()) + error);
    return text + "\n" + kickTable(result.kickChains());
  }

  /** Every tenth step, and each of the last five, where chains grow fastest. */
  private static TextTable kickTable(List<KickChain> chains) {
    TextTable table = new TextTable();
    table.add("load", "mean kicks an add");
    for (int i = 0; i < chains.size(); i++) {
      KickChain chain = chains.get(i);
      if (i % 10 == 9 || i >= chains.size() - 5) {
        table.add(
            String.format("%.1f%%", 100 * chain.load()), String.format("%.2f", chain.meanKicks()));
      }
    }
    return table;
  }

  private static void line(StringBuilder text, String label, String value) {
    text.append(String.format("%-23s%s\n", label, value));
  }

  private static String loads(Simulation result) {
    return String.format(
        "%.2f%% (%.2f%% to %.2f%%)",
        100 * result.loads().getAverage(),
        100 * result.loads().getMin(),
        100 * result.loads().getMax());
  }

  private static double bitsPerKey(Simulation result) {
    return 8 * result.bytes() / result.meanKeys();
  }

  private static String json(String name, Simulation result, @Nullable Simulation baseline)
      throws IOException {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("table", name);
    values.put("slots", result.slots());
    values.put("bytes", result.bytes());
    values.put("meanLoad", result.loads().getAverage());
    values.put("bitsPerKey", bitsPerKey(result));
    values.put("measuredRate", result.measuredRate());
    values.put("predictedRate", result.predictedRate());
    values.put("rateError", result.rateError());
    values.put("fills", result.fills());
    values.put("kickChains", result.kickChains());
    if (baseline != null) {
      values.put("baselineMeanLoad", baseline.loads().getAverage());
      values.put("baselineKickChains", baseline.kickChains());
    }
    return Json.of(values);
  }

  private static Chart chart(String name, Simulation result, @Nullable Simulation baseline) {
    Chart chart =
        new Chart(name, Axis.linear("load").fromZero().percent(), Axis.log("mean kicks an add"));
    if (baseline == null) {
      return chart.line("", curve(result));
    }
    return chart
        .line("partial keys", curve(result))
        .dashed("random second bucket", curve(baseline));
  }

  /** Shorter chains are a handful of kicks in all, so noise, and would stretch the axis. */
  private static List<Point> curve(Simulation result) {
    return result.kickChains().stream()
        .filter(chain -> chain.meanKicks() >= 0.001)
        .map(chain -> new Point(chain.load(), chain.meanKicks()))
        .toList();
  }
}
