package dev.brood.server.store;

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
  final Value value;
  final byte[] image;

  private NewFilter(Value value, byte[] image) {
    this.value = value;
    this.image = image;
  }

  static NewFilter of(Value value) {
    ZeroRuns.Squeezer image = new ZeroRuns.Squeezer();
    try (DataOutputStream out = new DataOutputStream(image);
        Pin pin = value.pin()) {
      value.settings().write(out);
      pin.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    value.forgetClosedPins();
    return new NewFilter(value, image.finish());
  }

  static NewFilter decode(byte[] image, Twins twins) throws IOException {
    try (DataInputStream in = new DataInputStream(new ZeroRuns.Expander(image))) {
      Value value = Value.read(in, Settings.read(in));
      return new NewFilter(twins.share(value), image);
    } catch (EOFException e) {
      throw new IOException("a new filter's image is cut short", e);
    }
  }

  /** Another like this unused cuckoo filter. It shares the seed, which is most of a small one. */
  public NewFilter twin() {
    return new NewFilter(
        new CuckooValue(((CuckooValue) value).filter().emptyCopy(), value.settings()), image);
  }

  public long sizeInBytes() {
    return value.sizeInBytes();
  }
}
