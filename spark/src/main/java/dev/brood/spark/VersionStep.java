package dev.brood.spark;

import static dev.brood.friend.CoreAccess.CORE;

import dev.brood.CuckooFilter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The versions of a table before and after some changes: both, or neither. */
record VersionStep(@Nullable String from, @Nullable String to) {
  static final VersionStep UNNAMED = new VersionStep(null, null);

  private static final String NOTE = "version";

  static VersionStep named(@Nullable String from, @Nullable String to) {
    if (from == null || to == null || from.equals(to)) {
      throw new IllegalArgumentException(
          "an update needs two different versions, not %s and %s".formatted(from, to));
    }
    return new VersionStep(from, to);
  }

  static Optional<String> versionOf(CuckooFilter filter) {
    return Optional.ofNullable(CORE.notes(filter).get(NOTE));
  }

  static void setVersion(CuckooFilter filter, @Nullable String version) {
    CORE.setNote(filter, NOTE, version);
  }

  void requireStartsAt(CuckooFilter filter) {
    String version = versionOf(filter).orElse(from);
    if (version == null || version.equals(from)) {
      return;
    }
    String cause =
        from == null
            ? "so an update must name the versions that it goes from and to"
            : version.equals(to)
                ? "so the changes from %s to %s were applied already".formatted(from, to)
                : "but these changes go from %s to %s; apply those in between first, or build it anew"
                    .formatted(from, to);
    throw new IllegalArgumentException("the filter is at version " + version + ", " + cause);
  }
}
