package dev.brood.guard;

import dev.brood.KeyHasher;
import dev.brood.KeyRules;
import java.security.SecureRandom;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An encoded key, as a key of a map. The seed is random, so nobody can make keys collide. */
final class Key {
  private static final KeyHasher HASHER =
      KeyHasher.of(new SecureRandom().nextLong(), KeyRules.EXACT);

  final byte[] bytes;
  private final int hash;

  Key(byte[] bytes) {
    this.bytes = bytes;
    hash = (int) HASHER.hash(bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
