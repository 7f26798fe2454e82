package dev.brood.group;

import dev.brood.server.net.Host;
import dev.brood.server.session.Standing;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.Closeable;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RoleInfoProto;
import org.apache.ratis.proto.RaftProtos.ServerRpcProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.ExitUtils;
import org.apache.ratis.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** One run of Ratis. Its methods are safe for any thread. */
final class Consensus implements Closeable {
  /** All groups have this one. The members' ids tell them apart. */
  static final RaftGroupId GROUP =
      RaftGroupId.valueOf(UUID.fromString("62726f6f-6400-4000-8000-000000000001"));

  private static final long COMMIT_SECONDS = 5;
  private static final long CLOSE_SECONDS = 10;
  private static final long RECONNECT_MILLIS = 3000;

  final CommittedLog log;

  private final MemberId self;
  private final RaftServer server;
  private final RaftServer.Division division;
  private final ClientId client = ClientId.randomId();
  private final AtomicLong calls = new AtomicLong();
  private long purgedIndex = -1;
  private long reconnectedNanos = System.nanoTime();

  Consensus(Host host, MemberDirectory directory, Parameters transport) throws IOException {
    ExitUtils.disableSystemExit();
    self = directory.self;
    log = new CommittedLog(directory.snapshots, this::term, host.stop());
    // Only a log that is still empty takes its members from here.
    List<RaftPeer> founders = directory.isFounder() ? List.of(self.peer()) : List.of();
    server =
        RaftServer.newBuilder()
            .setServerId(self.raftId())
            .setGroup(RaftGroup.valueOf(GROUP, founders))
            .setProperties(RatisSettings.of(host.address(), directory.path))
            .setParameters(transport)
            .setStateMachine(log)
            .setOption(RaftStorage.StartupOption.RECOVER)
            .build();
    try {
      division = server.getDivision(GROUP);
      server.start();
    } catch (IOException | RuntimeException e) {
      close();
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      // Ratis would end the process if it could not listen.
      throw new IOException(
          e instanceof ExitUtils.ExitException
              ? "cannot listen for members on port "
                  + (host.address().getPort() + Address.PEER_OFFSET)
                  + ": "
                  + cause.getMessage()
              : directory.damaged(cause.getMessage()),
          e);
    }
  }

  boolean isAlive() {
    return division.getInfo().isAlive();
  }

  long term() {
    return division.getInfo().getCurrentTerm();
  }

  /** Whether it leads this term, and {@link #log} has all that was committed before. */
  boolean leads(long term) {
    return term() == term && division.getInfo().isLeaderReady() && term() == term && isAlive();
  }

  /** As the log has them: empty before this member has been sent any. */
  List<MemberId> members() {
    return division.getRaftConf().getCurrentPeers().stream()
        .map(peer -> MemberId.of(peer.getId()))
        .toList();
  }

  /**
   * Whether the log ends before the founder has taken in the others, and so holds no write. During
   * that change the founder alone is the previous members.
   */
  boolean isFounding() {
    RaftConfiguration members = division.getRaftConf();
    return members.getCurrentPeers().size() == 1 || members.getPreviousPeers().size() == 1;
  }

  /** Null if the log no longer has it. */
  @Nullable LogEntryProto entry(long index) throws IOException {
    return division.getRaftLog().get(index);
  }

  /** Returns the entry's index once it is committed in its own term. */
  long append(LogEntry entry) throws IOException, InterruptedException {
    try {
      RaftClientReply reply = submit(entry.encode()).get(COMMIT_SECONDS, TimeUnit.SECONDS);
      if (reply.isSuccess()
          && reply.getMessage().getContent().toStringUtf8().equals(Long.toString(entry.term()))) {
        return reply.getLogIndex();
      }
      throw new IOException("it has lost its majority", reply.getException());
    } catch (TimeoutException e) {
      throw new IOException("no majority stored a write within " + COMMIT_SECONDS + " s", e);
    } catch (ExecutionException e) {
      throw new IOException("a write failed: " + e.getMessage(), e);
    }
  }

  /** Returns when the new members have the log and a vote. */
  void changeMembers(List<MemberId> from, List<MemberId> to) throws IOException {
    SetConfigurationRequest.Arguments change =
        SetConfigurationRequest.Arguments.newBuilder()
            .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
            .setServersInCurrentConf(from.stream().map(MemberId::peer).toList())
            .setServersInNewConf(to.stream().map(MemberId::peer).toList())
            .build();
    CompletableFuture<RaftClientReply> done =
        server.setConfigurationAsync(
            new SetConfigurationRequest(
                client, server.getId(), GROUP, calls.incrementAndGet(), change));
    // Ratis learns how far a member is only by sending it an entry. Without these empty ones, an
    // idle group would wait for ever for a member that has the whole log from an earlier try.
    while (!done.handle((reply, failure) -> true)
        .completeOnTimeout(false, 1, TimeUnit.SECONDS)
        .join()) {
      var unused = submit(ByteString.EMPTY);
    }
    if (!done.handle((reply, failure) -> failure == null && reply.isSuccess()).join()) {
      throw new IOException("the new member did not answer, or the leader has changed");
    }
  }

  /** Hands the lead to the follower that is furthest on, or else just gives it up. */
  void resign() {
    if (!handOver()) {
      transferTo(null);
    }
  }

  /** Returns false if no follower has taken the lead. */
  boolean handOver() {
    RaftPeerId heir =
        followers().entrySet().stream()
            .filter(follower -> follower.getValue().online())
            .max(Comparator.comparingLong(follower -> follower.getValue().stored()))
            .map(follower -> follower.getKey().raftId())
            .orElse(null);
    return heir != null && transferTo(heir);
  }

  /**
   * Deletes the log before the snapshot. Ratis would take an interrupt for a failure of the log.
   */
  void purge() {
    SnapshotInfo latest = log.getLatestSnapshot();
    if (latest != null && latest.getIndex() > purgedIndex) {
      purgedIndex = latest.getIndex();
      var unused = division.getRaftLog().purge(purgedIndex);
    }
  }

  /** The other member that takes writes, if this one has heard from it lately. */
  @Nullable MemberId otherLeader() {
    long term = term();
    RoleInfoProto role = role();
    ServerRpcProto leader = role.getFollowerInfo().getLeaderInfo();
    boolean known =
        !leader.getId().getId().isEmpty()
            && leader.getLastRpcElapsedTimeMs() < RatisSettings.SILENCE_MILLIS
            && log.servedTerm() == term;
    return known ? MemberId.parse(leader.getId().getId().toStringUtf8()) : null;
  }

  /** Empty unless this member leads. */
  Map<MemberId, Standing.Peer> followers() {
    List<ServerRpcProto> heard = role().getLeaderInfo().getFollowerInfoList();
    long[] stored = division.getInfo().getFollowerMatchIndices();
    Map<MemberId, Standing.Peer> followers = new HashMap<>();
    for (int i = 0; stored != null && stored.length == heard.size() && i < stored.length; i++) {
      MemberId id = MemberId.parse(heard.get(i).getId().getId().toStringUtf8());
      long silence = heard.get(i).getLastRpcElapsedTimeMs();
      boolean online = silence < RatisSettings.SILENCE_MILLIS;
      followers.put(
          id,
          new Standing.Peer(id.address().unresolved(), online, Math.max(0, stored[i]), silence));
    }
    return followers;
  }

  /**
   * Now and then replaces the connections that should be answered and are not. After a long outage
   * both gRPC and TCP wait for up to two minutes before they try again.
   */
  void reconnectSilentPeers() {
    long now = System.nanoTime();
    if (now - reconnectedNanos < TimeUnit.MILLISECONDS.toNanos(RECONNECT_MILLIS)) {
      return;
    }
    reconnectedNanos = now;
    RoleInfoProto role = role();
    boolean leaderless =
        role.getCandidateInfo().getLastLeaderElapsedTimeMs() > RatisSettings.SILENCE_MILLIS;
    Map<MemberId, Standing.Peer> followers = followers();
    for (MemberId other : members()) {
      Standing.Peer follower = followers.get(other);
      boolean silent = follower == null ? leaderless : follower.silentMillis() > RECONNECT_MILLIS;
      if (silent && !other.equals(self)) {
        server.getServerRpc().handleException(other.raftId(), new IOException("silent"), true);
      }
    }
  }

  /**
   * Waits only so long, because Ratis deadlocks if it is closed while it trims its cache. What was
   * acknowledged is on disk by then.
   */
  @Override
  public void close() {
    CompletableFuture.runAsync(
            () -> IOUtils.cleanup(null, server),
            task -> new DefaultThreadFactory("brood-close", true).newThread(task).start())
        .completeOnTimeout(null, CLOSE_SECONDS, TimeUnit.SECONDS)
        .join();
  }

  private CompletableFuture<RaftClientReply> submit(ByteString entry) throws IOException {
    RaftClientRequest request =
        RaftClientRequest.newBuilder()
            .setClientId(client)
            .setServerId(server.getId())
            .setGroupId(GROUP)
            .setCallId(calls.incrementAndGet())
            .setMessage(Message.valueOf(entry))
            .setType(RaftClientRequest.writeRequestType())
            .build();
    // The server would pass the request to the division through another thread.
    return ((RaftClientAsynchronousProtocol) division).submitClientRequestAsync(request);
  }

  private RoleInfoProto role() {
    try {
      return division.getInfo().getRoleInfoProto();
    } catch (IllegalStateException termHasJustChanged) {
      return RoleInfoProto.getDefaultInstance();
    }
  }

  private boolean transferTo(@Nullable RaftPeerId heir) {
    try {
      return server
          .transferLeadership(
              new TransferLeadershipRequest(
                  client,
                  server.getId(),
                  GROUP,
                  calls.incrementAndGet(),
                  heir,
                  RatisSettings.SILENCE_MILLIS))
          .isSuccess();
    } catch (IOException e) {
      return false;
    }
  }
}
