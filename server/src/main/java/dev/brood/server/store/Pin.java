package dev.brood.server.store;

import dev.brood.CuckooFilter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A filter as it was at one moment, for one other thread to write out and then close. */
public final class Pin implements AutoCloseable {
  private final AtomicInteger pins;
  private @Nullable CuckooFilter filter;

  Pin(CuckooFilter filter, AtomicInteger pins) {
    this.filter = filter;
    this.pins = pins;
    pins.incrementAndGet();
  }

  public void writeTo(OutputStream out) throws IOException {
    if (filter == null) {
      throw new IllegalStateException("the pin is closed");
    }
    filter.writeTo(out);
  }

  @Override
  public void close() {
    if (filter != null) {
      filter = null;
      pins.decrementAndGet();
    }
  }
}
