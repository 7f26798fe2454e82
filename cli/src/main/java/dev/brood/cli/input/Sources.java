package dev.brood.cli.input;

import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.cli.input.records.ContentSource;
import dev.brood.cli.input.records.KeyFormat;
import dev.brood.cli.input.records.RecordSource;
import dev.brood.cli.shell.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;
import java.util.zip.CheckedInputStream;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** The {@code --key} options and then each source in turn, opened when it is reached. */
final class Sources {
  /** A source's place among the inputs, which may name it twice. */
  record SourcePlace(int number, String name, long linesBefore) {}

  private final Iterator<? extends ContentSource> sources;
  private final FormatOptions format;
  private final KeyFormat keyFormat;
  private final Progress progress;
  private final @Nullable Checksum checksum;
  private SourcePlace origin = new SourcePlace(0, "--key", 0);
  private RecordSource current;
  private @Nullable InputStream open;

  Sources(
      List<byte[]> keys,
      List<? extends ContentSource> sources,
      FormatOptions format,
      KeyFormat keyFormat,
      Progress progress,
      @Nullable Checksum checksum) {
    this.sources = sources.iterator();
    this.format = format;
    this.keyFormat = keyFormat;
    this.progress = progress;
    this.checksum = checksum;
    Iterator<byte[]> remaining = keys.iterator();
    current = batch -> remaining.hasNext() ? readKeys(remaining, batch) : null;
  }

  /** As {@link RecordSource#read}, for all the sources in turn. */
  @Nullable BatchStep read(Batch batch) throws IOException {
    BatchStep parser;
    while ((parser = current.read(batch)) == null) {
      if (open != null) {
        open.close();
        open = null;
      }
      if (!sources.hasNext()) {
        return null;
      }
      open(sources.next());
    }
    return parser;
  }

  /** Where the last {@link #read} got its batch, or failed. */
  SourcePlace origin() {
    return origin;
  }

  private void open(ContentSource source) throws IOException {
    origin = new SourcePlace(origin.number + 1, source.name(), 0);
    open = source.open(progress);
    origin = new SourcePlace(origin.number, origin.name, source.linesBefore());
    InputStream content = checksum == null ? open : new CheckedInputStream(open, checksum);
    current = format.open(source, content, keyFormat);
  }

  private static BatchStep readKeys(Iterator<byte[]> keys, Batch batch) {
    while (keys.hasNext()) {
      byte[] key = keys.next();
      int start = batch.text.length;
      batch.text.append(key);
      batch.text.append(new byte[] {'\n'});
      batch.add(start, batch.text.length, start, key.length);
    }
    return parsed -> {};
  }
}
