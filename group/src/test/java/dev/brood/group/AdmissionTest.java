package dev.brood.group;

import dev.brood.group.testing.FreePorts;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.grpc.server.GrpcServices;
import org.apache.ratis.thirdparty.io.grpc.Server;
import org.apache.ratis.thirdparty.io.grpc.netty.NettyServerBuilder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class AdmissionTest {
  /** A machine that dies closes no connection, so the first request would stay open. */
  @Test
  void aRequestThatIsNeverAnsweredIsMadeAgain(@TempDir Path root) throws Exception {
    MemberId leader = MemberId.fresh(new Address("127.0.0.1", FreePorts.take()));
    AtomicInteger requests = new AtomicInteger();
    try (MemberDirectory directory =
            MemberDirectory.open(root, new Address("127.0.0.1", FreePorts.take()));
        Peers peers = new Peers(null)) {
      Parameters transport =
          peers.transport(
              leader,
              question -> {
                if (question.get(0).equals(Admission.WHO)) {
                  return CompletableFuture.completedFuture(
                      Peers.Words.of(leader, "LEADER", "", ""));
                }
                requests.incrementAndGet();
                return new CompletableFuture<>();
              });
      NettyServerBuilder builder =
          NettyServerBuilder.forAddress(
              new InetSocketAddress(
                  InetAddress.getLoopbackAddress(), leader.address().port() + Address.PEER_OFFSET));
      Server server =
          GrpcConfigKeys.Server.servicesCustomizer(transport)
              .customize(builder, EnumSet.of(GrpcServices.Type.SERVER))
              .build()
              .start();
      try {
        Admission admission = new Admission(directory, List.of(leader.address()), peers, any -> {});
        TestGroup.await(
            "a second request",
            () ->
                admission.seek(Admission.MemberState.NEW) == Admission.NextStep.CARRY_ON
                    && requests.get() > 1);
      } finally {
        server.shutdownNow();
      }
    }
  }
}
