package dev.brood.bench.measure;

import dev.brood.bench.contender.Entrant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;

/** The samples of a run, by name. A figure is their median, or NaN if it was not measured. */
public final class Figures {
  private final Map<String, List<Double>> samples = new TreeMap<>();

  /** Reads what {@link #save} wrote. */
  public static Figures load(Path file) throws IOException {
    Figures figures = new Figures();
    for (String line : Files.readAllLines(file)) {
      String[] fields = line.split("\t", -1);
      figures.add(fields[0], Double.parseDouble(fields[1]));
    }
    return figures;
  }

  /** Writes a line for each sample: its name, a tab and its value. */
  public void save(Path file) throws IOException {
    List<String> lines = new ArrayList<>();
    samples.forEach((name, values) -> values.forEach(value -> lines.add(name + "\t" + value)));
    Files.write(file, lines);
  }

  public void addNanos(String benchmark, double nanosPerKey) {
    add(benchmark, nanosPerKey);
  }

  public void addAllocation(Case measured, double bytesPerKey) {
    add(measured.name() + "/allocated", bytesPerKey);
  }

  public void addSpace(Entrant entrant, int keys, double bitsPerKey, double rate) {
    add(entrant.id() + "/" + keys + "/bits", bitsPerKey);
    add(entrant.id() + "/" + keys + "/rate", rate);
  }

  /** Elapsed time over the keys of all threads. */
  public double nanos(Case measured) {
    return nanos(measured.name());
  }

  public double nanos(String benchmark) {
    return percentile(benchmark, 50);
  }

  /** The interquartile range of the times, as a share of their median; NaN for a single time. */
  public double spread(String name) {
    return samples.getOrDefault(name, List.of()).size() < 2
        ? Double.NaN
        : (percentile(name, 75) - percentile(name, 25)) / percentile(name, 50);
  }

  public double allocation(Case measured) {
    return percentile(measured.name() + "/allocated", 50);
  }

  public double bitsPerKey(Entrant entrant, int keys) {
    return percentile(entrant.id() + "/" + keys + "/bits", 50);
  }

  public double rate(Entrant entrant, int keys) {
    return percentile(entrant.id() + "/" + keys + "/rate", 50);
  }

  private synchronized void add(String name, double value) {
    samples.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
  }

  private double percentile(String name, double percent) {
    double[] values = samples.getOrDefault(name, List.of()).stream().mapToDouble(v -> v).toArray();
    return new Percentile(percent)
        .withEstimationType(Percentile.EstimationType.R_7)
        .evaluate(values);
  }
}
