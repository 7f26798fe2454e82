package dev.brood.server.session;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.resp.RequestParser;
import dev.brood.server.store.Entry;
import dev.brood.server.store.FileFailures;
import dev.brood.server.store.Items;
import dev.brood.server.store.Journal;
import dev.brood.server.store.Key;
import dev.brood.server.store.KeyBusyException;
import dev.brood.server.store.Keyspace;
import dev.brood.server.store.Type;
import dev.brood.server.store.Watch;
import dev.brood.server.store.WriteRefusedException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One client's state, and the running of its commands. */
public final class Session {
  /** A filter of up to this size is worked on in under a millisecond or so, on the event loop. */
  private static final long SMALL_BYTES = 256 << 10;

  public final Engine engine;
  public Keyspace keyspace;
  public final Replies out;
  public final Link link;
  public final long id;
  final Watch watch = new Watch();
  private final MemberGate gate = new MemberGate();
  public int database;
  public Permission access;
  public String name = "";
  public String libraryName = "";
  public String libraryVersion = "";
  @Nullable Transaction transaction;
  public boolean inExec;

  private @Nullable Command lastCommand;
  private @Nullable Entry lastEntry;
  private boolean waiting;

  /** The memory of a request that waits for a busy key. */
  private long parkedBytes;

  /** What a session needs of its connection. */
  public interface Link {
    Socket socket();

    /** The bytes of replies that may still be written before the client is dropped. */
    long replyRoom();

    /** Closes after the replies so far, and then this error if there is one. */
    void end(@Nullable String error);

    /** Goes on with the requests, now that the session is no longer waiting. */
    void resume();
  }

  /** The state of a connection, for CLIENT LIST. */
  public record Socket(
      InetSocketAddress remote,
      InetSocketAddress local,
      long ageSeconds,
      long idleSeconds,
      long requestBytes,
      long unreadBytes) {}

  /** Work on any thread. */
  @FunctionalInterface
  public interface FilterWork<T> {
    T run() throws IOException;
  }

  /** The rest of a command, on the event loop. */
  @FunctionalInterface
  public interface Rest<T> {
    void run(T result) throws IOException;
  }

  public Session(Engine engine, Replies out, Link link) {
    this.engine = engine;
    this.out = out;
    this.link = link;
    keyspace = engine.keyspace;
    id = ++engine.counters.connections;
    access = engine.initialAccess();
    engine.sessions.add(this);
  }

  /**
   * Runs or queues the request that the parser has just given, and with it any run that it begins.
   * The replies are written when this returns, unless the session {@linkplain #isWaiting waits}.
   */
  public void execute(Request request, RequestParser parser) {
    engine.counters.commands++;
    Replication replication = engine.replication;
    Command command;
    try {
      command = lastCommand;
      if (command == null || !request.is(0, command.name())) {
        command = engine.commands.of(request);
        lastCommand = command;
      }
      if (!command.accepts(request.count())) {
        throw ErrorReply.arity(command.name());
      }
      if (access != Permission.FULL || engine.isLoading()) {
        access.require(command, engine.isLoading());
      }
      if (replication != null && command.usesKeys()) {
        gate.admit(replication, command, link);
      }
      if (command.takesRuns()) {
        parser.extendToRun(
            Math.min(Items.BLOCK, transaction == null ? Items.BLOCK : transaction.room(this)));
        engine.counters.commands += request.calls() - 1;
      }
      if (transaction != null && transaction.queues(this, command, request)) {
        return;
      }
    } catch (ErrorReply e) {
      if (transaction != null) {
        transaction.spoil();
      }
      error(e);
      return;
    }
    CompletableFuture<Void> ready =
        replication != null && command.usesKeys() ? gate.readiness(replication) : null;
    if (ready == null) {
      run(command, request);
    } else {
      runOnce(ready, command, request);
    }
  }

  /** Called when more of the client's bytes have been read. */
  public void noteInput() {
    gate.noteNewRequests();
  }

  /** The commit that the replies since the last call must wait for. */
  public long takeCommit() {
    return Math.max(keyspace.takeObservedCommit(), gate.takeConfirmation(keyspace.journal()));
  }

  public boolean hasUsedKeys() {
    return gate.hasUsedKeys();
  }

  public boolean isOpen() {
    return engine.sessions.contains(this);
  }

  /** Parts it from the keyspace, so that a command that is still at work can change nothing. */
  public void retire() {
    close();
    forgetEntry();
    Journal ended = keyspace.journal();
    keyspace = new Keyspace();
    keyspace.recordTo(ended);
  }

  /** Whether a command is still at work, so that the next must wait. */
  public boolean isWaiting() {
    return waiting;
  }

  public boolean isAuthenticated() {
    return access != Permission.NONE;
  }

  /** The name of the last command that the client sent, if any. */
  public @Nullable String lastCommandName() {
    return lastCommand == null ? null : lastCommand.name();
  }

  /** The commands queued since MULTI, or -1 outside a transaction. */
  public int queuedCommands() {
    return transaction == null ? -1 : transaction.size();
  }

  /** The memory of the transaction, the watched keys and a request that waits. */
  public long sizeInBytes() {
    return parkedBytes
        + watch.sizeInBytes()
        + (transaction == null ? 0 : transaction.sizeInBytes());
  }

  public void close() {
    reset();
    engine.sessions.remove(this);
  }

  /** Lets go of a deleted filter, which an idle client would otherwise keep in memory. */
  void forgetEntry() {
    lastEntry = null;
  }

  public void reset() {
    transaction = null;
    keyspace.unwatch(watch);
  }

  void run(Command command, Request request) {
    int done = 0;
    try {
      if (!answer(command, request)) {
        for (; done < request.calls(); done++) {
          answer(command, request.slice(done, done + 1));
        }
      }
    } catch (KeyBusyException busy) {
      runAfter(busy, command, done == 0 ? request : request.slice(done, request.calls()));
    }
  }

  /** Returns false, with nothing written, for a run whose error may concern only one call. */
  private boolean answer(Command command, Request request) {
    engine.counters.times.count(command, request.calls());
    int mark = out.size();
    try {
      command.handler().run(this, request);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      if (e instanceof KeyBusyException || (e instanceof ErrorReply && request.calls() > 1)) {
        out.truncate(mark);
        engine.counters.times.uncount(request.calls());
        if (e instanceof KeyBusyException busy) {
          throw busy;
        }
        return false;
      }
      fail(mark, request.calls(), e);
    }
    return true;
  }

  /** Runs a follower's read when that has caught up, or gives the error if it cannot. */
  private void runOnce(CompletableFuture<Void> ready, Command command, Request request) {
    if (!ready.isDone()) {
      Request kept = request.detached();
      waiting = true;
      parkedBytes = kept.sizeInBytes();
      var unused =
          ready.whenCompleteAsync(
              (none, failure) -> {
                waiting = false;
                parkedBytes = 0;
                runOnce(ready, command, kept);
                link.resume();
              },
              engine.loop);
      return;
    }
    Throwable refusal = ready.handle((none, failure) -> failure).join();
    if (refusal == null) {
      run(command, request);
    } else {
      // Within a transaction this is its EXEC.
      reset();
      fail(out.size(), request.calls(), refusal);
    }
  }

  /** Other clients go on meanwhile, except within a transaction. */
  private void runAfter(KeyBusyException busy, Command command, Request request) {
    try {
      if (inExec) {
        busy.force();
        run(command, request);
        return;
      }
      Request kept = request.detached();
      engine.park(
          busy,
          () -> {
            waiting = false;
            parkedBytes = 0;
            run(command, kept);
            link.resume();
          });
      waiting = true;
      parkedBytes = kept.sizeInBytes();
    } catch (RuntimeException | OutOfMemoryError e) {
      fail(out.size(), request.calls(), e);
    }
  }

  /**
   * Ends a command that has work on a whole filter to do. Unless the filter is small or a
   * transaction is running, a worker does it and other clients go on, so the rest must look again
   * at whatever it relies on, and neither part may use the request.
   *
   * @param cleanUp runs last, whatever happens
   */
  public <T> void offload(long bytes, FilterWork<T> work, Rest<T> rest, Runnable cleanUp)
      throws IOException {
    if (bytes <= SMALL_BYTES || inExec) {
      try {
        rest.run(work.run());
      } finally {
        cleanUp.run();
      }
      return;
    }
    CompletableFuture<T> result = new CompletableFuture<>();
    engine.workers.execute(
        () -> {
          try {
            result.complete(work.run());
          } catch (IOException | RuntimeException | OutOfMemoryError e) {
            result.completeExceptionally(e);
          }
        });
    await(result, rest, cleanUp);
  }

  /** Ends a command once something else has ended. */
  public <T> void await(CompletableFuture<T> pending, Rest<T> rest, Runnable cleanUp) {
    waiting = true;
    Runnable stopTimer = engine.counters.times.detach();
    var unused =
        pending.whenCompleteAsync(
            (result, failure) -> {
              int mark = out.size();
              try {
                engine.readClock();
                if (failure == null) {
                  rest.run(result);
                } else {
                  fail(mark, 1, failure);
                }
              } catch (IOException | RuntimeException | OutOfMemoryError e) {
                fail(mark, 1, e);
              } finally {
                cleanUp.run();
                stopTimer.run();
                waiting = false;
                link.resume();
              }
            },
            engine.loop);
  }

  public Key key(Request request, int index) {
    if (request.length(index) > Key.MAX_BYTES) {
      throw new ErrorReply("ERR the key is over the limit of " + Key.MAX_BYTES + " bytes");
    }
    return new Key(database, request.copy(index));
  }

  /** All are checked before any is used. */
  public List<Key> allKeys(Request request) {
    List<Key> keys = new ArrayList<>();
    for (int i = 1; i < request.count(); i++) {
      keys.add(key(request, i));
    }
    return keys;
  }

  public @Nullable Entry find(Request request, int index) {
    return keyspace.find(key(request, index));
  }

  /** As {@link #findFilter(Request)}, but a key of the other type is an error. */
  public @Nullable Entry findFilter(Request request, Type type) {
    Entry entry = findFilter(request);
    if (entry != null && entry.value().type() != type) {
      throw new ErrorReply(ErrorTexts.WRONG_TYPE);
    }
    return entry;
  }

  /** As {@link #findFilter(Request)}, but a key of the other type counts as missing. */
  public @Nullable Entry findFilterOrNull(Request request, Type type) {
    Entry entry = findFilter(request);
    return entry != null && entry.value().type() == type ? entry : null;
  }

  public Entry requireFilter(Request request, Type type) {
    Entry entry = findFilter(request, type);
    if (entry == null) {
      throw new ErrorReply(ErrorTexts.NOT_FOUND);
    }
    return entry;
  }

  /** The request's words from this one on, as items. They are valid until the next call. */
  public Items items(Entry entry, Request request, int first) {
    int count = request.count() - first;
    Items items = count <= Items.BLOCK ? engine.items : new Items(count);
    items.clear();
    try {
      for (int at = first; at < request.count(); at++) {
        items.append(entry.value(), request.array(), request.offset(at), request.length(at));
      }
    } catch (IllegalArgumentException e) {
      throw new ErrorReply("ERR " + e.getMessage());
    }
    return items;
  }

  /**
   * The filter that a command names, or null. A series of commands on one key allocates nothing.
   */
  public @Nullable Entry findFilter(Request request) {
    Entry entry = lastEntry;
    if (entry == null
        || !entry.key().is(database, request.array(), request.offset(1), request.length(1))
        || !keyspace.isLive(entry)) {
      Key key = key(request, 1);
      entry = keyspace.find(key);
      lastEntry = entry;
      if (entry == null) {
        engine.requireNoUpload(key);
      }
    }
    return entry;
  }

  /** Withdraws the replies from the mark on, and gives so many calls an error. */
  private void fail(int mark, int calls, Throwable failure) {
    out.truncate(mark);
    for (int i = 0; i < calls; i++) {
      error(failure);
    }
  }

  /** Replies to a command that has failed. */
  public void error(Throwable failure) {
    engine.counters.errors++;
    if (failure instanceof ErrorReply || failure instanceof WriteRefusedException) {
      out.error(failure.getMessage());
    } else if (failure instanceof OutOfMemoryError) {
      out.error(ErrorTexts.NO_MEMORY);
    } else if (failure instanceof IOException e) {
      out.error("ERR " + FileFailures.describe(e));
    } else {
      out.error("ERR internal error: " + failure);
    }
  }
}
