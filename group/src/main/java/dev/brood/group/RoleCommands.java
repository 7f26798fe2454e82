package dev.brood.group;

import static dev.brood.server.session.Command.CommandKind.STATUS;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Replication;
import dev.brood.server.session.Session;
import dev.brood.server.session.Standing;
import io.netty.channel.EventLoop;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;

/** ROLE and WAIT. Offsets are the numbers of entries in the group's log. */
final class RoleCommands {
  private final Replication group;
  private final EventLoop loop;

  RoleCommands(Replication group, EventLoop loop) {
    this.group = group;
    this.loop = loop;
  }

  void register(CommandTable table) {
    table.add("role", 1, STATUS, 0, (session, request) -> role(session.out));
    table.add("wait", 3, STATUS, 0, this::await);
  }

  private void role(Replies out) {
    Standing standing = group.standing();
    out.array(standing.leads() ? 3 : 5);
    out.bulk(standing.role());
    if (standing.leads()) {
      out.integer(standing.applied());
      out.array(standing.onlineFollowers().size());
      for (Standing.Peer follower : standing.onlineFollowers()) {
        out.array(3);
        out.bulk(follower.address().getHostString());
        out.bulk(Integer.toString(follower.address().getPort()));
        out.bulk(Long.toString(follower.stored()));
      }
    } else {
      InetSocketAddress leader = standing.leader();
      out.bulk(leader == null ? "?" : leader.getHostString());
      out.integer(leader == null ? 0 : leader.getPort());
      out.bulk(leader == null ? "connect" : "connected");
      out.integer(standing.applied());
    }
  }

  /** Counts the followers whose disks have all that was written before the call. */
  private void await(Session session, Request request) {
    long wanted = request.integer(1);
    long millis = request.integer(2, "ERR timeout is not an integer or out of range");
    if (millis < 0) {
      throw new ErrorReply("ERR timeout is negative");
    }
    if (!(session.keyspace.journal() instanceof LeaderJournal journal)) {
      throw new ErrorReply("ERR WAIT cannot be used with replica instances");
    }
    if (session.inExec) {
      // The transaction's own writes are on no disk yet.
      session.out.integer(0);
      return;
    }
    long start = System.nanoTime();
    long nanos = millis == 0 ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(millis);
    CompletableFuture<Long> count = new CompletableFuture<>();
    var unused =
        journal
            .allCommitted()
            .whenComplete(
                (last, failure) -> {
                  if (failure != null) {
                    count.completeExceptionally(failure);
                  } else {
                    LongPredicate enough =
                        found ->
                            found >= wanted
                                || System.nanoTime() - start >= nanos
                                || !session.isOpen()
                                || !group.leads();
                    poll(last.getIndex(), enough, count, 1);
                  }
                });
    session.await(count, session.out::integer, () -> {});
  }

  private void poll(long index, LongPredicate enough, CompletableFuture<Long> count, int round) {
    long found =
        group.standing().onlineFollowers().stream().filter(peer -> peer.stored() >= index).count();
    if (enough.test(found)) {
      count.complete(found);
    } else {
      var unused =
          loop.schedule(
              () -> poll(index, enough, count, Math.min(round + 1, 20)),
              round,
              TimeUnit.MILLISECONDS);
    }
  }
}
