package dev.brood.cli.input;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.Map;

/**
 * Undoes gzip and byte-order marks. The usual library streams wait until a buffer is full, which
 * would hold lines back behind {@code tail -f}.
 */
final class Decoding {
  private static final int LONGEST_MARK = 10;

  /** Files that would make a filter of nonsense, by their first bytes. */
  private static final Map<String, String> NOT_KEYS =
      Map.of(
          "8942524f4f440d0a", "it is a Brood filter, not a list of keys",
          "fffe0000", "it is UTF-32; save it as UTF-8",
          "504b0304", "it is a zip archive or a spreadsheet; unpack it, or save it as CSV",
          "425a68??314159265359", "it is compressed; pipe it through bzip2 -dc",
          "fd377a585a00", "it is compressed; pipe it through xz -dc",
          "28b52ffd", "it is compressed; pipe it through zstd -dc");

  private Decoding() {}

  /** The text of a file: UTF-16 as UTF-8, and any other bytes as they are. */
  static InputStream text(InputStream file, Blanks blanks) throws IOException {
    PushbackInputStream in = new PushbackInputStream(file, LONGEST_MARK);
    if (startsWith(in, "1f8b08")) {
      in = new PushbackInputStream(new Gunzip(in), LONGEST_MARK);
    }
    for (Map.Entry<String, String> kind : NOT_KEYS.entrySet()) {
      // To dedup any bytes are lines.
      if (blanks == Blanks.SKIP && startsWith(in, kind.getKey())) {
        throw new IOException(kind.getValue());
      }
    }
    if (startsWith(in, "efbbbf")) {
      in.skipNBytes(3);
    } else if (startsWith(in, "fffe") || startsWith(in, "feff")) {
      return new Utf16AsUtf8(in, in.readNBytes(2)[1] == (byte) 0xFE ? UTF_16LE : UTF_16BE);
    }
    return in;
  }

  /** Reads no further than the first byte that differs; {@code ??} stands for any byte. */
  private static boolean startsWith(PushbackInputStream in, String hex) throws IOException {
    byte[] seen = new byte[hex.length() / 2];
    int count = 0;
    boolean same = true;
    while (same && count < seen.length) {
      int next = in.read();
      same =
          hex.charAt(2 * count) == '?'
              ? next >= 0
              : next == HexFormat.fromHexDigits(hex, 2 * count, 2 * count + 2);
      if (next >= 0) {
        seen[count++] = (byte) next;
      }
    }
    in.unread(seen, 0, count);
    return same;
  }

  private static final class Utf16AsUtf8 extends InputStream {
    private final Reader in;
    private final char[] chars = new char[1 << 15];
    private InputStream encoded = InputStream.nullInputStream();

    Utf16AsUtf8(InputStream in, Charset charset) {
      this.in = new InputStreamReader(in, charset.newDecoder());
    }

    @Override
    public int read() throws IOException {
      return refill() ? encoded.read() : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return refill() ? encoded.read(bytes, offset, length) : -1;
    }

    private boolean refill() throws IOException {
      if (encoded.available() == 0) {
        try {
          // A decoder never splits a surrogate pair between reads.
          int count = Math.max(0, in.read(chars));
          encoded = new ByteArrayInputStream(new String(chars, 0, count).getBytes(UTF_8));
        } catch (CharacterCodingException e) {
          throw new IOException("it starts with a UTF-16 byte-order mark but is not UTF-16", e);
        }
      }
      return encoded.available() > 0;
    }
  }
}
