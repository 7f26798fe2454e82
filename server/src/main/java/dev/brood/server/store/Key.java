package dev.brood.server.store;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A name in a database. It is comparable so that colliding names cannot slow a hash map. */
public final class Key implements Comparable<Key> {
  public static final int DATABASES = 16;
  public static final int MAX_BYTES = 64 << 10;

  private final int database;
  private final byte[] name;

  /** Takes the array over. */
  public Key(int database, byte[] name) {
    this.database = database;
    this.name = name;
  }

  public static Key decode(byte[] bytes) throws IOException {
    if (bytes.length == 0 || bytes.length > MAX_BYTES + 1 || (bytes[0] & 0xFF) >= DATABASES) {
      throw new IOException("a key is invalid");
    }
    return new Key(bytes[0], Arrays.copyOfRange(bytes, 1, bytes.length));
  }

  /** The database's number in one byte, then the name. */
  public byte[] encode() {
    byte[] bytes = new byte[1 + name.length];
    bytes[0] = (byte) database;
    System.arraycopy(name, 0, bytes, 1, name.length);
    return bytes;
  }

  public int database() {
    return database;
  }

  public byte[] name() {
    return name;
  }

  public boolean is(int database, byte[] bytes, int offset, int length) {
    return this.database == database
        && Arrays.equals(name, 0, name.length, bytes, offset, offset + length);
  }

  @Override
  public int compareTo(Key other) {
    return database != other.database
        ? Integer.compare(database, other.database)
        : Arrays.compare(name, other.name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof Key that && compareTo(that) == 0);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(name) + database;
  }
}
