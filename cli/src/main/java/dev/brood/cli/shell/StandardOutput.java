package dev.brood.cli.shell;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/** Standard output, telling a reader that has gone from a write that failed. */
final class StandardOutput extends OutputStream {
  private final OutputStream out = new FileOutputStream(FileDescriptor.out);

  /** The reader has closed the pipe, as {@code head} does. */
  static final class ClosedException extends IOException {
    private static final long serialVersionUID = 1;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b});
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      throw isBrokenPipe(e) ? new ClosedException() : Errors.in("standard output", e);
    }
  }

  /** Java shows the error number only as translated text, so this provokes one to compare with. */
  private static boolean isBrokenPipe(IOException failure) throws IOException {
    Pipe pipe = Pipe.open();
    pipe.source().close();
    try (Pipe.SinkChannel sink = pipe.sink()) {
      sink.write(ByteBuffer.allocate(1));
      return false;
    } catch (IOException brokenPipe) {
      return Objects.equals(brokenPipe.getMessage(), failure.getMessage());
    }
  }
}
