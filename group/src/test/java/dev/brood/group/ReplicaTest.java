package dev.brood.group;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.SlidingWindowFilter;
import dev.brood.group.LogEntry.EntryKind;
import dev.brood.server.disk.Frame;
import dev.brood.server.store.Change;
import dev.brood.server.store.Dump;
import dev.brood.server.store.Key;
import dev.brood.server.store.Keyspace;
import dev.brood.server.store.Value;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.segmented.LogSegment;
import org.apache.ratis.server.raftlog.segmented.LogSegmentPath;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.server.storage.RaftStorageImpl;
import org.apache.ratis.server.storage.RaftStorageMetadata;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.SizeInBytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicaTest {
  private static final Path GOLDEN = Path.of("src/test/resources/member-v1");

  @TempDir Path directory;

  private long index;

  @Test
  void whatTheFirstReleaseOfGroupsStoredIsReadWhole() throws IOException {
    copyGolden();
    try (MemberDirectory member = MemberDirectory.open(directory, Address.parse("127.0.0.1:7301"));
        Replica replica = new Replica(member.snapshots.getLatestSnapshot(), member.scratch)) {
      assertThat(member.isFounder()).isTrue();
      expectTermVoteAndMembers(member);
      assertThat(has(replica, "cf", "before")).isTrue();
      assertThat(has(replica, "cf", "after")).isFalse();
      List<LogEntryProto> entries = new ArrayList<>();
      for (Path file :
          MemberDirectory.list(
              member.path.resolve(Consensus.GROUP.getUuid() + "/current"), "log_*")) {
        LogSegment.readSegmentFile(
            file.toFile(),
            LogSegmentPath.matchLogSegment(file).getStartEnd(),
            SizeInBytes.valueOf("4MB"),
            RaftServerConfigKeys.Log.CorruptionPolicy.EXCEPTION,
            null,
            entries::add);
      }
      entries.sort(Comparator.comparingLong(LogEntryProto::getIndex));
      for (LogEntryProto entry : entries) {
        if (entry.getIndex() > replica.lastRead()) {
          replica.read(entry);
        }
      }
      replica.apply();

      for (String key : List.of("cf", "bf", "window", "loaded")) {
        assertThat(has(replica, key, "before")).as(key).isTrue();
        assertThat(has(replica, key, "after")).as(key).isTrue();
        assertThat(has(replica, key, "deleted")).as(key).isFalse();
      }
      assertThat(replica.keyspace.find(key("bf")).deadline()).isEqualTo(4_102_444_800_000L);
      assertThat(replica.keyspace.find(key("window")).value().window())
          .contains(Duration.ofHours(1));
    }
  }

  private static void expectTermVoteAndMembers(MemberDirectory member) throws IOException {
    try (RaftStorage storage =
        RaftStorage.newBuilder()
            .setDirectory(member.path.resolve(Consensus.GROUP.getUuid().toString()).toFile())
            .setOption(RaftStorage.StartupOption.RECOVER)
            .setStorageFreeSpaceMin(SizeInBytes.ZERO)
            .build()) {
      storage.initialize();
      assertThat(storage.getMetadataFile().getMetadata())
          .isEqualTo(
              RaftStorageMetadata.valueOf(
                  2, RaftPeerId.valueOf("127.0.0.1:7303/628590c8bdc212d3")));
      assertThat(((RaftStorageImpl) storage).readRaftConfiguration().getCurrentPeers())
          .extracting(peer -> MemberId.of(peer.getId()).address().port())
          .containsExactlyInAnyOrder(7301, 7302, 7303);
    }
  }

  @Test
  void theFuzzerGetsThroughItsSeed() throws IOException {
    byte[] log =
        Files.readAllBytes(
            GOLDEN.resolve("group/" + Consensus.GROUP.getUuid() + "/current/log_inprogress_0"));
    MemberFuzzer.fuzzerTestOneInput(log);
    assertThat(MemberFuzzer.replay(directory, log)).isEqualTo(4);
  }

  @Test
  void aFileEntryWithoutItsNumberIsRefused() throws IOException {
    try (Replica replica = new Replica(null, directory)) {
      LogEntryProto entry = logged(1, new LogEntry(EntryKind.FILE, 1, ByteString.EMPTY));
      assertThatThrownBy(() -> replica.read(entry)).hasMessage("it is cut short");
    }
  }

  @ParameterizedTest
  @CsvSource({"member 1, member 2", "127.0.0.1:, ''", "/, /z", "founder, found", "7301, \u00ff"})
  void aDamagedIdentityIsNamed(String good, String bad) throws IOException {
    copyGolden();
    Path file = directory.resolve("group/member");
    Files.writeString(file, Files.readString(file).replace(good, bad), ISO_8859_1);
    assertThatThrownBy(() -> MemberDirectory.open(directory, Address.parse("127.0.0.1:7301")))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("member is damaged");
  }

  /** The sample has no entry of this kind, since only a commit of over 1 MiB makes one. */
  @Test
  void aPartKeepsItsBytes() throws IOException {
    assertThat(LogEntry.decode(ByteString.fromHex("0150000000000000000261")))
        .isEqualTo(new LogEntry(EntryKind.PART, 2, ByteString.copyFromUtf8("a")));
  }

  @Test
  void anEntryThatWasLoggedInAnotherTermThanItsOwnIsVoid() throws IOException {
    try (Replica replica = new Replica(null, directory)) {
      replica.read(logged(2, new LogEntry(EntryKind.COMMIT, 1, timeRecord(5))));
      assertThat(replica.hasCommits()).isFalse();
    }
  }

  @Test
  void aCommitThatItsLeaderDidNotFinishIsDropped() throws IOException {
    try (Replica replica = new Replica(null, directory)) {
      replica.read(logged(1, new LogEntry(EntryKind.PART, 1, timeRecord(5).substring(0, 7))));
      assertThat(replica.hasCommits()).isFalse();
      replica.read(logged(2, new LogEntry(EntryKind.PART, 2, timeRecord(7).substring(0, 20))));
      replica.read(logged(2, new LogEntry(EntryKind.COMMIT, 2, timeRecord(7).substring(20))));
      replica.apply();
      assertThat(replica.keyspace.now()).isEqualTo(7);
      assertThat(replica.position()).isEqualTo(TermIndex.valueOf(2, 2));
    }
  }

  @Test
  void aLeaderWhoseWallClockIsAheadAgesNoWindowByThat() throws IOException {
    try (Replica replica = new Replica(null, directory)) {
      Keyspace keyspace = replica.keyspace;
      replica.read(logged(1, new LogEntry(EntryKind.COMMIT, 1, timeRecord(1000))));
      replica.apply();
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      SlidingWindowFilter.ofLast(Duration.ofMinutes(1), 0.01).writeTo(file);
      keyspace.load(
          key("window"), Dump.read(new ByteArrayInputStream(file.toByteArray()), false), 0);
      keyspace.clock().limitGap(2500);
      keyspace.setTime(TimeUnit.HOURS.toMillis(1), 0);
      assertThat(ByteBuffer.wrap(keyspace.clock().reading()).getLong()).isEqualTo(3500);
    }
  }

  @Test
  void aLaterFormatIsNotGuessedAt() {
    ByteString entry = new LogEntry(EntryKind.COMMIT, 1, ByteString.EMPTY).encode();
    assertThatThrownBy(
            () -> LogEntry.decode(ByteString.copyFrom(new byte[] {2}).concat(entry.substring(1))))
        .hasMessageContaining("newer Brood");
  }

  private void copyGolden() throws IOException {
    try (Stream<Path> files = Files.walk(GOLDEN)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, directory.resolve(GOLDEN.relativize(file)));
      }
    }
  }

  private LogEntryProto logged(long term, LogEntry entry) {
    return LogEntryProto.newBuilder()
        .setTerm(term)
        .setIndex(index++)
        .setStateMachineLogEntry(StateMachineLogEntryProto.newBuilder().setLogData(entry.encode()))
        .build();
  }

  private static ByteString timeRecord(long millis) {
    Frame frame = new Frame();
    frame.put(
        Change.CLOCK, key(""), ByteBuffer.allocate(16).putLong(millis).putLong(millis).array());
    return ByteString.copyFrom(frame.takeRecords());
  }

  private static boolean has(Replica replica, String name, String item) {
    Value value = replica.keyspace.find(key(name)).value();
    return value.contains(value.hash(item.getBytes(UTF_8), 0, item.length()));
  }

  private static Key key(String name) {
    return new Key(0, name.getBytes(UTF_8));
  }
}
