package dev.brood.cli.remote;

import dev.brood.cli.shell.Errors;
import dev.brood.cli.shell.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which server to reach, and how. */
final class ConnectionOptions {
  @Option(names = "--host", paramLabel = "HOST", description = "The server (127.0.0.1).")
  private String host = "127.0.0.1";

  @Option(names = "--port", paramLabel = "N", description = "Its port (6379).")
  private int port = 6379;

  @Option(names = "--db", paramLabel = "N", description = "The database (0).")
  private int database = 0;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "A file with the password; or set " + Secret.PASSWORD_VARIABLE + ".")
  private @Nullable Path passwordFile;

  @Option(names = "--tls", description = "Use TLS, and trust Java's certificate authorities.")
  private boolean tls;

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      description = "Use TLS, and trust only the certificates in this PEM file.")
  private @Nullable Path authorities;

  Server connect() throws IOException {
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException("--port must be from 1 to 65535, not " + port);
    }
    if (database < 0) {
      throw new IllegalArgumentException("--db must not be negative");
    }
    String password = Secret.from(passwordFile, Secret.PASSWORD_VARIABLE).orElse(null);
    SSLSocketFactory sockets =
        authorities != null
            ? trusting(authorities)
            : tls ? (SSLSocketFactory) SSLSocketFactory.getDefault() : null;
    return new Server(host, port, database, password, sockets);
  }

  private static SSLSocketFactory trusting(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
      trusted.load(null, null);
      for (Certificate next : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        trusted.setCertificateEntry(Integer.toString(trusted.size()), next);
      }
      if (trusted.size() == 0) {
        throw new CertificateException("it is empty");
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new IOException(file + " holds no certificate in PEM: " + e.getMessage(), e);
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }
}
