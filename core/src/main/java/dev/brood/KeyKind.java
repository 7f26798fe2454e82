package dev.brood;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.brood.internal.Require;
import dev.brood.internal.file.Header;
import dev.brood.internal.file.Kind;
import java.io.IOException;
import java.io.Serializable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The kind of key that a filter was made for. It is saved with the filter, because the number 42,
 * the text "42" and the field 42 of a record have different hashes: looked up as the wrong kind,
 * every stored key would be missed.
 *
 * <p>Whatever binds a filter to keys checks the kind, as {@link TypedFilter#of} and a merge do. A
 * filter's own calls take keys of every kind. Compare kinds with {@code equals}.
 */
public final class KeyKind implements Serializable {
  /** No kind was recorded, so any is accepted. */
  public static final KeyKind UNKNOWN = new KeyKind(0);

  /** Texts or bytes, as from {@link KeyEncoder#text}. */
  public static final KeyKind TEXT = new KeyKind(1);

  /** Whole numbers, as from {@link KeyEncoder#longs}. */
  public static final KeyKind NUMBER = new KeyKind(2);

  /** UUIDs, as from {@link KeyEncoder#uuid}. */
  public static final KeyKind UUID = new KeyKind(3);

  private static final long serialVersionUID = 1;
  private static final int FIELDS = 4;
  private static final int MAX_PARTS = (1 << 23) - 1;

  /** In a file: the kind is unknown, although the seed happens to look marked. */
  private static final int UNMARKED = 5;

  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** As in a file's header: the low byte tells the kinds apart, and the rest counts fields. */
  private final int word;

  private KeyKind(int word) {
    this.word = word;
  }

  /** Keys of one or more parts, as from {@link KeyEncoder#fields}. One part is {@link #TEXT}. */
  public static KeyKind fields(int parts) {
    Require.inRange("the fields of a key", parts, 1, MAX_PARTS);
    return parts == 1 ? TEXT : new KeyKind(parts << 8 | FIELDS);
  }

  /** The number of fields in a key, which is 1 unless the kind is from {@link #fields}. */
  public int parts() {
    return Math.max(1, word >>> 8);
  }

  /** Whether the two kinds are equal, or either is unknown. */
  public boolean matches(KeyKind other) {
    return word == other.word || word == 0 || other.word == 0;
  }

  /**
   * An encoder of the same keys for a filter of this kind. Texts are converted as by {@link
   * #hashText}. Nothing converts to a text, since a filter that holds "007" would miss the number
   * 7.
   */
  <T> KeyEncoder<T> bind(KeyEncoder<T> encoder) {
    KeyKind given = encoder.kind();
    Require.that(
        matches(given) || (given.equals(TEXT) && parts() == 1), "%s, not %s", holds(), given);
    return matches(given) ? encoder : new Encoders.Parsed<>(encoder, this);
  }

  /** The hash of the key of this kind that a UTF-8 text spells, after the hasher's rules. */
  long hashText(KeyHasher hasher, byte[] text, int offset, int length) {
    if (word != NUMBER.word && word != UUID.word) {
      return hasher.hash(text, offset, length);
    }
    KeyRules rules = hasher.rules();
    byte[] key =
        parse(
            rules.trim()
                ? new String(rules.apply(text, offset, length), ISO_8859_1)
                : new String(text, offset, length, ISO_8859_1));
    return hasher.hashWithoutRules(key, key.length);
  }

  /** The bytes of the number or UUID that a text spells. */
  byte[] parse(String text) {
    try {
      if (word == NUMBER.word) {
        return KeyEncoder.longs().encode(Long.parseLong(text));
      } else if (UUID_TEXT.matcher(text).matches()) {
        return KeyEncoder.uuid().encode(java.util.UUID.fromString(text));
      }
    } catch (NumberFormatException e) {
      // Its message would quote the key.
    }
    throw new IllegalArgumentException(
        holds() + ", and a text that spells none cannot be a key of it");
  }

  static KeyKind of(Header header) throws IOException {
    int word = header.keyKind();
    if (word == 0 || word == UNMARKED) {
      return word == 0 && header.kind() == Kind.CUCKOO ? markedIn(header.seed()) : UNKNOWN;
    }
    if (word >>> 2 == 0 || ((word & 0xFF) == FIELDS && word >> 8 > 1)) {
      return word == 1 ? TEXT : word == 2 ? NUMBER : word == 3 ? UUID : new KeyKind(word);
    }
    throw Header.unknown("kind of key", word);
  }

  int wordBeside(long seed) {
    return word == 0 && markedIn(seed).word != 0 ? UNMARKED : word;
  }

  /** Spark's filters of release 0.2.0 have "NUM" or "BYT" at the top of their seed. */
  private static KeyKind markedIn(long seed) {
    return seed >>> 40 == 0x4E554D ? NUMBER : seed >>> 40 == 0x425954 ? TEXT : UNKNOWN;
  }

  private String holds() {
    return "the filter was made for " + this;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyKind that && word == that.word;
  }

  @Override
  public int hashCode() {
    return word;
  }

  /** The keys in words, such as "numbers" or "keys of 2 fields". */
  @Override
  public String toString() {
    return switch (word) {
      case 0 -> "keys of any kind";
      case 1 -> "texts";
      case 2 -> "numbers";
      case 3 -> "UUIDs";
      default -> "keys of " + parts() + " fields";
    };
  }
}
