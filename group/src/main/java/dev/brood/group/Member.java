package dev.brood.group;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.brood.group.Admission.NextStep;
import dev.brood.server.net.Host;
import dev.brood.server.session.Engine;
import dev.brood.server.session.Replication;
import dev.brood.server.session.Standing;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.grpc.GrpcTlsConfig;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.jspecify.annotations.Nullable;

/**
 * One server's part in a group. Its own thread goes round: it loads a keyspace from the snapshot,
 * follows the log, leads if it is elected, and then loads again. Whatever touches the keyspace or a
 * client is handed to the event loop.
 */
final class Member implements Replication, Snapshots.Logged, Closeable {
  private static final long WATCH_MILLIS = 300;
  private static final long ANNOUNCE_MILLIS = 50;

  /** How long the group waits for a member that it has elected. */
  private static final long READY_MILLIS = 3000;

  private final Host host;
  private final Engine engine;
  private final MemberDirectory directory;
  private final List<Address> listed;
  private final Peers peers;
  private final Admission admission;
  private final Snapshots snapshots;
  private final FollowerReads reads;
  private final Thread thread = new Thread(this::run, "brood-member");
  private final CompletableFuture<Void> loaded = new CompletableFuture<>();
  private final ScheduledExecutorService watcher =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("brood-watch", true));
  private volatile Consensus consensus;
  private volatile NextStep nextStep = NextStep.CARRY_ON;
  private volatile boolean closed;
  private volatile boolean takesWrites;
  private long lastLedTerm;

  // This belongs to the watcher.
  private long unreadyMillis;

  // These belong to the event loop.
  private @Nullable Replica replica;
  private @Nullable LeaderJournal journal;

  private Member(Host host, MemberDirectory directory, List<Address> listed, Peers peers)
      throws IOException {
    this.host = host;
    this.directory = directory;
    this.listed = listed;
    this.peers = peers;
    engine = host.engine();
    admission = new Admission(directory, listed, peers, host.notices());
    snapshots = new Snapshots(host, directory, this);
    reads = new FollowerReads(host.loop(), peers, this::otherLeader);
    consensus = startConsensus();
  }

  /** Returns once the snapshot is loaded. The log is applied when a leader says how far. */
  static Member start(Host host, Address self, List<Address> listed, @Nullable GrpcTlsConfig tls)
      throws IOException {
    MemberDirectory directory = MemberDirectory.open(host.directory(), self);
    Member member;
    try {
      member = new Member(host, directory, listed, new Peers(tls));
    } catch (IOException | RuntimeException e) {
      directory.close();
      throw e;
    }
    host.loop().execute(member::attach);
    member.thread.start();
    var unused =
        member.watcher.scheduleWithFixedDelay(member::watch, 0, WATCH_MILLIS, MILLISECONDS);
    try {
      member.loaded.join();
    } catch (CompletionException e) {
      member.close();
      throw (IOException) e.getCause();
    }
    return member;
  }

  @Override
  public boolean leads() {
    return journal != null;
  }

  @Override
  public CompletableFuture<Void> catchUp() {
    return reads.catchUp();
  }

  @Override
  public Standing standing() {
    Consensus raft = consensus;
    Map<MemberId, Standing.Peer> followers = raft.followers();
    List<MemberId> members = raft.members();
    List<Standing.Peer> others = new ArrayList<>();
    for (MemberId id :
        members.size() > 1 ? members : listed.stream().map(one -> new MemberId(one, 0)).toList()) {
      if (!id.address().equals(directory.self.address())) {
        others.add(
            followers.getOrDefault(id, new Standing.Peer(id.address().unresolved(), false, 0, 0)));
      }
    }
    others.sort(Comparator.comparing(peer -> peer.address().toString()));
    boolean leads =
        journal != null
            && raft.leads(journal.term)
            && 2 * others.stream().filter(Standing.Peer::online).count() >= others.size();
    MemberId leader = leads ? directory.self : raft.otherLeader();
    TermIndex position = position();
    long applied = position == null ? 0 : position.getIndex();
    return new Standing(
        leads,
        leader == null ? null : leader.address().unresolved(),
        raft.term(),
        applied,
        leads ? 0 : Math.max(0, raft.log.lastDataIndex() - applied),
        others);
  }

  @Override
  public long loggedBytes() {
    return (replica == null ? 0 : replica.loggedBytes())
        + (journal == null ? 0 : journal.loggedBytes());
  }

  @Override
  public CompletableFuture<TermIndex> cut() {
    if (journal != null) {
      // Followers must have the time that the snapshot holds.
      engine.keyspace.logTime();
      return journal.seal();
    }
    TermIndex position = position();
    return position != null
        ? CompletableFuture.completedFuture(position)
        : CompletableFuture.failedFuture(new IOException("this member has no log yet"));
  }

  /** A leader first hands over, so that the others need not wait for its silence. */
  @Override
  public void close() throws IOException {
    closed = true;
    watcher.shutdown();
    try (directory;
        peers) {
      thread.join();
      snapshots.abort();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while leaving the group");
    }
  }

  private void attach() {
    engine.replication = this;
    engine.storage = snapshots;
    SentinelCommands sentinel =
        new SentinelCommands(
            this, directory.self.address(), new Subscriptions(engine.commands), host.notices());
    sentinel.register(engine.commands);
    new RoleCommands(this, host.loop()).register(engine.commands);
    var unused =
        host.loop().scheduleWithFixedDelay(sentinel::announce, 0, ANNOUNCE_MILLIS, MILLISECONDS);
    var unusedToo = host.loop().scheduleWithFixedDelay(this::tellTime, 1, 1, TimeUnit.SECONDS);
    host.acceptClients().run();
  }

  private void run() {
    try {
      try {
        while (!closed) {
          serveOneKeyspace();
          restartIfNeeded();
        }
        if (consensus.leads(consensus.term())) {
          consensus.resign();
        }
      } finally {
        consensus.close();
      }
    } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError e) {
      IOException failure =
          e instanceof IOException cause ? cause : new IOException("the member failed: " + e, e);
      if (!loaded.completeExceptionally(failure) && !closed) {
        host.stop().accept(failure);
      }
    }
  }

  private void serveOneKeyspace() throws IOException, InterruptedException {
    SingleFileSnapshotInfo snapshot = directory.snapshots.getLatestSnapshot();
    try (Replica next = new Replica(snapshot, directory.scratch)) {
      onLoop(
          () -> {
            replica = next;
            engine.open(next.keyspace, snapshots);
            reads.reached(next.lastRead());
          });
      loaded.complete(null);
      long term = follow(next);
      if (term > 0) {
        lead(term);
      }
    } catch (IOException e) {
      // Unless the leader's snapshot has just replaced the files that were being read.
      if (!directory.snapshots.isInstalling()
          && Objects.equals(snapshot, directory.snapshots.getLatestSnapshot())) {
        throw new IOException(directory.damaged(e.getMessage()), e);
      }
      Thread.sleep(10);
    }
    onLoop(this::unload);
    snapshots.abort();
  }

  /** Returns the term to lead, or 0 if the keyspace cannot go on from this log. */
  private long follow(Replica next) throws IOException, InterruptedException {
    Consensus raft = consensus;
    while (!closed && carriesOn(raft)) {
      long term = raft.term();
      boolean elected = raft.leads(term);
      if (elected && term == lastLedTerm) {
        raft.resign();
      } else if (elected) {
        snapshots.abort();
      }
      // A snapshot's pins would make the keyspace copy its filters.
      if (snapshots.isWriting()) {
        Thread.sleep(5);
        continue;
      }
      long committed = raft.log.lastIndex();
      if (!applyUpTo(committed, next)) {
        return 0;
      }
      if (next.lastRead() < committed) {
        continue;
      }
      if (elected
          && term > lastLedTerm
          && !raft.isFounding()
          && raft.log.nanosSinceElection() > Lease.WAIT_NANOS) {
        return term;
      }
      raft.log.awaitAfter(committed);
    }
    return 0;
  }

  /** Applies one batch. Returns false if the log has given way to a later snapshot. */
  private boolean applyUpTo(long committed, Replica next) throws IOException, InterruptedException {
    for (boolean full = false; !full && next.lastRead() < committed; ) {
      long index = next.lastRead() + 1;
      SingleFileSnapshotInfo snapshot = directory.snapshots.getLatestSnapshot();
      if (snapshot != null && snapshot.getIndex() >= index) {
        return false;
      }
      LogEntryProto entry = consensus.entry(index);
      try {
        if (entry == null) {
          throw new IOException("it is missing");
        }
        full = next.read(entry);
      } catch (IOException e) {
        throw new IOException("entry " + index + " of the log: " + e.getMessage(), e);
      }
    }
    if (next.hasCommits()) {
      onLoop(
          () -> {
            next.apply();
            reads.reached(Objects.requireNonNull(next.position()).getIndex());
          });
    }
    return true;
  }

  private void lead(long term) throws IOException, InterruptedException {
    lastLedTerm = term;
    LeaderJournal leading = new LeaderJournal(term, host, directory.scratch);
    onLoop(
        () -> {
          journal = leading;
          engine.keyspace.recordTo(leading);
          engine.keyspace.clock().limitGap(consensus.log.millisSinceLastLeader());
          engine.readClock();
          // Its first commit tells the followers that it takes writes.
          var unused = confirm(leading);
        });
    takesWrites = true;
    try {
      while (!closed && consensus.leads(term)) {
        leading.sendNext(consensus);
      }
    } catch (IOException e) {
      host.notices().accept("giving up the lead: " + e.getMessage());
    }
    takesWrites = false;
  }

  private void unload() {
    if (journal != null) {
      journal.end();
    }
    host.clients()
        .leaveKeyspace(
            "MASTERDOWN this member "
                + (journal != null ? "no longer leads" : "is loading the leader's snapshot")
                + "; the unanswered commands may or may not have taken effect");
    journal = null;
    replica = null;
    reads.reached(-1);
    snapshots.forgetKeyspace();
    engine.unload();
  }

  /** Ratis stops by itself if its disk fails, or if it finds that it is not a member. */
  private void restartIfNeeded() throws IOException {
    if (closed || carriesOn(consensus)) {
      return;
    }
    consensus.close();
    if (nextStep == NextStep.FOUND) {
      directory.found();
      host.notices()
          .accept(
              "starting a new group"
                  + (directory.backupChecksum().isEmpty()
                      ? ""
                      : " from the backup in " + host.directory()));
    } else if (nextStep == NextStep.START_OVER) {
      // Unless the log has gone on since the others were asked.
      if (consensus.isFounding()) {
        directory.startOver();
        host.notices().accept("starting over, since the founder lost its log before any write");
      }
    } else if (consensus.members().contains(directory.self)) {
      throw new IOException("this member has been replaced by another, or its log has failed");
    }
    consensus = startConsensus();
    nextStep = NextStep.CARRY_ON;
  }

  private boolean carriesOn(Consensus raft) {
    return nextStep == NextStep.CARRY_ON && raft.isAlive();
  }

  private Consensus startConsensus() throws IOException {
    return new Consensus(host, directory, peers.transport(directory.self, this::answer));
  }

  private void watch() {
    Consensus raft = consensus;
    if (!carriesOn(raft)) {
      return;
    }
    try {
      raft.purge();
      raft.reconnectSilentPeers();
      handOverIfUnready(raft);
      if (loaded.isDone()) {
        nextStep = admission.seek(admission.stateOf(raft));
      }
    } catch (RuntimeException e) {
      // An exception would end the schedule.
      host.notices().accept("a look at the other members failed: " + e);
    }
  }

  /** Ratis elects by the log alone, so the winner may have minutes of loading or replay to do. */
  private void handOverIfUnready(Consensus raft) {
    boolean holdsUp = !takesWrites && raft.leads(raft.term()) && !raft.isFounding();
    unreadyMillis = holdsUp ? unreadyMillis + WATCH_MILLIS : 0;
    if (unreadyMillis >= READY_MILLIS && raft.handOver()) {
      host.notices().accept("handed the lead on, since its filters were not ready");
    }
  }

  /** On a thread of gRPC's, which may be held up. */
  private CompletableFuture<Peers.Words> answer(Peers.Words question) {
    try {
      if (!loaded.isDone()) {
        throw new IOException("not started");
      }
      return switch (question.get(0)) {
        case Admission.WHO -> CompletableFuture.completedFuture(admission.who(consensus));
        case Admission.ADMIT ->
            CompletableFuture.completedFuture(
                Peers.Words.of(admission.admit(consensus, Address.parseAll(question.get(1)))));
        case FollowerReads.CONFIRM ->
            CompletableFuture.completedFuture(question.get(1))
                .thenComposeAsync(this::confirmAs, host.loop())
                .thenApply(position -> Peers.Words.of(position.getIndex()));
        default -> throw new IOException("unknown question");
      };
    } catch (IOException | RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private CompletableFuture<TermIndex> confirmAs(String id) {
    return journal != null && id.equals(directory.self.toString())
        ? confirm(journal)
        : CompletableFuture.failedFuture(new IOException("not the leader"));
  }

  /** Makes a commit that followers apply at once: they learn of each only with the next. */
  private CompletableFuture<TermIndex> confirm(LeaderJournal leading) {
    logTime();
    return leading
        .nextCommit()
        .whenComplete(
            (position, failure) -> {
              var unused = leading.nextCommit();
            });
  }

  /** Also the expiry of the keys that are due by then. */
  private void logTime() {
    engine.readClock();
    engine.keyspace.expireDue();
    engine.keyspace.logTime();
  }

  /** Followers' windows age by this, and the next leader goes on from it. */
  private void tellTime() {
    if (journal != null && engine.keyspace.clock().isUsed()) {
      logTime();
    }
  }

  private @Nullable MemberId otherLeader() {
    return consensus.otherLeader();
  }

  private @Nullable TermIndex position() {
    TermIndex led = journal == null ? null : journal.position();
    return led != null || replica == null ? led : replica.position();
  }

  private interface LoopTask {
    void run() throws IOException;
  }

  /** Waits for the task, unless the server has failed and its event loop has ended. */
  private void onLoop(LoopTask task) throws IOException, InterruptedException {
    Future<?> done =
        host.loop()
            .submit(
                () -> {
                  task.run();
                  return null;
                });
    while (!done.await(1, TimeUnit.SECONDS)) {
      if (host.loop().isTerminated()) {
        throw new IllegalStateException("the event loop has ended");
      }
    }
    done.sync();
  }
}
