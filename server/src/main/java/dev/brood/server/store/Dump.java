package dev.brood.server.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.brood.KeyKind;
import dev.brood.server.redisbloom.Underlay;
import dev.brood.server.store.Settings.FilterOrigin;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * A value outside the server, as DUMP gives it and a {@link Spool} keeps it: what its {@link Pin}
 * wrote, and then a trailer that gives the key's type.
 */
public final class Dump {
  private Dump() {}

  /** A CF key has none, so that any filter file can be restored as it is. */
  public static byte[] trailer(Type type) {
    return type == Type.CUCKOO ? new byte[0] : type.redisName.getBytes(US_ASCII);
  }

  /**
   * Reads the whole stream, checking all of it.
   *
   * @param mayConvert whether a filter of numbers or UUIDs becomes {@link FilterOrigin#CONVERTED}
   */
  public static Value read(InputStream stream, boolean mayConvert) throws IOException {
    InputStream in = new BufferedInputStream(stream, 64 << 10);
    Value value = Value.read(in, Settings.AUTOMATIC);
    byte[] rest = in.readNBytes(64);
    for (Type type : Type.values()) {
      if (Arrays.equals(rest, trailer(type))) {
        return loaded(value, type, mayConvert);
      }
    }
    throw new IOException("there are bytes after the filter's end");
  }

  /** Imported dumps make a BF key, which alone never deletes. */
  private static Value loaded(Value value, Type type, boolean mayConvert) {
    Underlay underlay = value.underlay();
    Settings usual = Settings.automatic(underlay.isEmpty() ? type : Type.BLOOM);
    int expansion = underlay.isEmpty() ? usual.expansion() : underlay.headers().get(0).expansion();
    KeyKind kind = value.keyKind();
    boolean converts = mayConvert && (kind.equals(KeyKind.NUMBER) || kind.equals(KeyKind.UUID));
    FilterOrigin origin = converts ? FilterOrigin.CONVERTED : FilterOrigin.LOADED;
    Value loaded = value.with(usual.with(origin, value.stats().fixedSize() ? 0 : expansion));
    loaded.setUnderlay(underlay);
    return loaded;
  }
}
