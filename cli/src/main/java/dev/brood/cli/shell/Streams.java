package dev.brood.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A command's standard streams. Data goes to {@code out}, which is not buffered. */
public record Streams(InputStream in, OutputStream out, PrintStream err) {
  /** The top command, from which subcommands get their streams. */
  public interface Source {
    Streams streams();
  }

  /** The process's own streams. Unlike {@link System#out}, a failed write throws. */
  public static Streams system() {
    return new Streams(
        new FileInputStream(FileDescriptor.in),
        new StandardOutput(),
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
  }

  /** Whether written data has arrived, in a file or on a terminal, rather than waits in a pipe. */
  public boolean outIsFinal() {
    return outIsFile() || (out instanceof StandardOutput && isTerminal("stdout"));
  }

  /** Makes what was written survive a loss of power, if it went to a file. */
  public void forceOut() throws IOException {
    if (outIsFile()) {
      FileDescriptor.out.sync();
    }
  }

  private boolean outIsFile() {
    return out instanceof StandardOutput && Files.isRegularFile(Path.of("/dev/stdout"));
  }

  /**
   * Whether "stdout" or "stderr" is a terminal. {@link System#console} cannot tell: it is null as
   * soon as the input is a pipe.
   */
  static boolean isTerminal(String stream) {
    try {
      String device = Path.of("/dev", stream).toRealPath().toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException e) {
      return false;
    }
  }
}
