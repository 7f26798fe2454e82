package dev.brood.group;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.group.testing.FreePorts;
import dev.brood.server.BroodServer;
import dev.brood.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Connection;

/** Founding, leaving, coming back and moving. group/faults does the unkind things. */
class MembershipTest extends GroupFixture {
  @Test
  void aGroupStartsFromASingleServersDirectoryOnAnyMember() throws Exception {
    Path old = Path.of("../server/src/test/resources/data-v3");
    Files.createDirectories(group.directory(2));
    for (Path file : MemberDirectory.list(old, "*")) {
      Files.copy(file, group.directory(2).resolve(file.getFileName()));
    }
    Path copy = Files.createDirectories(group.directory(9));
    for (Path file : MemberDirectory.list(old, "*")) {
      Files.copy(file, copy.resolve(file.getFileName()));
    }
    group.startAll();
    try (BroodServer single = BroodServer.start(new ServerOptions().port(0).directory(copy));
        Connection redis = new Connection("127.0.0.1", single.address().getPort())) {
      for (int member = 0; member < 3; member++) {
        try (Connection ours = group.connect(member)) {
          // These hold CF keys, windows and imported keys.
          for (int database : List.of(0, 7, 8)) {
            assertAlike(ours, redis, database);
          }
        }
      }
    }
  }

  private static void assertAlike(Connection ours, Connection single, int database) {
    TestGroup.call(ours, "SELECT " + database);
    TestGroup.call(single, "SELECT " + database);
    String[] keys = TestGroup.call(single, "KEYS *").split(" ", -1);
    assertThat(TestGroup.call(ours, "KEYS *").split(" ", -1))
        .hasSizeGreaterThan(1)
        .containsExactlyInAnyOrder(keys);
    String items = IntStream.range(0, 2000).mapToObj(i -> " " + i).collect(Collectors.joining());
    for (String key : keys) {
      for (String question :
          List.of(
              "BF.MEXISTS " + key + items,
              "BF.EXISTS " + key + " a",
              "BF.CARD " + key,
              "PEXPIRETIME " + key)) {
        assertThat(TestGroup.call(ours, question)).isEqualTo(TestGroup.call(single, question));
      }
    }
  }

  @Test
  void differentBackupsFoundNothing() throws Exception {
    for (int member = 0; member < 2; member++) {
      try (BroodServer single =
              BroodServer.start(new ServerOptions().port(0).directory(group.directory(member)));
          Connection redis = new Connection("127.0.0.1", single.address().getPort())) {
        TestGroup.call(redis, "CF.ADD k " + member);
      }
    }
    for (int member = 0; member < 3; member++) {
      group.start(member);
    }
    group.awaitNotice("different backups");
    assertThat(group.call(0, "CF.EXISTS k 1")).startsWith("MASTERDOWN");
  }

  @Test
  void twoEmptyMembersWaitForTheThird() throws Exception {
    group.call(group.startAll(), "CF.ADD k a");
    group.stop(2);
    group.wipe(0);
    group.wipe(1);
    group.notices.clear();
    group.start(0);
    group.start(1);
    group.awaitNotice("a new group needs all of its members");
    assertThat(group.call(0, "CF.EXISTS k a")).startsWith("MASTERDOWN");
    assertThat(group.call(0, "CF.ADD k b")).startsWith("READONLY");
  }

  @Test
  void membersAreRestartedAndWipedOneAtATime() throws Exception {
    int leader = group.startAll();
    group.call(leader, "BF.RESERVE seen 0.000001 1000 WINDOW 3600");
    for (int round = 0; round < 6; round++) {
      assertThat(group.call(leader, "BF.ADD seen " + round)).isEqualTo("1");
      if (round < 3) {
        group.stop(round);
      } else {
        assertThat(group.call(leader, "SAVE")).isEqualTo("OK");
        group.wipe(round % 3);
      }
      group.start(round % 3);
      leader = group.awaitAll();
    }
    for (int member = 0; member < 3; member++) {
      assertThat(group.call(member, "BF.MEXISTS seen 0 1 2 3 4 5 6")).isEqualTo("1 1 1 1 1 1 0");
    }
  }

  @Test
  void anIdleGroupAdmitsAMemberThatHasTheLogFromAnEarlierTry() throws Exception {
    int leader = group.startAll();
    int wiped = (leader + 1) % 3;
    group.stop(wiped);
    // A new id with the old log is what a first try leaves behind.
    Files.write(
        group.directory(wiped).resolve("group/member"),
        List.of(
            "brood member 1",
            MemberId.fresh(new Address("127.0.0.1", group.ports.get(wiped))).toString(),
            "joiner"));
    group.notices.clear();
    group.start(wiped);
    group.awaitNotice("the members are now");
  }

  @Test
  void subscribersHearOfTheNextLeader() throws Exception {
    int leader = group.startAll();
    try (Connection subscriber = group.connect((leader + 1) % 3)) {
      TestGroup.call(subscriber, "SUBSCRIBE +switch-master");
      group.stop(leader);
      String notice =
          "message +switch-master brood 127.0.0.1 %d 127.0.0.1 %d"
              .formatted(group.ports.get(leader), group.ports.get(group.awaitAll()));
      // The notice of the first leader may still be repeated before it.
      TestGroup.await(notice, () -> TestGroup.text(subscriber.getOne()).equals(notice));
    }
  }

  @Test
  void aMemberIsReplacedAtAnotherAddressOnceItHasStopped() throws Exception {
    int leader = group.startAll();
    group.call(leader, "CF.ADD k a");
    int leaving = (leader + 1) % 3;
    try (TestGroup moved = new TestGroup(group.directory(9))) {
      Collections.copy(moved.ports, group.ports);
      moved.ports.set(leaving, FreePorts.take());
      moved.start(leaving);
      moved.awaitNotice("stop 127.0.0.1:" + group.ports.get(leaving) + " before it is replaced");
      group.stop(leaving);
      group.awaitNotice(
          "the members are now "
              + moved.ports.stream()
                  .sorted()
                  .map(port -> "127.0.0.1:" + port)
                  .collect(Collectors.joining(",")));

      // The new member has a vote: without it these two would be no majority.
      group.stop(leader);
      int survivor = (leader + 2) % 3;
      TestGroup.await(
          "a write",
          () ->
              moved.call(leaving, "CF.ADD k b").equals("1")
                  || group.call(survivor, "CF.ADD k b").equals("1"));
      TestGroup.await("a read", () -> !moved.call(leaving, "DBSIZE").startsWith("MASTERDOWN"));
      assertThat(moved.call(leaving, "CF.MEXISTS k a b")).isEqualTo("1 1");
    }
  }

  @Test
  void aGroupGrowsToFiveAndThenSparesTwo() throws Exception {
    int leader = group.startAll();
    group.call(leader, "CF.ADD k a");
    for (int member = 3; member < 5; member++) {
      group.ports.add(FreePorts.take());
    }
    group.start(3);
    group.start(4);
    leader = group.awaitAll();
    // Two of the first three, so that the new members must vote.
    int first = leader % 3;
    group.stop(first);
    group.stop((first + 1) % 3);
    assertThat(group.call(group.awaitAll(), "CF.ADD k b")).isEqualTo("1");
    assertThat(group.call(4, "CF.MEXISTS k a b")).isEqualTo("1 1");
  }

  @Test
  void theLogStaysBoundedWhileAMemberIsAway() throws Exception {
    int leader = group.startAll();
    int away = (leader + 1) % 3;
    group.stop(away);
    group.call(leader, "CF.RESERVE large 4000000");
    byte[] dump = group.call(leader, "DUMP large").getBytes(ISO_8859_1);
    for (long sent = 0; sent < 200 << 20; sent += dump.length) {
      assertThat(group.call(leader, "RESTORE large 0", dump, "REPLACE".getBytes(UTF_8)))
          .isEqualTo("OK");
    }
    group.call(leader, "CF.ADD large last");
    TestGroup.await("the log to shrink", () -> bytesIn(group.directory(leader)) < 100 << 20);
    group.start(away);
    group.awaitAll();
    assertThat(group.call(away, "CF.EXISTS large last")).isEqualTo("1");
  }

  @Test
  void aMembersDirectoryServesNoOtherServer() throws Exception {
    group.start(0);
    group.stop(0);
    assertThatThrownBy(
            () -> BroodServer.start(new ServerOptions().port(0).directory(group.directory(0))))
        .hasMessageContaining("belongs to a member of a group");
    int port = group.ports.set(0, FreePorts.take());
    assertThatThrownBy(() -> group.start(0))
        .hasMessageContaining("belongs to the member 127.0.0.1:" + port);
  }

  private static long bytesIn(Path directory) throws IOException {
    long bytes = directory.toFile().length();
    for (Path file : MemberDirectory.list(directory, "*")) {
      bytes += bytesIn(file);
    }
    return bytes;
  }
}
