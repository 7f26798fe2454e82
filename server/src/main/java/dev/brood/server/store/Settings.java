package dev.brood.server.store;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** How a filter came to be, and the RedisBloom options that are only reported back. */
public record Settings(Origin origin, int bucketSize, int maxIterations, int expansion) {
  public static final int DEFAULT_CAPACITY = 1024;
  public static final Settings AUTOMATIC = new Settings(Origin.AUTOMATIC, 2, 20, 1);

  /** The command that made a filter. */
  public enum Origin {
    RESERVED('R'),
    AUTOMATIC('A'),
    LOADED('L');

    private final char code;

    Origin(char code) {
      this.code = code;
    }
  }

  static Settings loaded(boolean fixedSize) {
    return new Settings(
        Origin.LOADED, AUTOMATIC.bucketSize, AUTOMATIC.maxIterations, fixedSize ? 0 : 1);
  }

  public static Settings read(DataInput in) throws IOException {
    int code = in.readUnsignedByte();
    int bucketSize = in.readUnsignedByte();
    for (Origin origin : Origin.values()) {
      if (origin.code == code && bucketSize > 0) {
        return new Settings(origin, bucketSize, in.readUnsignedShort(), in.readUnsignedShort());
      }
    }
    throw new IOException("a filter's settings are invalid");
  }

  public void write(DataOutput out) throws IOException {
    out.writeByte(origin.code);
    out.writeByte(bucketSize);
    out.writeShort(maxIterations);
    out.writeShort(expansion);
  }
}
