package dev.brood.server.store;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A key's type, how its filter came to be, and the RedisBloom options that are reported back. */
public record Settings(
    Type type, FilterOrigin origin, int bucketSize, int maxIterations, int expansion) {
  /** The capacity that a CF key reports if it was given none. */
  public static final int DEFAULT_CAPACITY = 1024;

  /** Those of a filter that CF.ADD makes. */
  public static final Settings AUTOMATIC =
      new Settings(Type.CUCKOO, FilterOrigin.AUTOMATIC, 2, 20, 1);

  /** Those of a filter that BF.ADD makes. */
  public static final Settings AUTOMATIC_BLOOM =
      new Settings(Type.BLOOM, FilterOrigin.AUTOMATIC, 2, 20, 2);

  /** The command that made a filter. */
  public enum FilterOrigin {
    RESERVED('R'),
    AUTOMATIC('A'),
    LOADED('L'),
    /**
     * Loaded, and made for numbers or UUIDs, as which items are parsed. Releases up to 0.2.0 took
     * items as bytes even so, and what they loaded must go on finding those.
     */
    CONVERTED('C');

    private final char code;

    FilterOrigin(char code) {
      this.code = code;
    }

    private int code(Type type) {
      return type == Type.BLOOM ? Character.toLowerCase(code) : code;
    }
  }

  public static Settings automatic(Type type) {
    return type == Type.BLOOM ? AUTOMATIC_BLOOM : AUTOMATIC;
  }

  public static Settings read(DataInput in) throws IOException {
    int code = in.readUnsignedByte();
    int bucketSize = in.readUnsignedByte();
    Type type = Character.isLowerCase(code) ? Type.BLOOM : Type.CUCKOO;
    for (FilterOrigin origin : FilterOrigin.values()) {
      if (origin.code(type) == code && bucketSize > 0) {
        Settings read =
            new Settings(type, origin, bucketSize, in.readUnsignedShort(), in.readUnsignedShort());
        // Many small filters should not each hold a copy.
        return read.equals(automatic(type)) ? automatic(type) : read;
      }
    }
    throw new IOException("a filter's settings are invalid");
  }

  public Settings with(FilterOrigin otherOrigin, int otherExpansion) {
    return new Settings(type, otherOrigin, bucketSize, maxIterations, otherExpansion);
  }

  public void write(DataOutput out) throws IOException {
    out.writeByte(origin.code(type));
    out.writeByte(bucketSize);
    out.writeShort(maxIterations);
    out.writeShort(expansion);
  }
}
