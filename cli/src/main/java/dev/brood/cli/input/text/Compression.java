package dev.brood.cli.input.text;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** The compressed formats, by the ending of a file's name and by its first bytes. */
public enum Compression {
  GZIP(".gz", "1f8b08"),
  ZSTD(".zst", "28b52ffd"),
  XZ(".xz", "fd377a585a00"),
  BZIP2(".bz2", "425a683?314159265359", "425a683?177245385090"),
  LZ4(".lz4", "04224d18"),
  NONE("");

  private static final int BUFFER_BYTES = 1 << 16;

  /** In zstd and lz4, a frame that holds no content. pzstd writes one first. */
  private static final String METADATA = "5?2a4d18";

  private final String ending;

  @SuppressWarnings("ImmutableEnumChecker") // Nothing writes to it.
  private final String[] signatures;

  Compression(String ending, String... signatures) {
    this.ending = ending;
    this.signatures = signatures;
  }

  /** What a file's name promises. */
  public static Compression named(Path file) {
    return Stream.of(values())
        .filter(kind -> file.toString().endsWith(kind.ending))
        .findFirst()
        .orElseThrow();
  }

  /** What a file's first bytes show. */
  public static Compression of(Path file) throws IOException {
    try (Lookahead in = new Lookahead(Files.newInputStream(file), 512)) {
      return next(in);
    }
  }

  /** The file's content, whether it is compressed or not. */
  public static InputStream undo(InputStream file) throws IOException {
    Lookahead in = new Lookahead(file, BUFFER_BYTES);
    return next(in) == NONE ? in : new JoinedMembers(in);
  }

  /** Closing the result ends the member, and closes the file. */
  public OutputStream onto(OutputStream file) throws IOException {
    return this == NONE
        ? file
        : Libraries.writer(this, new BufferedOutputStream(file, BUFFER_BYTES));
  }

  private static Compression next(Lookahead in) throws IOException {
    while (in.startsWith(METADATA)) {
      ByteBuffer header = ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(8), 8));
      for (long left = header.order(ByteOrder.LITTLE_ENDIAN).getLong() >>> 32; left > 0; left--) {
        if (in.read() < 0) {
          throw new EOFException();
        }
      }
    }
    for (Compression kind : values()) {
      for (String signature : kind.signatures) {
        if (in.startsWith(signature)) {
          return kind;
        }
      }
    }
    return NONE;
  }

  /** The content of files that were joined with cat, or padded with zeros as tar and dd do. */
  private static final class JoinedMembers extends BlockStream {
    private final Lookahead file;
    private InputStream member = nullInputStream();

    JoinedMembers(Lookahead file) {
      this.file = file;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count;
      while ((count = member.read(bytes, offset, length)) < 0) {
        member.close();
        member = nullInputStream();
        while (file.startsWith("00")) {
          file.skipNBytes(1);
        }
        Compression kind = next(file);
        if (!file.startsWith("??")) {
          break;
        }
        member = Libraries.reader(kind, file);
      }
      return count;
    }

    @Override
    public void close() throws IOException {
      try (file) {
        member.close();
      }
    }
  }

  /** A class of its own, so that plain input loads none of the libraries. */
  private static final class Libraries {
    /** What {@code zstd --long=31} needs; the library's own limit is 27. */
    private static final int MAX_ZSTD_WINDOW_BITS = 31;

    /** Reads one member, or in zstd and xz all of them, and leaves the file open. */
    static InputStream reader(Compression kind, Lookahead file) throws IOException {
      InputStream in =
          new FilterInputStream(file) {
            @Override
            public void close() {}
          };
      try {
        return switch (kind) {
          case GZIP -> new GzipCompressorInputStream(in);
          case ZSTD -> new ZstdInputStreamNoFinalizer(in).setLongMax(MAX_ZSTD_WINDOW_BITS);
          case XZ -> new XZInputStream(in);
          case BZIP2 -> new BZip2CompressorInputStream(in);
          // Only the slower library reads blocks that refer to earlier ones.
          case LZ4 ->
              file.startsWith("04224d186?") || file.startsWith("04224d187?")
                  ? new LZ4FrameInputStream(in, true)
                  : new FramedLZ4CompressorInputStream(in);
          case NONE -> throw new IOException("other bytes follow the compressed data");
        };
      } catch (LinkageError e) {
        throw new IOException(
            "the zstd library cannot be unpacked into "
                + System.getProperty("java.io.tmpdir")
                + " and run; pipe the file through zstd -dc",
            e);
      }
    }

    static OutputStream writer(Compression kind, OutputStream out) throws IOException {
      return switch (kind) {
        case GZIP -> new GZIPOutputStream(out, BUFFER_BYTES);
        case ZSTD -> new ZstdOutputStreamNoFinalizer(out).setChecksum(true);
        case XZ -> new XZOutputStream(out, new LZMA2Options());
        case BZIP2 -> new BZip2CompressorOutputStream(out);
        case LZ4 -> new LZ4FrameOutputStream(out);
        case NONE -> out;
      };
    }
  }
}
