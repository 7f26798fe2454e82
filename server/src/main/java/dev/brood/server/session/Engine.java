package dev.brood.server.session;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Items;
import dev.brood.server.store.Key;
import dev.brood.server.store.KeyBusyException;
import dev.brood.server.store.Keyspace;
import dev.brood.server.store.NewFilter;
import dev.brood.server.store.Storage;
import dev.brood.server.store.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What all sessions share. Commands run one at a time on the event loop, which makes each atomic;
 * work on a whole filter goes to {@code workers}, and only its client waits.
 */
public final class Engine {
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(3);

  public final CommandTable commands = new CommandTable();
  public final Policy policy;
  public final Counters counters = new Counters();
  public final MemoryLimit memory;

  /** Null if clients need none. */
  public @Nullable Passwords passwords;

  /** Null unless the server is a member of a group. */
  public @Nullable Replication replication;

  // Empty stand-ins, until open() brings the loaded ones.
  public Keyspace keyspace = new Keyspace();
  public Storage storage = Storage.NONE;
  private boolean loading = true;

  final Executor loop;
  final Executor workers;
  private final Executor soon;
  private final List<Parked> parked = new ArrayList<>();
  private boolean sliceDue;

  /** Room for the items of most requests. */
  final Items items = new Items(Items.BLOCK);

  /** For each type, the unused filter of which all default filters are twins. */
  public final Map<Type, NewFilter> prototypes = new EnumMap<>(Type.class);

  public final Transfers<Integer> dumps = new Transfers<>();
  public final Transfers<Key> uploads = new Transfers<>();
  public final Set<Session> sessions = new LinkedHashSet<>();
  public final long startNanos = System.nanoTime();

  private record Parked(KeyBusyException busy, Runnable retry) {}

  /**
   * Starts in the state of loading.
   *
   * @param soon runs a task on the event loop, after the clients that are ready have had their turn
   */
  public Engine(
      Policy policy, Executor loop, Executor soon, Executor workers, Consumer<String> notices) {
    this.policy = policy;
    this.loop = loop;
    this.soon = soon;
    this.workers = workers;
    memory = new MemoryLimit(policy.limits().memory(), notices);
  }

  /** What a client may do before it gives a password. */
  public Permission initialAccess() {
    return passwords == null ? Permission.FULL : Permission.NONE;
  }

  /** Ends the loading, and with it the LOADING errors. */
  public void open(Keyspace keyspace, Storage storage) {
    this.keyspace = keyspace;
    this.storage = storage;
    sessions.forEach(session -> session.keyspace = keyspace);
    loading = false;
  }

  /** Goes back to loading, without the keyspace. The sessions that used it have been retired. */
  public void unload() {
    dropTransfers();
    parked.clear();
    open(new Keyspace(), storage);
    loading = true;
  }

  /** Null unless the server is a member of a group. */
  public @Nullable Standing standing() {
    return replication == null ? null : replication.standing();
  }

  public boolean isLoading() {
    return loading;
  }

  /** Called between commands, ten times a second. */
  public void maintain() {
    readClock();
    keyspace.maintain();
    storage.maintain();
    memory.maintain(keyspace);
    counters.sampleRate();
    sessions.forEach(Session::forgetEntry);
    dumps.dropIdle(keyspace.now());
    uploads.dropIdle(keyspace.now());
    requestSlice();
  }

  /** A follower's time comes from the log. */
  public void readClock() {
    if (replication == null || replication.leads()) {
      keyspace.setTime(System.currentTimeMillis(), Math.floorDiv(System.nanoTime(), 1_000_000));
    }
  }

  /** Deletes the files of unfinished transfers, and closes the storage. */
  public void close() throws IOException {
    dropTransfers();
    storage.close();
  }

  /** A missing key would answer "certainly absent" for the items that are on their way. */
  public void requireNoUpload(Key key) {
    if (uploads.get(key) != null) {
      throw new ErrorReply("ERR the filter is not fully loaded");
    }
  }

  /** The bytes of a filter that is about to be made under this key, if there is room for them. */
  public long requireMemory(Key key, long filterBytes) {
    long bytes = Entry.sizeInBytes(key, filterBytes);
    if (!memory.allows(keyspace, bytes)) {
      throw memory.refusal(keyspace, ErrorTexts.NO_MEMORY_TO_CREATE);
    }
    return bytes;
  }

  /** Runs the retry once its key is no longer busy. */
  void park(KeyBusyException busy, Runnable retry) {
    parked.add(new Parked(busy, retry));
    requestSlice();
  }

  private void dropTransfers() {
    dumps.dropIf(any -> true);
    uploads.dropIf(any -> true);
  }

  private void requestSlice() {
    if (!sliceDue) {
      sliceDue = true;
      soon.execute(this::slice);
    }
  }

  /** A few milliseconds of the keyspace's own work, and of commands that no longer have to wait. */
  private void slice() {
    sliceDue = false;
    readClock();
    long start = System.nanoTime();
    for (Parked next : List.copyOf(parked)) {
      if (System.nanoTime() - start < RETRY_NANOS && next.busy.isOver()) {
        parked.remove(next);
        next.retry.run();
      }
    }
    if (keyspace.work() || !parked.isEmpty()) {
      requestSlice();
    }
  }
}
