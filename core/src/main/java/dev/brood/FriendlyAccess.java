package dev.brood;

import dev.brood.friend.CoreAccess;
import dev.brood.internal.Require;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@link CoreAccess} finds this class by its name. */
final class FriendlyAccess implements CoreAccess {
  @Override
  public Map<String, String> notes(ReadableFilter filter) {
    return filter instanceof AbstractFilter own ? own.notes() : Map.of();
  }

  @Override
  public void setNote(WritableFilter filter, String name, @Nullable String text) {
    ((AbstractFilter) filter).note(name, text);
  }

  @Override
  public void setMaximumBytes(CuckooFilter filter, long maximumBytes) {
    filter.hashes.limitTo(Require.atLeast("maximumBytes", maximumBytes, 1));
  }

  @Override
  public long hashText(KeyKind kind, KeyHasher hasher, byte[] text, int offset, int length) {
    return kind.hashText(hasher, text, offset, length);
  }

  @Override
  public void stopClock(SlidingWindowFilter window) {
    window.hashes.stopClock();
  }

  @Override
  public void tellTime(SlidingWindowFilter window, long millis) {
    window.hashes.advanceTo(millis);
  }

  @Override
  public boolean cleanUp(SlidingWindowFilter window) {
    return window.hashes.cleanUp();
  }
}
