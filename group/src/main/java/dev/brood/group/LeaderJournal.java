package dev.brood.group;

import dev.brood.group.LogEntry.EntryKind;
import dev.brood.server.disk.Frame;
import dev.brood.server.net.Host;
import dev.brood.server.store.Change;
import dev.brood.server.store.Journal;
import dev.brood.server.store.Key;
import dev.brood.server.store.Spool;
import dev.brood.server.store.WriteRefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.jspecify.annotations.Nullable;

/**
 * The journal of one term's leader. The event loop gathers all clients' records while a commit is
 * on its way, and the member's thread sends each commit as one entry or, if it is large, several.
 *
 * <p>A commit costs far more than its records. So after each, the next waits briefly for the
 * clients that were just answered. Otherwise they would fall into two halves that take turns.
 */
final class LeaderJournal implements Journal {
  private static final int SLACK_BYTES = 256;
  private static final long MAX_GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  final long term;

  private final Host host;
  private final Path spoolDirectory;
  private final Frame frame = new Frame();
  private final BlockingQueue<Commit> unsent = new LinkedBlockingQueue<>();
  private final Deque<Commit> unacknowledged = new ArrayDeque<>();
  private Commit open = new Commit();
  private boolean openIsDue;
  private boolean checkIsDue;
  private int expectedClients;
  private long acknowledged;
  private long loggedBytes;
  private @Nullable TermIndex position;
  private boolean ended;
  private volatile @Nullable Lease lease;

  private static final class Commit {
    final List<Long> spools = new ArrayList<>();
    final CompletableFuture<TermIndex> done = new CompletableFuture<>();
    ByteString records = ByteString.EMPTY;
    long bytes;
    long sealedNanos;
  }

  LeaderJournal(long term, Host host, Path spoolDirectory) {
    this.term = term;
    this.host = host;
    this.spoolDirectory = spoolDirectory;
  }

  @Override
  public void reserve(long bytes) {
    if (ended) {
      throw new WriteRefusedException("this member no longer leads");
    }
    frame.reserve(bytes + SLACK_BYTES);
  }

  @Override
  public void reserveForDeletion(long bytes) {
    reserve(bytes);
  }

  @Override
  public long record(Change change, Key key, long number) {
    if (change == Change.LOAD || change == Change.LOAD_CONVERTED) {
      open.spools.add(number);
    }
    frame.put(change, key, number);
    return requestCommit();
  }

  @Override
  public long record(Change change, Key key, byte[] detail) {
    frame.put(change, key, detail);
    return requestCommit();
  }

  @Override
  public long acknowledged() {
    return acknowledged;
  }

  @Override
  public long confirmation() {
    Lease held = lease;
    double spent = held == null ? 1 : held.spent();
    if (spent >= 1) {
      return requestCommit();
    }
    if (spent > 0.5 && unacknowledged.isEmpty()) {
      requestCommit();
    }
    return 0;
  }

  /** Completes, on the event loop, once all that has been recorded is committed. */
  CompletableFuture<TermIndex> nextCommit() {
    requestCommit();
    return open.done;
  }

  /** As {@link #nextCommit}, but it makes no commit of its own. */
  CompletableFuture<TermIndex> allCommitted() {
    if (openIsDue || position == null) {
      return nextCommit();
    }
    return unacknowledged.isEmpty()
        ? CompletableFuture.completedFuture(position)
        : unacknowledged.getLast().done;
  }

  /** As {@link #nextCommit}, but that commit takes no more records. Only between commands. */
  CompletableFuture<TermIndex> seal() {
    Commit sealed = open;
    sealed.records = UnsafeByteOperations.unsafeWrap(frame.takeRecords());
    sealed.sealedNanos = System.nanoTime();
    open = new Commit();
    openIsDue = false;
    unacknowledged.add(sealed);
    unsent.add(sealed);
    return sealed.done;
  }

  /** The last entry that was acknowledged, or null before the first. */
  @Nullable TermIndex position() {
    return position;
  }

  long loggedBytes() {
    return loggedBytes;
  }

  /** Acknowledges nothing from now on, and deletes the spools that will not be sent. */
  void end() {
    ended = true;
    unacknowledged.add(open);
    for (Commit commit : unacknowledged) {
      commit.done.completeExceptionally(new IOException("this member no longer leads"));
      commit.spools.forEach(number -> Spool.path(spoolDirectory, number).toFile().delete());
    }
    unacknowledged.clear();
    unsent.clear();
  }

  /**
   * On the member's thread, sends the next commit if one comes soon.
   *
   * @throws IOException if it is not known to be committed; nothing more may be sent then
   */
  void sendNext(Consensus consensus) throws IOException, InterruptedException {
    Commit commit = unsent.poll(50, TimeUnit.MILLISECONDS);
    if (commit == null) {
      return;
    }
    for (long number : commit.spools) {
      Path file = Spool.path(spoolDirectory, number);
      ByteString name = ByteString.copyFrom(ByteBuffer.allocate(Long.BYTES).putLong(0, number));
      try (InputStream in = Files.newInputStream(file)) {
        for (long left = Files.size(file); left > 0; left -= LogEntry.MAX_BODY_BYTES) {
          byte[] part = in.readNBytes(LogEntry.MAX_BODY_BYTES);
          ByteString body = name.concat(UnsafeByteOperations.unsafeWrap(part));
          send(consensus, commit, EntryKind.FILE, body);
        }
      }
      Files.delete(file);
    }
    ByteString rest = commit.records;
    for (; rest.size() > LogEntry.MAX_BODY_BYTES; rest = rest.substring(LogEntry.MAX_BODY_BYTES)) {
      send(consensus, commit, EntryKind.PART, rest.substring(0, LogEntry.MAX_BODY_BYTES));
    }
    TermIndex last = send(consensus, commit, EntryKind.COMMIT, rest);
    host.loop().execute(() -> acknowledge(last));
  }

  private TermIndex send(Consensus consensus, Commit commit, EntryKind kind, ByteString body)
      throws IOException, InterruptedException {
    Lease next = Lease.fromNow();
    long index = consensus.append(new LogEntry(kind, term, body));
    lease = next;
    commit.bytes += Snapshots.weightOf(body);
    return TermIndex.valueOf(term, index);
  }

  /** Returns the number of the open commit. It is sealed in a task of its own, between commands. */
  private long requestCommit() {
    openIsDue = true;
    if (!checkIsDue && unacknowledged.isEmpty()) {
      checkIsDue = true;
      host.loop().execute(this::sealIfGathered);
    }
    return acknowledged + unacknowledged.size() + 1;
  }

  private void sealIfGathered() {
    checkIsDue = false;
    if (openIsDue
        && unacknowledged.isEmpty()
        && !ended
        && host.clients().awaitingCommit() >= expectedClients) {
      var unused = seal();
    }
  }

  private void acknowledge(TermIndex last) {
    if (ended) {
      return;
    }
    Commit commit = unacknowledged.remove();
    long number = ++acknowledged;
    loggedBytes += commit.bytes;
    position = last;
    expectedClients = host.clients().awaitingCommit();
    host.clients().acknowledged();
    commit.done.complete(last);
    sealIfGathered();
    long patience = Math.min(MAX_GATHER_NANOS, System.nanoTime() - commit.sealedNanos);
    var unused = host.loop().schedule(() -> stopGathering(number), patience, TimeUnit.NANOSECONDS);
  }

  private void stopGathering(long after) {
    if (acknowledged == after) {
      expectedClients = 0;
      sealIfGathered();
    }
  }
}
