package dev.brood.server.store;

import dev.brood.CuckooFilter;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * An empty filter with its image for the log: its settings and its file, less zeros. The file
 * rather than the parameters is logged, so that replay gets the same seed and the same tables in a
 * release that sizes filters differently.
 */
public final class NewFilter {
  final CuckooFilter filter;
  final Settings settings;
  final byte[] image;

  private NewFilter(CuckooFilter filter, Settings settings, byte[] image) {
    this.filter = filter;
    this.settings = settings;
    this.image = image;
  }

  /** Takes time in proportion to the filter's size; any thread may call it. */
  public static NewFilter of(CuckooFilter filter, Settings settings) {
    ZeroRuns.Writer image = new ZeroRuns.Writer();
    try (DataOutputStream out = new DataOutputStream(image)) {
      settings.write(out);
      filter.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new NewFilter(filter, settings, image.finish());
  }

  static NewFilter decode(byte[] image) throws IOException {
    try (DataInputStream in = new DataInputStream(new ZeroRuns.Reader(image))) {
      Settings settings = Settings.read(in);
      return new NewFilter(CuckooFilter.readFrom(in), settings, image);
    } catch (EOFException e) {
      throw new IOException("a new filter's image is cut short", e);
    }
  }
}
