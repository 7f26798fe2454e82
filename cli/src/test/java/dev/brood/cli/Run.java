package dev.brood.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.brood.cli.shell.Streams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;

/** The result of running the command in this JVM. Arguments may be paths or numbers. */
public final class Run {
  private final int status;
  private final byte[] out;
  private final String err;

  Run(int status, byte[] out, byte[] err) {
    this.status = status;
    this.out = out;
    this.err = new String(err, UTF_8);
  }

  public static Run brood(Object... args) {
    return piping("", args);
  }

  public static Run piping(String input, Object... args) {
    return piping(input.getBytes(UTF_8), args);
  }

  public static Run piping(byte[] input, Object... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Streams streams =
        new Streams(new ByteArrayInputStream(input), out, new PrintStream(err, true, UTF_8));
    int status =
        Brood.run(streams, Arrays.stream(args).map(String::valueOf).toArray(String[]::new));
    return new Run(status, out.toByteArray(), err.toByteArray());
  }

  public int status() {
    return status;
  }

  public byte[] bytes() {
    return out;
  }

  public String out() {
    return new String(out, UTF_8);
  }

  public String err() {
    return err;
  }
}
