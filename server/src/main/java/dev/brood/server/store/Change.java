package dev.brood.server.store;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The kinds of record in the log. Each has a number or, if it says so, bytes of detail. */
public enum Change {
  /** Detail: the key that the following records are about. */
  KEY('K', true),
  /** Detail: the image of a {@link NewFilter}. */
  CREATE('N', true),
  /** The number of the {@link Spool} that holds a loaded filter. */
  LOAD('L', false),
  /** The same, for a filter that is {@link Settings.FilterOrigin#CONVERTED}. */
  LOAD_CONVERTED('V', false),
  /** An item's hash. */
  ADD('+', false),
  /** An item's hash. */
  REMOVE('-', false),
  COMPACT('C', false),
  /** The deadline, or {@link Entry#NO_DEADLINE}. */
  EXPIRE('E', false),
  /** Detail: the new key. */
  RENAME('R', true),
  /** Detail: the key under which this key's imported dumps are laid. This key is deleted. */
  UNDERLAY('U', true),
  DELETE('D', false),
  /** Empties the key's database. */
  FLUSH('F', false),
  /** Detail: a reading of the {@link SteadyClock}, which holds for the records after it. */
  CLOCK('T', true);

  private static final @Nullable Change[] BY_CODE = new Change[256];

  static {
    for (Change change : values()) {
      BY_CODE[change.code] = change;
    }
  }

  public final byte code;
  public final boolean hasDetail;

  Change(char code, boolean hasDetail) {
    this.code = (byte) code;
    this.hasDetail = hasDetail;
  }

  public static Change of(byte code) throws IOException {
    Change change = BY_CODE[code & 0xFF];
    if (change == null) {
      throw new IOException("unknown record type " + code);
    }
    return change;
  }
}
