package dev.brood;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.brood.internal.file.Header;
import dev.brood.internal.file.Kind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns keys into the 64-bit hashes that filters work on: seeded XXH3 of a key's bytes, after its
 * {@link KeyRules}. Text is its UTF-8 bytes. A {@code long} is its eight little-endian bytes, and
 * no rule applies to it.
 *
 * <p>Most programs never need this class. It serves those that hash a key once for several calls,
 * or keep hashes in place of keys. Immutable and safe for any number of threads.
 */
public final class KeyHasher {
  private final long seed;
  private final KeyRules rules;
  private final boolean exact;
  private final Hasher64 xxh3;

  private KeyHasher(long seed, KeyRules rules) {
    this.seed = seed;
    this.rules = rules;
    exact = rules.isExact();
    xxh3 = Hashing.xxh3_64(seed);
  }

  /** The hasher of any filter built with this seed and these rules. */
  public static KeyHasher of(long seed, KeyRules rules) {
    return new KeyHasher(seed, rules);
  }

  static KeyHasher of(Header header) {
    int flags = header.keyFlags();
    KeyRules rules = new KeyRules((flags & Header.IGNORE_CASE) != 0, (flags & Header.TRIM) != 0);
    return new KeyHasher(header.seed(), rules);
  }

  /** The seed. Whoever knows it can search for keys that a filter answers wrongly. */
  public long seed() {
    return seed;
  }

  /** The rules applied to text and byte keys. */
  public KeyRules rules() {
    return rules;
  }

  /** The hash of a number. */
  public long hash(long key) {
    return xxh3.hashLongToLong(key);
  }

  /** The hash of a text, which is that of its UTF-8 bytes. */
  public long hash(CharSequence key) {
    return hash(key.toString().getBytes(UTF_8));
  }

  /** The hash of bytes. */
  public long hash(byte[] key) {
    return hash(key, 0, key.length);
  }

  /** The hash of a range of bytes. */
  public long hash(byte[] key, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, key.length);
    return exact
        ? xxh3.hashBytesToLong(key, offset, length)
        : xxh3.hashBytesToLong(rules.apply(key, offset, length));
  }

  Header header(Kind kind) {
    int flags = (rules.ignoreCase() ? Header.IGNORE_CASE : 0) | (rules.trim() ? Header.TRIM : 0);
    return new Header(kind, flags, seed);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyHasher that && seed == that.seed && rules.equals(that.rules);
  }

  @Override
  public int hashCode() {
    return Objects.hash(seed, rules);
  }
}
