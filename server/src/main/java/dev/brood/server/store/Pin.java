package dev.brood.server.store;

import dev.brood.io.AtomicFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A filter as it was at one moment, for one other thread to write out and then close. */
public final class Pin implements AutoCloseable {
  private final AtomicInteger pins;
  private AtomicFile.@Nullable Content file;

  Pin(AtomicFile.Content file, AtomicInteger pins) {
    this.file = file;
    this.pins = pins;
    pins.incrementAndGet();
  }

  public void writeTo(OutputStream out) throws IOException {
    if (file == null) {
      throw new IllegalStateException("the pin is closed");
    }
    file.writeTo(out);
  }

  @Override
  public void close() {
    if (file != null) {
      file = null;
      pins.decrementAndGet();
    }
  }
}
