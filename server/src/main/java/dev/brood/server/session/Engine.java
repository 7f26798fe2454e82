package dev.brood.server.session;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.store.Items;
import dev.brood.server.store.Key;
import dev.brood.server.store.Keyspace;
import dev.brood.server.store.NewFilter;
import dev.brood.server.store.Storage;
import dev.brood.server.store.Type;
import java.io.IOException;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;

/**
 * What all sessions share. Commands run one at a time on the event loop, which makes each atomic;
 * work on a whole filter goes to {@code workers}, and only its client waits.
 */
public final class Engine {
  public final CommandTable commands = new CommandTable();
  public final Policy policy;
  public final Counters counters;

  // Empty stand-ins, until open() brings the loaded ones.
  public Keyspace keyspace = new Keyspace();
  public Storage storage = Storage.NONE;
  private boolean loading = true;

  final Executor loop;
  final Executor workers;
  final Batch batch = new Batch();

  /** Room for the running command's items. */
  public final Items items = new Items();

  /** For each type, the unused filter of which all default filters are twins. */
  public final Map<Type, NewFilter> prototypes = new EnumMap<>(Type.class);

  public final Transfers<Integer> dumps = new Transfers<>();
  public final Transfers<Key> uploads = new Transfers<>();
  public final Set<Session> sessions = new LinkedHashSet<>();
  public final long startNanos = System.nanoTime();

  /** Promised to filters that workers are building. */
  public long promisedBytes;

  public Engine(Policy policy, Counters counters, Executor loop, Executor workers) {
    this.policy = policy;
    this.counters = counters;
    this.loop = loop;
    this.workers = workers;
  }

  /** Ends the loading, and with it the LOADING errors. */
  public void open(Keyspace keyspace, Storage storage) {
    this.keyspace = keyspace;
    this.storage = storage;
    sessions.forEach(session -> session.keyspace = keyspace);
    loading = false;
  }

  public boolean isLoading() {
    return loading;
  }

  /** Called between commands, ten times a second. */
  public void maintain() {
    readClock();
    keyspace.maintain();
    storage.maintain();
    counters.sampleRate();
    sessions.forEach(Session::forgetEntry);
    dumps.dropIdle(keyspace.now());
    uploads.dropIdle(keyspace.now());
  }

  public void readClock() {
    keyspace.setTime(System.currentTimeMillis(), Math.floorDiv(System.nanoTime(), 1_000_000));
  }

  /** Deletes the files of unfinished transfers, and closes the storage. */
  public void close() throws IOException {
    dumps.dropIdle(Long.MAX_VALUE);
    uploads.dropIdle(Long.MAX_VALUE);
    storage.close();
  }

  /** A missing key would answer "certainly absent" for the items that are on their way. */
  public void requireNoUpload(Key key) {
    if (uploads.get(key) != null) {
      throw new ErrorReply("ERR the filter is not fully loaded");
    }
  }

  public boolean hasMemoryFor(long bytes) {
    return bytes <= policy.limits().memory() - keyspace.sizeInBytes() - promisedBytes;
  }
}
