package dev.brood.server.store;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Squeezes the empty tables out of a filter file. The result is a series of runs: a count of zeros
 * (4), a count of other bytes (4), and those bytes. Deflate would do, but takes seconds a gigabyte.
 */
final class ZeroRuns {
  private static final int HEAD_BYTES = 8;
  private static final byte[] ZEROS = new byte[64];

  private ZeroRuns() {}

  static final class Squeezer extends OutputStream {
    private final ByteArrayOutputStream runs = new ByteArrayOutputStream();
    private final ByteArrayOutputStream others = new ByteArrayOutputStream();
    private int zeros;

    @Override
    public void write(int value) {
      others.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      for (int at = offset; at < offset + length; at += ZEROS.length) {
        int count = Math.min(ZEROS.length, offset + length - at);
        if (count > HEAD_BYTES && Arrays.equals(bytes, at, at + count, ZEROS, 0, count)) {
          if (others.size() > 0) {
            endRun();
          }
          zeros += count;
        } else {
          others.write(bytes, at, count);
        }
      }
    }

    byte[] finish() {
      endRun();
      return runs.toByteArray();
    }

    private void endRun() {
      runs.writeBytes(ByteBuffer.allocate(HEAD_BYTES).putInt(zeros).putInt(others.size()).array());
      runs.writeBytes(others.toByteArray());
      others.reset();
      zeros = 0;
    }
  }

  static final class Expander extends InputStream {
    private final ByteBuffer runs;
    private int zeros;
    private int others;

    Expander(byte[] runs) {
      this.runs = ByteBuffer.wrap(runs);
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      while (length > 0 && zeros == 0 && others == 0) {
        if (runs.remaining() < HEAD_BYTES) {
          return -1;
        }
        zeros = runs.getInt();
        others = runs.getInt();
        if (zeros < 0 || others < 0 || others > runs.remaining()) {
          throw new IOException("a new filter's image is invalid");
        }
      }
      int count = Math.min(length, zeros > 0 ? zeros : others);
      if (zeros > 0) {
        Arrays.fill(bytes, offset, offset + count, (byte) 0);
        zeros -= count;
      } else {
        runs.get(bytes, offset, count);
        others -= count;
      }
      return count;
    }
  }
}
