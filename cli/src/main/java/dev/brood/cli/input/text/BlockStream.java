package dev.brood.cli.input.text;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is read in blocks, of which a single byte is only the smallest. */
public abstract class BlockStream extends InputStream {
  @Override
  public abstract int read(byte[] bytes, int offset, int length) throws IOException;

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }
}
