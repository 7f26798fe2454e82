package dev.brood.cli.input;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** A gzip stream that loses nothing: the JDK's ends quietly at bytes that start no member. */
final class Gunzip extends GZIPInputStream {
  private static final int TRAILER_BYTES = 8;

  private final Source source;
  private long countAtLastFill;

  Gunzip(InputStream in) throws IOException {
    this(new Source(in));
  }

  private Gunzip(Source source) throws IOException {
    super(source, 1 << 16);
    this.source = source;
  }

  @Override
  protected void fill() throws IOException {
    super.fill();
    countAtLastFill = source.count;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int read = super.read(bytes, offset, length);
    // Looking for another member has taken at least a byte, if there is one.
    if (read < 0 && source.count > countAtLastFill - inf.getRemaining() + TRAILER_BYTES) {
      throw new IOException("its gzip data is followed by other bytes");
    }
    return read;
  }

  private static final class Source extends FilterInputStream {
    private long count;

    Source(InputStream in) {
      super(in);
    }

    @Override
    public int read() throws IOException {
      int next = super.read();
      count += next < 0 ? 0 : 1;
      return next;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int read = super.read(bytes, offset, length);
      count += Math.max(0, read);
      return read;
    }

    /** Java 17 ends at a member if a pipe has none of the next one available yet. */
    @Override
    public int available() {
      return 1;
    }
  }
}
