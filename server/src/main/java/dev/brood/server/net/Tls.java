package dev.brood.server.net;

import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLException;

/** Reads a certificate and its key, and proves that a client can connect with them. */
public final class Tls {
  private Tls() {}

  public static SslContext load(Path certificate, Path key) throws IOException {
    SslContextBuilder builder;
    try {
      builder =
          SslContextBuilder.forServer(
              new ByteArrayInputStream(Files.readAllBytes(certificate)),
              new ByteArrayInputStream(Files.readAllBytes(key)));
    } catch (IllegalArgumentException e) {
      throw new IOException(
          String.valueOf(e.getMessage()).contains("private key")
              ? key
                  + " holds no unencrypted PKCS #8 key in PEM;"
                  + " 'openssl pkcs8 -topk8 -nocrypt' converts a key of another form"
              : certificate + " holds no certificate in PEM",
          e);
    }
    try {
      SslContext context = builder.build();
      shakeHands(context);
      return context;
    } catch (SSLException | DecoderException e) {
      throw new IOException(
          key + " is not the key of the first certificate in " + certificate + ": " + cause(e), e);
    }
  }

  /** What went wrong, without the exceptions that wrap it. */
  static String cause(Throwable failure) {
    return failure.getCause() == null
        ? String.valueOf(failure.getMessage())
        : cause(failure.getCause());
  }

  /** In memory. The client trusts any certificate, but still checks the signature of its key. */
  private static void shakeHands(SslContext context) throws SSLException {
    EmbeddedChannel server = new EmbeddedChannel();
    EmbeddedChannel client = new EmbeddedChannel();
    SslHandler trusting =
        SslContextBuilder.forClient()
            .trustManager(InsecureTrustManagerFactory.INSTANCE)
            .build()
            .newHandler(client.alloc());
    server.pipeline().addLast(context.newHandler(server.alloc()));
    client.pipeline().addLast(trusting);
    try {
      while (!client.outboundMessages().isEmpty()) {
        deliver(client, server);
        deliver(server, client);
      }
    } finally {
      client.finishAndReleaseAll();
      server.finishAndReleaseAll();
    }
  }

  private static void deliver(EmbeddedChannel from, EmbeddedChannel to) {
    for (Object bytes = from.readOutbound(); bytes != null; bytes = from.readOutbound()) {
      to.writeInbound(bytes);
    }
  }
}
