package dev.brood.server.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * A value outside the server, as DUMP gives it and a {@link Spool} keeps it: a filter file, and
 * then a trailer that gives the key's type.
 */
public final class Dump {
  private Dump() {}

  /** A CF key has none, so that any filter file can be restored as it is. */
  public static byte[] trailer(Type type) {
    return type == Type.CUCKOO ? new byte[0] : type.redisName.getBytes(US_ASCII);
  }

  /** Reads the whole stream, checking all of it. */
  public static Value read(InputStream stream, SteadyClock clock) throws IOException {
    InputStream in = new BufferedInputStream(stream, 64 << 10);
    Value value = Value.read(in, Settings.AUTOMATIC, clock);
    byte[] rest = in.readNBytes(64);
    for (Type type : Type.values()) {
      if (Arrays.equals(rest, trailer(type))) {
        Settings usual = Settings.automatic(type);
        int expansion = value.stats().fixedSize() ? 0 : usual.expansion();
        return value.with(usual.with(Settings.Origin.LOADED, expansion));
      }
    }
    throw new IOException("there are bytes after the filter's end");
  }
}
