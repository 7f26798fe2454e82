package dev.brood.server.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Makes again the changes that a log records. */
public final class Replay {
  private final Keyspace keyspace;
  private final Spools spools;
  private @Nullable Key key;

  /** Finds the filters that were loaded. */
  @FunctionalInterface
  public interface Spools {
    Value read(long number) throws IOException;
  }

  public Replay(Keyspace keyspace, Spools spools) {
    this.keyspace = keyspace;
    this.spools = spools;
  }

  /** Applies the records of one commit. */
  public void apply(ByteBuffer records) throws IOException {
    key = null;
    while (records.hasRemaining()) {
      Change change = Change.of(records.get());
      require(records.remaining() >= Long.BYTES, "a record is cut short");
      long number = records.getLong();
      if (change.hasDetail) {
        require(number >= 0 && number <= records.remaining(), "a record is cut short");
        byte[] detail = new byte[(int) number];
        records.get(detail);
        apply(change, detail);
      } else {
        apply(change, number);
      }
    }
  }

  private void apply(Change change, byte[] detail) throws IOException {
    switch (change) {
      case KEY -> key = Key.decode(detail);
      case CREATE -> keyspace.create(key(), NewFilter.decode(detail, keyspace));
      case CLOCK -> keyspace.clock().restore(detail);
      case RENAME -> keyspace.rename(entry(), Key.decode(detail));
      default -> throw new AssertionError(change);
    }
  }

  private void apply(Change change, long number) throws IOException {
    switch (change) {
      case LOAD -> keyspace.load(key(), spools.read(number), number);
      case ADD ->
          require(
              keyspace.redoAdd(entry(), number),
              "a filter has no room for an item that it once took");
      case REMOVE -> keyspace.remove(entry(), number);
      case COMPACT -> compact(entry());
      case EXPIRE -> keyspace.setDeadline(entry(), number);
      case DELETE -> keyspace.delete(entry());
      case FLUSH -> keyspace.flush(key().database());
      default -> throw new AssertionError(change);
    }
  }

  private void compact(Entry entry) {
    entry.value.compact().ifPresent(Runnable::run);
    keyspace.compacted(entry);
  }

  private Key key() throws IOException {
    if (key == null) {
      throw new IOException("a record names no key");
    }
    return key;
  }

  private Entry entry() throws IOException {
    Entry entry = keyspace.find(key());
    if (entry == null) {
      throw new IOException("a record changes a filter that does not exist");
    }
    return entry;
  }

  private static void require(boolean condition, String otherwise) throws IOException {
    if (!condition) {
      throw new IOException(otherwise);
    }
  }
}
