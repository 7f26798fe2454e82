package dev.brood.cli.sizing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.brood.charts.Chart;
import dev.brood.cli.shell.Errors;
import dev.brood.io.AtomicFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The forms in which a result can be had. */
final class ReportOptions {
  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Option(names = "--plot", paramLabel = "FILE.svg", description = "Also draw a chart.")
  private @Nullable Path plot;

  /** Refuses a chart that could not be written, before the work for it is done. */
  void check() throws IOException {
    if (plot != null) {
      if (!plot.toString().toLowerCase(Locale.ROOT).endsWith(".svg")) {
        throw new IllegalArgumentException("--plot writes SVG, so " + plot + " must end in .svg");
      }
      AtomicFile.targetOf(plot);
    }
  }

  void plotIfAsked(Supplier<Chart> chart) throws IOException {
    if (plot != null) {
      try {
        AtomicFile.replace(plot, out -> out.write(chart.get().toSvg().getBytes(UTF_8)));
      } catch (IOException e) {
        throw Errors.in(plot, e);
      }
    }
  }
}
