package dev.brood.group;

import dev.brood.io.AtomicFile;
import dev.brood.server.disk.Snapshot;
import dev.brood.server.net.Host;
import dev.brood.server.session.Engine;
import dev.brood.server.store.FileFailures;
import dev.brood.server.store.Keyspace;
import dev.brood.server.store.Spool;
import dev.brood.server.store.Storage;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * A member's storage, as commands see it. It writes a snapshot once the log is the larger of the
 * two, and for SAVE, which also leaves a copy where a single server keeps its own.
 */
final class Snapshots implements Storage {
  private static final long MIN_LOG_BYTES = 64 << 20;

  /** Ratis keeps a little of each entry in memory, so their number must be bounded too. */
  private static final long ENTRY_OVERHEAD = 512;

  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Host host;
  private final MemberDirectory directory;
  private final Logged source;
  private @Nullable CompletableFuture<Void> wanted;
  private volatile @Nullable Thread writer;
  private long loggedBefore;
  private long retryNanos = System.nanoTime();
  private long snapshots;
  private long lastSave = Instant.now().getEpochSecond();
  private boolean failed;
  private boolean closed;

  /** What snapshots need of the member. */
  interface Logged {
    /** The weight of the entries that the keyspace has taken since it was loaded. */
    long loggedBytes();

    /** The entry at which the keyspace as it is now ends, once that is committed. */
    CompletableFuture<TermIndex> cut();
  }

  Snapshots(Host host, MemberDirectory directory, Logged source) {
    this.host = host;
    this.directory = directory;
    this.source = source;
  }

  static long weightOf(ByteString entry) {
    return ENTRY_OVERHEAD + entry.size();
  }

  @Override
  public Spool newSpool(boolean forLoading) throws IOException {
    return new Spool(directory.scratch, forLoading);
  }

  @Override
  public CompletableFuture<Void> snapshot() {
    if (wanted == null) {
      wanted = new CompletableFuture<>();
      host.loop().execute(this::maintain);
    }
    return wanted;
  }

  @Override
  public @Nullable String problem() {
    return null;
  }

  @Override
  public Status status() {
    boolean running = writer != null || wanted != null;
    long syncs = host.engine().keyspace.journal().acknowledged();
    return new Status("always", logBytes(), syncs, snapshots, lastSave, running, failed);
  }

  @Override
  public void maintain() {
    boolean due = wanted != null || (System.nanoTime() - retryNanos >= 0 && isLogLong());
    Engine engine = host.engine();
    if (due && writer == null && !closed && !engine.isLoading()) {
      if (engine.keyspace.prepareToPinAll()) {
        start(engine.keyspace);
      }
    }
  }

  @Override
  public void close() {
    closed = true;
  }

  /** On any thread. */
  boolean isWriting() {
    return writer != null;
  }

  /** On any thread, ends the snapshot that is being written, and waits until its pins are gone. */
  void abort() throws InterruptedException {
    Thread thread = writer;
    if (thread != null) {
      thread.interrupt();
      thread.join();
    }
  }

  /** The keyspace is about to be replaced. */
  void forgetKeyspace() {
    loggedBefore = 0;
    if (wanted != null) {
      wanted.completeExceptionally(new IOException("this member is loading its filters again"));
      wanted = null;
    }
  }

  private long logBytes() {
    return Math.max(0, source.loggedBytes() - loggedBefore);
  }

  private boolean isLogLong() {
    SingleFileSnapshotInfo latest = directory.snapshots.getLatestSnapshot();
    return logBytes()
        > Math.max(MIN_LOG_BYTES, latest == null ? 0 : latest.getFile().getFileSize());
  }

  private void start(Keyspace keyspace) {
    CompletableFuture<Void> save = wanted;
    Snapshot snapshot = new Snapshot(keyspace);
    wanted = null;
    CompletableFuture<TermIndex> position = source.cut();
    long logged = source.loggedBytes();
    Runnable work =
        () -> {
          Throwable failure = write(snapshot, position, save != null);
          host.loop().execute(() -> finish(keyspace, logged, save, failure));
        };
    Thread thread = new DefaultThreadFactory("brood-snapshot", true).newThread(work);
    writer = thread;
    thread.start();
  }

  /** A leader's keyspace is ahead of the log, so the file counts only once that has caught up. */
  private @Nullable Throwable write(
      Snapshot snapshot, CompletableFuture<TermIndex> position, boolean saves) {
    Path file = directory.scratch.resolve("snapshot");
    try {
      snapshot.write(file);
      TermIndex committed = position.get();
      if (saves) {
        AtomicFile.replaceDurably(
            directory.backup(), AtomicFile.Access.OWNER_ONLY, out -> Files.copy(file, out));
      }
      directory.snapshots.publish(file, committed);
      return null;
    } catch (ExecutionException e) {
      return e.getCause();
    } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError e) {
      return e;
    } finally {
      file.toFile().delete();
    }
  }

  private void finish(
      Keyspace keyspace,
      long logged,
      @Nullable CompletableFuture<Void> save,
      @Nullable Throwable failure) {
    writer = null;
    keyspace.entries().forEach(entry -> entry.value().forgetClosedPins());
    failed = failure != null;
    if (failure != null) {
      String problem = "the snapshot failed: " + cause(failure);
      host.notices().accept(problem);
      retryNanos = System.nanoTime() + RETRY_NANOS;
      if (save != null) {
        save.completeExceptionally(new IOException(problem, failure));
      }
      return;
    }
    snapshots++;
    if (keyspace == host.engine().keyspace) {
      loggedBefore = logged;
    }
    if (save != null) {
      lastSave = Instant.now().getEpochSecond();
      save.complete(null);
    }
  }

  private static String cause(Throwable failure) {
    if (failure instanceof InterruptedException || failure instanceof ClosedByInterruptException) {
      return "the member's role has changed";
    }
    return failure instanceof IOException e ? FileFailures.describe(e) : failure.toString();
  }
}
