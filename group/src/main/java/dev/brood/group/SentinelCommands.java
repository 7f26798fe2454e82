package dev.brood.group;

import static dev.brood.server.session.Command.CommandKind.STATUS;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Replication;
import dev.brood.server.session.Session;
import dev.brood.server.session.Standing;
import dev.brood.server.session.Subcommands;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Each member is also a sentinel, which watches one master by the name of "brood". */
final class SentinelCommands {
  private static final String NAME = "brood";

  // Lettuce asks one sentinel once, 5 s after a notice, and that one may not know the leader yet.
  private static final long REPEAT_NANOS = TimeUnit.SECONDS.toNanos(3);
  private static final int REPEATS = 10;

  private final Replication group;
  private final Address self;
  private final Subscriptions subscriptions;
  private final Consumer<String> notices;
  private @Nullable InetSocketAddress announced;
  private @Nullable InetSocketAddress lastLeader;
  private String notice = "";
  private int noticesLeft;
  private long noticeNanos;

  SentinelCommands(
      Replication group, Address self, Subscriptions subscriptions, Consumer<String> notices) {
    this.group = group;
    this.self = self;
    this.subscriptions = subscriptions;
    this.notices = notices;
  }

  void register(CommandTable table) {
    Subcommands sentinel =
        new Subcommands()
            .add("GET-MASTER-ADDR-BY-NAME <name>", 3, "Give the leader's address.", this::address)
            .add("MASTER <name>", 3, "Describe the leader.", (s, r) -> master(s.out, named(r)))
            .add("MASTERS", 2, "The same, in a list.", (s, r) -> masters(s.out))
            .add("REPLICAS <name>", 3, "Describe the followers.", this::replicas)
            .add("SLAVES <name>", 3, "The same.", this::replicas)
            .add("SENTINELS <name>", 3, "Describe the other members.", this::sentinels);
    table.add("sentinel", -2, STATUS, 0, sentinel);
  }

  /** Tells the subscribers and the operator if the leader has changed since the last call. */
  void announce() {
    subscriptions.forgetClosed();
    Standing standing = group.standing();
    if (!Objects.equals(standing.leader(), announced)) {
      noteChange(standing);
    }
    if (noticesLeft > 0 && System.nanoTime() - noticeNanos >= 0) {
      noticesLeft--;
      noticeNanos = System.nanoTime() + REPEAT_NANOS;
      subscriptions.publish("+switch-master", notice);
    }
  }

  private void noteChange(Standing standing) {
    InetSocketAddress leader = standing.leader();
    announced = leader;
    noticesLeft = 0;
    if (leader == null) {
      notices.accept("no leader is known");
      return;
    }
    notices.accept(
        (standing.leads()
                ? "leading"
                : "following " + new Address(leader.getHostString(), leader.getPort()))
            + " in term "
            + standing.term());
    InetSocketAddress before = Objects.requireNonNullElse(lastLeader, leader);
    lastLeader = leader;
    notice = NAME + " " + words(before) + " " + words(leader);
    noticesLeft = 1 + REPEATS;
    noticeNanos = System.nanoTime();
  }

  private void address(Session session, Request request) {
    InetSocketAddress leader = isOurs(request) ? group.standing().leader() : null;
    if (leader == null) {
      session.out.nilArray();
    } else {
      session.out.array(2);
      session.out.bulk(leader.getHostString());
      session.out.bulk(Integer.toString(leader.getPort()));
    }
  }

  private void masters(Replies out) {
    out.array(1);
    master(out, group.standing());
  }

  /** Without a leader it is the last one, marked as down. */
  private void master(Replies out, Standing standing) {
    InetSocketAddress leader = standing.leader();
    Map<String, Object> fields =
        leader != null
            ? describe(leader, "master")
            : describe(
                Objects.requireNonNullElse(lastLeader, self.unresolved()),
                "s_down,o_down,master,disconnected");
    fields.put("name", NAME);
    fields.put("role-reported", "master");
    fields.put("config-epoch", standing.term());
    fields.put("num-slaves", standing.others().size());
    fields.put("num-other-sentinels", standing.others().size());
    fields.put("quorum", standing.others().size() / 2 + 1);
    out.map(fields);
  }

  /** A follower vouches only for itself, so that no client is sent to a member that is down. */
  private void replicas(Session session, Request request) {
    Standing standing = named(request);
    InetSocketAddress leader = standing.leader();
    Map<InetSocketAddress, Boolean> online = new LinkedHashMap<>();
    if (standing.leads()) {
      standing.others().forEach(peer -> online.put(peer.address(), peer.online()));
    } else if (leader != null) {
      online.put(self.unresolved(), true);
    }
    session.out.array(online.size());
    online.forEach(
        (address, up) -> {
          Map<String, Object> fields =
              describe(address, up ? "slave" : "s_down,slave,disconnected");
          fields.put("role-reported", "slave");
          fields.put("master-link-status", up ? "ok" : "err");
          fields.put("master-host", Objects.requireNonNull(leader).getHostString());
          fields.put("master-port", leader.getPort());
          session.out.map(fields);
        });
  }

  private void sentinels(Session session, Request request) {
    List<Standing.Peer> others = named(request).others();
    session.out.array(others.size());
    others.forEach(peer -> session.out.map(describe(peer.address(), "sentinel")));
  }

  private Standing named(Request request) {
    if (!isOurs(request)) {
      throw new ErrorReply("ERR No such master with that name");
    }
    return group.standing();
  }

  private static boolean isOurs(Request request) {
    return request.text(2).equals(NAME);
  }

  private static Map<String, Object> describe(InetSocketAddress address, String flags) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("name", address.getHostString() + ":" + address.getPort());
    fields.put("ip", address.getHostString());
    fields.put("port", address.getPort());
    fields.put("flags", flags);
    return fields;
  }

  private static String words(InetSocketAddress address) {
    return address.getHostString() + " " + address.getPort();
  }
}
