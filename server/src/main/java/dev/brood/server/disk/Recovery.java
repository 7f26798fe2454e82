package dev.brood.server.disk;

import dev.brood.server.store.Dump;
import dev.brood.server.store.FileFailures;
import dev.brood.server.store.Keyspace;
import dev.brood.server.store.Replay;
import dev.brood.server.store.Value;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.function.Consumer;

/** Rebuilds the keyspace at start-up. It changes no file until all of them have been read. */
final class Recovery {
  static final long FIRST_GENERATION = 1;

  /** The spools that the logs refer to. */
  final List<Long> spools = new ArrayList<>();

  /** The bytes replayed, less those of the last log. */
  long olderBytes;

  private final DataDirectory directory;
  private final Replay replay;
  private final LoadProgress progress;
  private final Consumer<String> notices;

  private interface FileReading<T> {
    T run() throws IOException;
  }

  Recovery(DataDirectory directory, Keyspace keyspace, Consumer<String> notices)
      throws IOException {
    this.directory = directory;
    replay = new Replay(keyspace, this::readSpool);
    progress = new LoadProgress(directory.dataBytes(), notices);
    this.notices = notices;
  }

  /** Returns the log to go on with. */
  LogFile run() throws IOException {
    if (Files.exists(directory.group())) {
      throw new IOException(
          directory.path
              + " belongs to a member of a group; start it with its members, or copy the snapshot"
              + " that SAVE wrote to another directory");
    }
    NavigableSet<Long> logs = directory.logGenerations();
    long noted = directory.notedGeneration();
    if (noted > 0 && logs.ceiling(noted) == null) {
      throw missing(directory.log(noted));
    }
    Path snapshot = directory.snapshot();
    long first = FIRST_GENERATION;
    if (Files.exists(snapshot)) {
      first = reading(snapshot, () -> Snapshot.read(progress.open(snapshot), replay));
      // The lock of a directory that has had a log names it, so this is a backup.
      if (logs.isEmpty()) {
        notices.accept("starting from " + snapshot + " alone, as from a backup");
        return directory.createLog(first, 0);
      }
    } else if (logs.isEmpty()) {
      return directory.createLog(first, 0);
    } else if (logs.first() != first) {
      throw missing(snapshot);
    }
    LogHeader header = header(first);
    while (logs.higher(header.generation()) != null) {
      LogHeader next = header(header.generation() + 1);
      replayOlder(header, next.previousLength());
      header = next;
    }
    long end = replayLast(header);
    directory.deleteLogsBefore(first);
    directory.deleteLeftovers(spools);
    return directory.resumeLog(header, end);
  }

  private LogHeader header(long generation) throws IOException {
    Path file = directory.log(generation);
    LogHeader header = reading(file, () -> LogHeader.read(file));
    if (header.generation() != generation) {
      throw refusal(file, new IOException("it was written as log " + header.generation()));
    }
    return header;
  }

  private void replayOlder(LogHeader header, long length) throws IOException {
    Path file = directory.log(header.generation());
    long end = reading(file, () -> new LogReader(file, header).replay(length, replay, progress));
    if (end != length) {
      throw refusal(file, LogReader.damagedAt(end));
    }
    olderBytes += length;
  }

  private long replayLast(LogHeader header) throws IOException {
    Path file = directory.log(header.generation());
    LogReader reader = new LogReader(file, header);
    long end = reading(file, () -> reader.replay(Files.size(file), replay, progress));
    if (reading(file, () -> reader.isTornAt(end))) {
      notices.accept("dropped an unfinished write from byte " + end + " of " + file);
    }
    return end;
  }

  private Value readSpool(long number, boolean mayConvert) throws IOException {
    Path file = directory.spool(number);
    try (InputStream in = progress.open(file)) {
      Value value = Dump.read(in, mayConvert);
      spools.add(number);
      olderBytes += Files.size(file);
      return value;
    } catch (IOException e) {
      throw new IOException("it needs " + file.getFileName() + ": " + FileFailures.cause(e), e);
    }
  }

  private static <T> T reading(Path file, FileReading<T> step) throws IOException {
    try {
      return step.run();
    } catch (IOException e) {
      throw refusal(file, e);
    }
  }

  private static IOException missing(Path file) {
    return refusal(file, new NoSuchFileException(file.toString()));
  }

  private static IOException refusal(Path file, IOException e) {
    return new IOException(
        "cannot start from " + file + ": " + FileFailures.cause(e) + "; nothing was changed", e);
  }
}
