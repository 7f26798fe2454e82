package dev.brood.server.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The secrets that clients must give. Which one a client gives decides its {@link Permission}. */
public final class Passwords {
  private final byte[] full;
  private final byte @Nullable [] readOnly;

  public Passwords(String full, @Nullable String readOnly) {
    this.full = full.getBytes(UTF_8);
    this.readOnly = readOnly == null ? null : readOnly.getBytes(UTF_8);
  }

  /** The time of a failed attempt depends only on its own length. */
  public Permission check(byte[] attempt) {
    if (MessageDigest.isEqual(attempt, full)) {
      return Permission.FULL;
    }
    return MessageDigest.isEqual(attempt, readOnly) ? Permission.READ_ONLY : Permission.NONE;
  }
}
