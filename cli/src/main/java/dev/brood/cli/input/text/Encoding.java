package dev.brood.cli.input.text;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;

/**
 * How a file's bytes stand for text. Past this point all text is UTF-8.
 *
 * @param anyBytes whether the bytes are taken as they are, text or not
 */
public record Encoding(Charset charset, boolean anyBytes) {
  public static final String ADVICE =
      "name the encoding, as in --encoding windows-1252; only for keys that are not text, give"
          + " --encoding bytes";

  public static Encoding named(String name) {
    try {
      boolean anyBytes = name.equalsIgnoreCase("bytes");
      return new Encoding(anyBytes ? UTF_8 : Charset.forName(name), anyBytes);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "--encoding takes a name such as windows-1252, windows-31j, UTF-16LE or bytes, not '"
              + name
              + "'",
          e);
    }
  }

  /** This encoding, unless the file opens with the byte-order mark of another. */
  Encoding of(Lookahead file) throws IOException {
    if (anyBytes) {
      return this;
    } else if (file.startsWith("efbbbf")) {
      return new Encoding(UTF_8, false);
    } else if (file.startsWith("fffe0000") || file.startsWith("0000feff")) {
      return named("UTF-32");
    } else if (file.startsWith("fffe") || file.startsWith("feff")) {
      return new Encoding(file.startsWith("ff") ? UTF_16LE : UTF_16BE, false);
    } else if (charset.equals(UTF_16) && file.startsWith("??")) {
      throw new IOException("it has no byte-order mark; give --encoding UTF-16LE or UTF-16BE");
    }
    return this;
  }

  /** Bytes that the encoding has no character for become NUL, which is refused with its line. */
  InputStream toUtf8(InputStream in) {
    return charset.equals(UTF_8) ? in : new Transcoder(in, charset);
  }

  /** Why a NUL in the text is refused. */
  String notText() {
    return charset.equals(UTF_8)
        ? "not text, since it holds a NUL byte; unpack it or export it as text, or if it is UTF-16"
            + " text, give --encoding UTF-16LE or UTF-16BE"
        : "not " + charset + " text; check --encoding";
  }

  /** Unlike the libraries' streams, it does not wait until the caller's buffer is full. */
  private static final class Transcoder extends BlockStream {
    /** No character, but what an LF becomes if UTF-16 is read in the wrong byte order. */
    private static final char SWAPPED_LF = 0x0A00;

    private final Reader in;
    private final char[] chars = new char[1 << 15];
    private InputStream encoded = InputStream.nullInputStream();

    Transcoder(InputStream in, Charset charset) {
      CodingErrorAction replace = CodingErrorAction.REPLACE;
      this.in =
          new InputStreamReader(
              in,
              charset
                  .newDecoder()
                  .replaceWith("\0")
                  .onMalformedInput(replace)
                  .onUnmappableCharacter(replace));
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return refill() ? encoded.read(bytes, offset, length) : -1;
    }

    private boolean refill() throws IOException {
      if (encoded.available() == 0) {
        // A decoder never splits a surrogate pair between reads.
        int count = Math.max(0, in.read(chars));
        String text = new String(chars, 0, count).replace(SWAPPED_LF, '\0');
        encoded = new ByteArrayInputStream(text.getBytes(UTF_8));
      }
      return encoded.available() > 0;
    }
  }
}
