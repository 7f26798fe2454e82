package dev.brood.cli.input;

import dev.brood.cli.shell.Progress;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code --key} options and then each file in turn, opened when it is reached. */
final class Sources {
  static final Path STANDARD_INPUT = Path.of("-");

  /** How a file divides into records. */
  interface Format {
    RecordSource open(InputStream file) throws IOException;
  }

  /** A file's place among the inputs, which may name it twice. */
  record Origin(int number, String name, RecordSource source) {}

  private final Iterator<Path> files;
  private final InputStream standardInput;
  private final Format format;
  private final Progress progress;
  private String name = "--key";
  private int filesOpened;
  private RecordSource current;
  private @Nullable Closeable open;

  Sources(
      List<byte[]> keys,
      List<Path> files,
      InputStream standardInput,
      Format format,
      Progress progress) {
    this.files = files.iterator();
    this.standardInput = standardInput;
    this.format = format;
    this.progress = progress;
    Iterator<byte[]> remaining = keys.iterator();
    current = batch -> readKeys(remaining, batch);
  }

  /** Fills the batch from the current file, or returns false after the last file. */
  boolean read(Batch batch) throws IOException {
    while (!current.read(batch)) {
      if (open != null) {
        open.close();
        open = null;
      }
      if (!files.hasNext()) {
        return false;
      }
      open(files.next());
    }
    return true;
  }

  /** Where the last {@link #read} got its batch, or failed. */
  Origin origin() {
    return new Origin(filesOpened, name, current);
  }

  private void open(Path file) throws IOException {
    boolean piped = file.equals(STANDARD_INPUT);
    name = piped ? "standard input" : file.toString();
    filesOpened++;
    InputStream in = piped ? standardInput : Files.newInputStream(file);
    open = piped ? null : in;
    current = format.open(new Counting(in));
  }

  private static boolean readKeys(Iterator<byte[]> keys, Batch batch) {
    while (keys.hasNext()) {
      byte[] key = keys.next();
      int start = batch.textLength;
      batch.appendText(key, key.length);
      batch.appendText(new byte[] {'\n'}, 1);
      batch.addLine(start, batch.textLength, key.length);
    }
    return batch.size() > 0;
  }

  /** Advances the progress bar, and never reads past the end, which a terminal would wait at. */
  private final class Counting extends FilterInputStream {
    private boolean ended;

    Counting(InputStream in) {
      super(in);
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = ended ? -1 : in.read(bytes, offset, length);
      ended = count < 0;
      progress.advance(Math.max(0, count));
      return count;
    }

    /** A file's channel would fail to seek in a pipe. */
    @Override
    public int available() {
      return 0;
    }
  }
}
