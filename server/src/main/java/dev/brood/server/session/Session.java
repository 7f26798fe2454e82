package dev.brood.server.session;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Key;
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
  public int database;
  public Access access;
  public String name = "";
  public String libraryName = "";
  public String libraryVersion = "";
  @Nullable Transaction transaction;
  public boolean inExec;

  private @Nullable Command lastCommand;
  private @Nullable Entry lastEntry;
  private boolean waiting;

  /** Where the running command's reply begins; a failure withdraws what follows. */
  private int replyStart;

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
  public interface Work<T> {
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
    access = engine.policy.initialAccess();
    engine.sessions.add(this);
  }

  /** Runs or queues a command. Its reply is complete only after {@link #endBatch}. */
  public void execute(Request request) {
    engine.counters.commands++;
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
      if (access != Access.FULL || engine.isLoading()) {
        access.require(command, engine.isLoading());
      }
      if (transaction != null && transaction.queues(this, command, request)) {
        return;
      }
    } catch (ErrorReply e) {
      if (transaction != null) {
        transaction.spoil();
      }
      endBatch();
      error(e);
      return;
    }
    run(command, request);
  }

  /** Runs the commands that have been gathered. Must come before another session runs. */
  public void endBatch() {
    if (engine.batch.answer(this)) {
      replyStart = out.size();
    }
  }

  /** Ends a command on one item by leaving it to a {@link Batch}. */
  public void gather(Batch.Verb verb, Entry entry, long hash) {
    engine.batch.add(this, verb, entry, hash);
  }

  /** Whether a command is still at work, so that the next must wait. */
  public boolean isWaiting() {
    return waiting;
  }

  public boolean isAuthenticated() {
    return access != Access.NONE;
  }

  /** The name of the last command that the client sent, if any. */
  public @Nullable String lastCommandName() {
    return lastCommand == null ? null : lastCommand.name();
  }

  /** The commands queued since MULTI, or -1 outside a transaction. */
  public int queuedCommands() {
    return transaction == null ? -1 : transaction.size();
  }

  /** The memory of the transaction and the watched keys. */
  public long sizeInBytes() {
    return watch.sizeInBytes() + (transaction == null ? 0 : transaction.sizeInBytes());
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
    // Another command's batch ends before this call is counted, or its time would be charged here.
    if (!engine.batch.isOf(command.handler())) {
      endBatch();
    }
    engine.counters.times.count(command);
    replyStart = out.size();
    try {
      command.handler().run(this, request);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      out.truncate(replyStart);
      endBatch();
      error(e);
    }
  }

  /**
   * Ends a command that has work on a whole filter to do. Unless the filter is small or a
   * transaction is running, a worker does it and other clients go on, so the rest must look again
   * at whatever it relies on, and neither part may use the request.
   *
   * @param cleanUp runs last, whatever happens
   */
  public <T> void offload(long bytes, Work<T> work, Rest<T> rest, Runnable cleanUp)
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
                  fail(mark, failure);
                }
              } catch (IOException | RuntimeException | OutOfMemoryError e) {
                fail(mark, e);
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

  /** The filter that a command names, or null if its key is missing. */
  public @Nullable Entry findFilter(Request request, Type type) {
    Entry entry = findNamed(request);
    if (entry != null && entry.value().type() != type) {
      throw new ErrorReply(Errors.WRONG_TYPE);
    }
    return entry;
  }

  /** As {@link #findFilter}, but a key of the other type counts as missing. */
  public @Nullable Entry findFilterOrNull(Request request, Type type) {
    Entry entry = findNamed(request);
    return entry != null && entry.value().type() == type ? entry : null;
  }

  public Entry requireFilter(Request request, Type type) {
    Entry entry = findFilter(request, type);
    if (entry == null) {
      throw new ErrorReply(Errors.NOT_FOUND);
    }
    return entry;
  }

  /** A run of commands on one key allocates nothing here. */
  private @Nullable Entry findNamed(Request request) {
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

  private void fail(int mark, Throwable failure) {
    out.truncate(mark);
    error(failure);
  }

  /** Replies to a command that has failed. */
  public void error(Throwable failure) {
    engine.counters.errors++;
    if (failure instanceof ErrorReply || failure instanceof WriteRefusedException) {
      out.error(failure.getMessage());
    } else if (failure instanceof OutOfMemoryError) {
      out.error(Errors.NO_MEMORY);
    } else if (failure instanceof IOException) {
      out.error("ERR " + failure.getMessage());
    } else {
      out.error("ERR internal error: " + failure);
    }
  }
}
