package dev.brood.cli.shell;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import picocli.CommandLine.TypeConversionException;

/**
 * Reads arguments as UTF-8, whatever the locale. Java decodes them by the locale, which under
 * {@code LC_ALL=C} destroys every non-ASCII byte. In an argument that is not valid UTF-8, each such
 * byte becomes a lone surrogate, so that {@link #bytes} can give it back.
 */
public final class Arguments {
  private static final int ESCAPE = 0xDC00;
  private static final Path RAW_ARGUMENTS = Path.of("/proc/self/cmdline");

  private Arguments() {}

  /** The arguments of {@code main}, decoded again from their bytes where the system has them. */
  public static String[] asUtf8(String[] args) {
    if (isAscii(String.join("", args))) {
      return args;
    }
    String[] raw;
    try {
      raw = Files.readString(RAW_ARGUMENTS, ISO_8859_1).split("\0", -1);
    } catch (IOException e) {
      // macOS and Windows have no such file, and their arguments are Unicode already.
      return args;
    }
    String[] decoded = args.clone();
    int first = raw.length - 1 - args.length;
    for (int i = Math.max(0, -first); i < args.length; i++) {
      byte[] bytes = raw[first + i].getBytes(ISO_8859_1);
      // They differ when the arguments came from a java @file.
      if (new String(bytes, nativeCharset()).equals(args[i])) {
        decoded[i] = decode(bytes);
      }
    }
    return decoded;
  }

  /** The bytes that were typed for an argument. */
  public static byte[] bytes(String argument) {
    if (UTF_8.newEncoder().canEncode(argument)) {
      return argument.getBytes(UTF_8);
    }
    byte[] bytes = new byte[argument.length()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) argument.charAt(i);
    }
    return bytes;
  }

  /** The file that an argument names. */
  public static Path path(String argument) {
    try {
      boolean decodedAgain = !isAscii(argument) && Files.exists(RAW_ARGUMENTS);
      return Path.of(decodedAgain ? new String(bytes(argument), nativeCharset()) : argument);
    } catch (InvalidPathException e) {
      throw new TypeConversionException(
          "Java cannot open '" + argument + "' in this locale; set LC_ALL=C.UTF-8");
    }
  }

  private static String decode(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (Arrays.equals(text.getBytes(UTF_8), bytes)) {
      return text;
    }
    StringBuilder escaped = new StringBuilder();
    for (byte b : bytes) {
      escaped.append((char) (b >= 0 ? b : ESCAPE | (b & 0xFF)));
    }
    return escaped.toString();
  }

  private static Charset nativeCharset() {
    return Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
  }

  private static boolean isAscii(String text) {
    return text.getBytes(UTF_8).length == text.length() && UTF_8.newEncoder().canEncode(text);
  }
}
