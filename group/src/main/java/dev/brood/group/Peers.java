package dev.brood.group;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.grpc.GrpcTlsConfig;
import org.apache.ratis.grpc.GrpcUtil;
import org.apache.ratis.thirdparty.io.grpc.CallOptions;
import org.apache.ratis.thirdparty.io.grpc.ManagedChannel;
import org.apache.ratis.thirdparty.io.grpc.MethodDescriptor;
import org.apache.ratis.thirdparty.io.grpc.ServerServiceDefinition;
import org.apache.ratis.thirdparty.io.grpc.Status;
import org.apache.ratis.thirdparty.io.grpc.netty.NettyChannelBuilder;
import org.apache.ratis.thirdparty.io.grpc.stub.ClientCalls;
import org.apache.ratis.thirdparty.io.grpc.stub.ServerCalls;
import org.apache.ratis.thirdparty.io.grpc.stub.StreamObserver;
import org.jspecify.annotations.Nullable;

/** The questions that members ask each other beside Raft's, on the same port. */
final class Peers implements Closeable {
  private static final String SERVICE = "brood.Member";

  private static final MethodDescriptor.Marshaller<Words> TEXT =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(Words words) {
          return new ByteArrayInputStream(String.join(" ", words.list).getBytes(UTF_8));
        }

        @Override
        public Words parse(InputStream in) {
          try {
            return new Words(List.of(new String(in.readAllBytes(), UTF_8).split(" ", -1)));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  private static final MethodDescriptor<Words, Words> ASK =
      MethodDescriptor.newBuilder(TEXT, TEXT)
          .setType(MethodDescriptor.MethodType.UNARY)
          .setFullMethodName(SERVICE + "/Ask")
          .build();

  private final @Nullable GrpcTlsConfig tls;
  private final Map<Address, ManagedChannel> channels = new ConcurrentHashMap<>();

  /** A question is its name and one argument. */
  record Words(List<String> list) {
    static Words of(Object... words) {
      return new Words(Arrays.stream(words).map(String::valueOf).toList());
    }

    String get(int index) {
      return list.get(index);
    }
  }

  Peers(@Nullable GrpcTlsConfig tls) {
    this.tls = tls;
  }

  /** For Ratis's server, which then also passes questions to this function. */
  Parameters transport(MemberId self, Function<Words, CompletableFuture<Words>> answers) {
    ServerCalls.UnaryMethod<Words, Words> method =
        (question, reply) -> {
          var unused =
              answers
                  .apply(question)
                  .whenComplete(
                      (answer, failure) -> {
                        if (failure == null) {
                          reply.onNext(answer);
                          reply.onCompleted();
                        } else {
                          reply.onError(Status.UNAVAILABLE.asException());
                        }
                      });
        };
    ServerServiceDefinition service =
        ServerServiceDefinition.builder(SERVICE)
            .addMethod(ASK, ServerCalls.asyncUnaryCall(method))
            .build();
    Parameters parameters = new Parameters();
    GrpcConfigKeys.Server.setServicesCustomizer(
        parameters, (server, types) -> server.addService(service).intercept(new Doorman(self)));
    if (tls != null) {
      GrpcConfigKeys.TLS.setConf(parameters, tls);
    }
    return parameters;
  }

  CompletableFuture<Words> ask(Address other, long seconds, String question, String argument) {
    ManagedChannel channel = channels.computeIfAbsent(other, this::connect);
    CompletableFuture<Words> answer = new CompletableFuture<>();
    ClientCalls.asyncUnaryCall(
        channel.newCall(ASK, CallOptions.DEFAULT.withDeadlineAfter(seconds, TimeUnit.SECONDS)),
        Words.of(question, argument),
        new StreamObserver<>() {
          @Override
          public void onNext(Words words) {
            answer.complete(words);
          }

          @Override
          public void onError(Throwable failure) {
            // A new channel tries at once, where this one would wait longer each time.
            channels.remove(other, channel);
            channel.shutdown();
            answer.completeExceptionally(failure);
          }

          @Override
          public void onCompleted() {}
        });
    return answer;
  }

  @Override
  public void close() {
    channels.values().forEach(ManagedChannel::shutdownNow);
  }

  private ManagedChannel connect(Address other) {
    NettyChannelBuilder channel =
        NettyChannelBuilder.forTarget("dns:///" + other.forPeers()).proxyDetector(target -> null);
    return (tls == null
            ? channel.usePlaintext()
            : channel.sslContext(GrpcUtil.buildSslContextForClient(tls)))
        .build();
  }
}
