package dev.brood.group;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The moments that group/faults is unlikely to hit. */
class ResumingTest extends GroupFixture {
  @Test
  void aGroupResumesAfterAPowerCutInTheMiddleOfAWrite() throws Exception {
    int leader = group.startAll();
    group.call(leader, "CF.ADD k a");
    for (int after = 1; after <= 3; after++) {
      group.stop((leader + after) % 3);
    }
    for (int member = 0; member < 3; member++) {
      Path file = only(member, "current", "log_inprogress_*");
      byte[] whole = Files.readAllBytes(file);
      // The start of an entry of 127 bytes, and then the room that Ratis had filled with zeros.
      byte[] torn = Arrays.copyOf(whole, whole.length + 4096);
      System.arraycopy(new byte[] {127, 8, 1, 16, 9}, 0, torn, whole.length, 5);
      if (member == 0) {
        // A later block reached the disk, and the first did not.
        torn[whole.length] = 0;
      }
      Files.write(file, torn);
    }
    assertThat(group.call(group.startAll(), "CF.EXISTS k a")).isEqualTo("1");
  }

  @Test
  void damageBeforeTheLastEntryIsNotTakenForAPowerCut() throws Exception {
    int leader = group.startAll();
    group.call(leader, "CF.ADD damaged a");
    group.call(leader, "CF.ADD later a");
    int follower = (leader + 1) % 3;
    group.awaitAll();
    group.stop(follower);
    Path file = only(follower, "current", "log_inprogress_*");
    String damaged = Files.readString(file, ISO_8859_1).replace("damaged", "Damaged");
    Files.writeString(file, damaged, ISO_8859_1);
    assertThatThrownBy(() -> group.start(follower)).hasMessageContaining("cannot go on from");
    assertThat(Files.readString(file, ISO_8859_1)).isEqualTo(damaged);
  }

  @Test
  void aMemberThatDiedJustAfterItReceivedASnapshotGoesOn() throws Exception {
    int leader = group.startAll();
    int follower = (leader + 1) % 3;
    group.stop(follower);
    for (int item = 0; item < 5; item++) {
      group.call(leader, "CF.ADD k " + item);
    }
    group.call(leader, "SAVE");
    Path snapshot = only(leader, "sm", "snapshot.*");
    Files.copy(snapshot, ratis(follower, "sm").resolve(snapshot.getFileName()));
    group.call(leader, "CF.ADD k 5");
    group.start(follower);
    group.awaitAll();
    assertThat(group.call(follower, "CF.MEXISTS k 4 5")).isEqualTo("1 1");
  }

  @Test
  void aMemberThatIsElectedAndNotReadyHandsOver() throws Exception {
    AtomicInteger slow = new AtomicInteger(-1);
    CompletableFuture<Void> ready = new CompletableFuture<>();
    // The notice of the leader's going holds up its event loop, as a long replay would.
    group.setup =
        (options, members, index) ->
            options.notices(
                line -> {
                  if (index == slow.get()) {
                    ready.join();
                  }
                });
    int leader = group.startAll();
    int behind = (leader + 1) % 3;
    group.stop(behind);
    group.call(leader, "CF.ADD k a");
    slow.set((leader + 2) % 3);
    try {
      group.stop(leader);
      group.start(behind);
      TestGroup.await("a write", () -> group.call(behind, "CF.ADD k b").equals("1"));
      assertThat(group.call(behind, "CF.EXISTS k a")).isEqualTo("1");
    } finally {
      ready.complete(null);
    }
  }

  /** The first change of members names the founder alone, and the second begins the admission. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aGroupBeginsAgainIfItsFounderIsWipedBeforeAnyWrite(int changes) throws Exception {
    int founder = group.startAll();
    for (int after = 1; after <= 2; after++) {
      int joiner = (founder + after) % 3;
      group.stop(joiner);
      cutLogAfter(joiner, changes);
    }
    group.wipe(founder);
    group.notices.clear();
    assertThat(group.call(group.startAll(), "CF.ADD k a")).isEqualTo("1");
    assertThat(group.notices).filteredOn(line -> line.startsWith("starting over")).hasSize(2);
  }

  private void cutLogAfter(int member, int changesOfMembers) throws IOException {
    Path file = only(member, "current", "log_inprogress_0");
    byte[] log = Files.readAllBytes(file);
    ByteArrayInputStream in = new ByteArrayInputStream(log);
    in.skipNBytes(LogRepair.HEADER_BYTES);
    for (int seen = 0; seen < changesOfMembers; in.skipNBytes(Integer.BYTES)) {
      seen += LogEntryProto.parseDelimitedFrom(in).hasConfigurationEntry() ? 1 : 0;
    }
    Files.write(file, Arrays.copyOf(log, log.length - in.available()));
    Files.delete(only(member, "current", "raft-meta.conf"));
  }

  private Path ratis(int member, String directory) {
    return group.directory(member).resolve("group/" + Consensus.GROUP.getUuid() + "/" + directory);
  }

  private Path only(int member, String directory, String glob) throws IOException {
    return MemberDirectory.list(ratis(member, directory), glob).get(0);
  }
}
