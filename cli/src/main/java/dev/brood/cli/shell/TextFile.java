package dev.brood.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads a small file that somebody typed, such as a password or a list of options. */
public final class TextFile {
  private static final int MAX_BYTES = 1 << 20;

  private TextFile() {}

  /** Its lines, whatever their ends, without a byte-order mark. */
  public static List<String> lines(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES);
      if (in.read() >= 0) {
        throw new IOException("the file is over the limit of " + Units.formatBytes(MAX_BYTES));
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      if (text.contains("\0")) {
        // UTF-16 without a byte-order mark would pass for UTF-8.
        throw new CharacterCodingException();
      }
      return text.replace("\uFEFF", "").lines().toList();
    } catch (CharacterCodingException e) {
      throw new IOException(file + ": the file must be saved as UTF-8 text", e);
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }
}
