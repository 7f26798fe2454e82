package dev.brood.cli.input.log;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.brood.cli.input.log.LogPosition.Mark;
import dev.brood.cli.input.records.ContentSource;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One run's reading of a log: the rotated files beside it that were written since the last run, the
 * oldest first, and then the log itself. Each goes on from a mark that fits it, or from its start.
 */
public final class GrowingLog {
  private static final int MAX_MARKS = 16;
  private static final long SECOND = 1_000_000_000;

  private final Path file;
  private final List<Mark> marks;
  private final List<LogSegment> files = new ArrayList<>();

  /** A log that is new to the state has no position, and its rotated files are left alone. */
  public GrowingLog(Path file, @Nullable LogPosition position, Predicate<Path> isOutput)
      throws IOException {
    this.file = file;
    marks = position == null ? List.of() : position.marks();
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    if (position != null) {
      // The writer may go on in a rotated file until it has begun the new one.
      addRotatedSince(position.modified(), isOutput, attributes.size() == 0);
    }
    files.add(new LogSegment(file, attributes, marks, true));
  }

  /** A file that is named beside the log that it was rotated from would be read twice. */
  public static void requireNoneRotated(List<Path> logs) {
    for (Path log : logs) {
      Predicate<Path> isRotated = rotatedFrom(log);
      for (Path other : logs) {
        if (Objects.equals(log.getParent(), other.getParent()) && isRotated.test(other)) {
          throw new IllegalArgumentException(
              "--growing follows %s into %s by itself; name only the log, and give older files a run without --growing"
                  .formatted(log, other));
        }
      }
    }
  }

  public List<? extends ContentSource> sources() {
    return files;
  }

  /** Where the next run goes on, once all the sources have been read. */
  public LogPosition position() {
    Set<Mark> next = new LinkedHashSet<>();
    List<Mark> unused = new ArrayList<>(marks);
    long since = Long.MAX_VALUE;
    for (int i = files.size() - 1; i >= 0; i--) {
      LogSegment each = files.get(i);
      next.add(each.mark());
      unused.remove(each.resumedAt);
      if (i == files.size() - 1 || each.holdsBack) {
        since = Math.min(since, each.attributes.lastModifiedTime().to(NANOSECONDS));
      }
    }
    // Compressing a rotated file may make it look new.
    next.addAll(unused);
    return new LogPosition(since, next.stream().limit(MAX_MARKS).toList());
  }

  /** The end of a summary, once all the sources have been read. */
  public String notes() {
    return files.stream()
        .filter(each -> each.holdsBack)
        .map(each -> "; held back the unfinished end of " + each.name())
        .collect(Collectors.joining());
  }

  /** A warning, if no file that was read held the place where the last run stopped. */
  public Optional<String> gap() {
    boolean isFound =
        marks.isEmpty()
            || marks.get(0).offset() == 0
            || files.stream().anyMatch(each -> marks.get(0).equals(each.resumedAt));
    String lost = " was replaced and no rotated copy was found, so lines may have been missed";
    return isFound ? Optional.empty() : Optional.of(file + lost);
  }

  private void addRotatedSince(long since, Predicate<Path> isOutput, boolean mayGrow)
      throws IOException {
    Predicate<Path> isRotated = rotatedFrom(file).and(isOutput.negate());
    try (DirectoryStream<Path> siblings =
        Files.newDirectoryStream(file.resolveSibling("."), isRotated::test)) {
      for (Path sibling : siblings) {
        BasicFileAttributes attributes = Files.readAttributes(sibling, BasicFileAttributes.class);
        long time = attributes.lastModifiedTime().to(NANOSECONDS);
        // Some compressors keep only the whole seconds.
        if (attributes.isRegularFile() && (time >= since || time == since / SECOND * SECOND)) {
          files.add(
              new LogSegment(
                  file.resolveSibling(sibling.getFileName()), attributes, marks, mayGrow));
        }
      }
    }
    // Of app.log.1 and app.log.2 with one time, the second is the older.
    files.sort(
        Comparator.comparing((LogSegment each) -> each.attributes.lastModifiedTime())
            .thenComparing(LogSegment::name, Comparator.reverseOrder()));
  }

  /** For app.log: app.log.1, app.log-20270101, app.log.old, app.1.log and app-2027-01-01.log. */
  private static Predicate<Path> rotatedFrom(Path log) {
    String name = String.valueOf(log.getFileName());
    int dot = name.indexOf('.', 1) < 0 ? name.length() : name.lastIndexOf('.');
    String after = Pattern.quote(name) + "[._-](\\d[\\d.:T_-]*|old)";
    String within =
        Pattern.quote(name.substring(0, dot))
            + "(\\.\\d+|[._-]\\d{4}-?\\d\\d-?\\d\\d[\\d.:T_-]*)"
            + Pattern.quote(name.substring(dot));
    Pattern names = Pattern.compile("(" + after + "|" + within + ")(\\.(gz|zst|xz|bz2|lz4))?");
    return other -> names.matcher(String.valueOf(other.getFileName())).matches();
  }
}
