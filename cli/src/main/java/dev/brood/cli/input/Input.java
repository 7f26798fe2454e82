package dev.brood.cli.input;

import dev.brood.KeyRules;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.cli.input.records.Blanks;
import dev.brood.cli.input.records.ContentSource;
import dev.brood.cli.input.records.KeyFormat;
import dev.brood.cli.input.records.RecordCounts;
import dev.brood.cli.shell.InputFiles;
import dev.brood.cli.shell.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** The one reader of every command: keys given as options, then files or standard input. */
public final class Input {
  private final List<byte[]> keys = new ArrayList<>();
  private final List<WholeFile> files = new ArrayList<>();
  private final FormatOptions format;
  private final Blanks blanks;
  private final RecordCounts totals;
  private final long bytes;

  /** Checks the options and that every file exists, before any work is done. */
  public Input(
      List<String> keys,
      List<Path> files,
      FormatOptions format,
      Blanks blanks,
      InputStream standardInput)
      throws IOException {
    format.validate();
    for (String key : keys) {
      this.keys.add(format.key(key));
    }
    this.format = format;
    this.blanks = blanks;
    totals = format.newTotals();
    long total = 0;
    for (Path path :
        files.isEmpty() && keys.isEmpty() ? List.of(InputFiles.STANDARD_INPUT) : files) {
      WholeFile file = new WholeFile(path, standardInput);
      this.files.add(file);
      long size = file.bytes();
      total =
          total == Progress.UNKNOWN || size == Progress.UNKNOWN ? Progress.UNKNOWN : total + size;
    }
    bytes = total;
  }

  /** The files' total length, or {@link Progress#UNKNOWN} if one is a pipe. */
  public long bytes() {
    return bytes;
  }

  public List<WholeFile> files() {
    return files;
  }

  /** What all of this input's pipelines have read. */
  public RecordCounts totals() {
    return totals;
  }

  /**
   * Runs the first step on several batches at once, and each of the others in input order.
   *
   * @param rules those by which the keys will be compared
   */
  public Pipeline pipeline(
      KeyRules rules, Progress progress, BatchStep concurrent, List<BatchStep> ordered) {
    return pipeline(files, null, rules, progress, concurrent, ordered);
  }

  /** A pipeline for other sources than all the files, whose content also goes to the checksum. */
  public Pipeline pipeline(
      List<? extends ContentSource> sources,
      @Nullable Checksum checksum,
      KeyRules rules,
      Progress progress,
      BatchStep concurrent,
      List<BatchStep> ordered) {
    KeyFormat keyFormat = format.keyFormat(blanks, rules);
    return new Pipeline(
        new Sources(keys, sources, format, keyFormat, progress, checksum),
        totals,
        concurrent,
        ordered);
  }
}
