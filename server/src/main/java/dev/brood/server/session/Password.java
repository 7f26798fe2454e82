package dev.brood.server.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;

/** The secret that clients must give. */
public final class Password {
  private final byte[] secret;

  public Password(String secret) {
    this.secret = secret.getBytes(UTF_8);
  }

  /** Its time depends only on the length of the attempt. */
  public boolean matches(byte[] attempt) {
    return MessageDigest.isEqual(attempt, secret);
  }
}
