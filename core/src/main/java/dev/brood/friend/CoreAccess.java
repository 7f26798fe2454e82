package dev.brood.friend;

import dev.brood.CuckooFilter;
import dev.brood.KeyHasher;
import dev.brood.KeyKind;
import dev.brood.ReadableFilter;
import dev.brood.SlidingWindowFilter;
import dev.brood.WritableFilter;
import java.lang.reflect.Constructor;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The calls that only Brood's own modules make. They are not API, and any release may change them.
 */
public interface CoreAccess {
  CoreAccess CORE = load();

  /** The named texts that are kept with a filter, and with its copies and files. */
  Map<String, String> notes(ReadableFilter filter);

  /** Sets one of the notes; a null text takes it away. */
  void setNote(WritableFilter filter, String name, @Nullable String text);

  /** Changes the limit on bytes. A filter that is past it keeps its keys, and takes no more. */
  void setMaximumBytes(CuckooFilter filter, long maximumBytes);

  /**
   * The hash of the key of a kind that a UTF-8 text spells, after the hasher's rules. A number is
   * decimal digits after an optional sign, and a UUID has hyphens and is in either case. For other
   * kinds the text is the key, with any fields already joined.
   *
   * @throws IllegalArgumentException if the text spells no such key, naming the kind
   */
  long hashText(KeyKind kind, KeyHasher hasher, byte[] text, int offset, int length);

  /**
   * Hands a window on a clock over to a caller that cannot afford pauses, such as an event loop. It
   * reads no clock again, and has read none if it is fresh from a builder or a file. A copy is
   * stopped too; a file is not.
   *
   * @throws IllegalStateException for a count or event-time window
   */
  void stopClock(SlidingWindowFilter window);

  /** Tells a stopped window what its clock reads, which by default is the wall clock. */
  void tellTime(SlidingWindowFilter window, long millis);

  /**
   * Frees the expired keys of one table of a stopped window, in a few milliseconds at most.
   *
   * @return whether there may be more to free
   */
  boolean cleanUp(SlidingWindowFilter window);

  /** The class is not public, so that the API's package shows no trace of these calls. */
  private static CoreAccess load() {
    try {
      Constructor<?> maker = Class.forName("dev.brood.FriendlyAccess").getDeclaredConstructor();
      maker.setAccessible(true);
      return (CoreAccess) maker.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("brood-core is incomplete", e);
    }
  }
}
