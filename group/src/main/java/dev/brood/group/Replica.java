package dev.brood.group;

import dev.brood.group.LogEntry.EntryKind;
import dev.brood.server.disk.Snapshot;
import dev.brood.server.store.FileFailures;
import dev.brood.server.store.Keyspace;
import dev.brood.server.store.Replay;
import dev.brood.server.store.Spool;
import dev.brood.server.store.Value;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * A keyspace, and the place in the log that it has reached. The member's thread reads the entries,
 * and the event loop applies whole commits between commands.
 */
final class Replica implements Closeable {
  /** The event loop is held up for a few milliseconds by so many bytes of records. */
  private static final int BATCH_BYTES = 256 << 10;

  final Keyspace keyspace = new Keyspace();

  private final Replay replay = new Replay(keyspace, (number, mayConvert) -> takeLoaded(number));
  private final Path spoolDirectory;

  // Of the commit whose last entry is still to come.
  private final Map<Long, Spool> files = new HashMap<>();
  private ByteString parts = ByteString.EMPTY;
  private long partsTerm;

  // Read, and not yet applied.
  private final List<ByteString> commits = new ArrayList<>();
  private final Map<Long, Value> loaded = new HashMap<>();
  private long readBytes;
  private @Nullable TermIndex readPosition;
  private long lastRead = -1;

  private @Nullable TermIndex position;
  private long loggedBytes;

  /** Starts from a snapshot, or from nothing. */
  Replica(@Nullable SingleFileSnapshotInfo snapshot, Path spoolDirectory) throws IOException {
    this.spoolDirectory = spoolDirectory;
    if (snapshot != null) {
      Path file = snapshot.getFile().getPath();
      try (InputStream in = new BufferedInputStream(Files.newInputStream(file), 64 << 10)) {
        Snapshot.read(in, replay);
      } catch (IOException e) {
        throw new IOException("cannot read " + file + ": " + FileFailures.cause(e), e);
      }
      position = snapshot.getTermIndex();
      readPosition = position;
      lastRead = snapshot.getIndex();
    }
  }

  long lastRead() {
    return lastRead;
  }

  /** Takes the next entry of the log, and says whether it is time to {@link #apply}. */
  boolean read(LogEntryProto next) throws IOException {
    lastRead = next.getIndex();
    ByteString bytes = next.getStateMachineLogEntry().getLogData();
    if (bytes.isEmpty()) {
      return false;
    }
    LogEntry entry = LogEntry.decode(bytes);
    if (entry.term() != next.getTerm()) {
      return false;
    }
    if (entry.term() != partsTerm) {
      // The leader before did not finish its last commit.
      dropParts();
      partsTerm = entry.term();
    }
    readBytes += Snapshots.weightOf(entry.body());
    if (entry.kind() == EntryKind.FILE) {
      spool(entry.body());
      return false;
    }
    parts = parts.concat(entry.body());
    if (entry.kind() == EntryKind.PART) {
      return false;
    }
    for (Map.Entry<Long, Spool> file : files.entrySet()) {
      loaded.put(file.getKey(), file.getValue().readValue());
    }
    commits.add(parts);
    readPosition = TermIndex.valueOf(next);
    dropParts();
    return readBytes - loggedBytes > BATCH_BYTES;
  }

  boolean hasCommits() {
    return !commits.isEmpty();
  }

  /** On the event loop, while the member's thread waits. */
  void apply() throws IOException {
    for (ByteString records : commits) {
      replay.apply(records.asReadOnlyByteBuffer());
    }
    replay.flush();
    commits.clear();
    position = readPosition;
    loggedBytes = readBytes;
  }

  /** The last entry that has been applied, or null before the first. */
  @Nullable TermIndex position() {
    return position;
  }

  long loggedBytes() {
    return loggedBytes;
  }

  @Override
  public void close() {
    dropParts();
  }

  private void spool(ByteString body) throws IOException {
    if (body.size() < Long.BYTES) {
      throw new IOException("it is cut short");
    }
    long number = body.substring(0, Long.BYTES).asReadOnlyByteBuffer().getLong();
    Spool spool = files.get(number);
    if (spool == null) {
      spool = new Spool(spoolDirectory, false);
      files.put(number, spool);
    }
    spool.append(body.substring(Long.BYTES)::writeTo);
  }

  private Value takeLoaded(long number) throws IOException {
    Value value = loaded.remove(number);
    if (value == null) {
      throw new IOException("a record loads a filter that the log does not hold");
    }
    return value;
  }

  private void dropParts() {
    files.values().forEach(Spool::close);
    files.clear();
    parts = ByteString.EMPTY;
  }
}
