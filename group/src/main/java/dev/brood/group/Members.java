package dev.brood.group;

import dev.brood.server.Group;
import dev.brood.server.net.Host;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.ratis.grpc.GrpcTlsConfig;
import org.jspecify.annotations.Nullable;

/**
 * The members of a group, for {@link dev.brood.server.ServerOptions#group}. Each call returns this
 * object, and throws {@link IllegalArgumentException} for a bad value.
 *
 * <pre>{@code
 * BroodServer.start(
 *     new ServerOptions()
 *         .port(7001)
 *         .directory(Path.of("a"))
 *         .group(new Members("127.0.0.1:7001,127.0.0.1:7002,127.0.0.1:7003")));
 * }</pre>
 */
public final class Members implements Group {
  private final List<Address> all;
  private @Nullable Address self;
  private @Nullable Path certificates;

  /** Takes the clients' addresses of three or five members, as HOST:PORT with commas between. */
  public Members(String addresses) {
    all = Address.parseAll(addresses);
    if (Set.copyOf(all).size() < all.size()) {
      throw new IllegalArgumentException("a member is listed twice in " + addresses);
    }
    if (all.size() != 3 && all.size() != 5) {
      throw new IllegalArgumentException("a group has three or five members, not " + all.size());
    }
  }

  /** Which of them this server is; otherwise the one with its port. */
  public Members self(String address) {
    self = Address.parse(address);
    if (!all.contains(self)) {
      throw new IllegalArgumentException(self + " is not among the members " + Address.join(all));
    }
    return this;
  }

  /**
   * A PEM file with the other members' certificates, which is read for each connection. Without it
   * they must all have this server's key.
   */
  public Members certificates(Path file) {
    certificates = file;
    return this;
  }

  /** Internal: only the server calls it. */
  @Override
  public Closeable join(Host host) throws IOException {
    Address own = self != null ? self : withPort(host.address().getPort());
    if (host.address().getPort() + Address.PEER_OFFSET > 65_535) {
      throw new IllegalArgumentException("a member's port must be at most 55535");
    }
    boolean boundToLoopback = host.address().getAddress().isLoopbackAddress();
    if (host.identity() == null
        && !(boundToLoopback && all.stream().allMatch(Address::isLoopback))) {
      throw new IllegalArgumentException(
          "members off loopback need TLS; give each a certificate and its key");
    }
    if (boundToLoopback && !own.isLoopback()) {
      throw new IllegalArgumentException(
          "the others cannot reach " + own + " while it listens on loopback; bind its address");
    }
    if (host.identity() == null && certificates != null) {
      throw new IllegalArgumentException(
          "the other members' certificates need this member's own certificate and key as well");
    }
    GrpcTlsConfig tls =
        host.identity() == null
            ? null
            : new MemberTrust(host.identity(), certificates, host.notices()).config();
    return Member.start(host, own, all, tls);
  }

  private Address withPort(int port) {
    List<Address> found = all.stream().filter(member -> member.port() == port).toList();
    if (found.size() != 1) {
      throw new IllegalArgumentException(
          (found.isEmpty() ? "no member has" : "several members have")
              + " the port "
              + port
              + "; say with --member which of "
              + Address.join(all)
              + " this is");
    }
    return found.get(0);
  }
}
