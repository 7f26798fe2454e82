package dev.brood.group.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** Harms the members in seeded turns, and lets the group heal after each. */
final class Faults {
  final Map<String, Integer> counts = new TreeMap<>();

  /** From each fault that took the leader and left a majority, until the next acknowledged add. */
  final List<Long> outageMillis = new ArrayList<>();

  private final List<MemberProcess> members;
  private final Random random;
  private final Deque<FaultTurn> turns = new ArrayDeque<>();
  private final long startNanos = System.nanoTime();

  private enum Harm {
    KILL,
    PAUSE,
    CUT_OFF,
    WIPE,
    STOP
  }

  private interface FaultTurn {
    void run(MemberProcess leader) throws Exception;
  }

  Faults(List<MemberProcess> members, long seed) {
    this.members = members;
    random = new Random(seed);
  }

  int total() {
    return counts.values().stream().mapToInt(count -> count).sum();
  }

  /** Each kind of turn comes once before any comes again, and the leader's four come first. */
  void next() throws Exception {
    if (turns.isEmpty()) {
      List<FaultTurn> first = new ArrayList<>();
      List<FaultTurn> rest = new ArrayList<>();
      for (Harm harm : Harm.values()) {
        (harm == Harm.STOP ? rest : first).add(leader -> harmMinority(harm, leader, true));
        rest.add(leader -> harmMinority(harm, leader, false));
      }
      rest.addAll(
          List.of(this::harmMajority, this::harmCatchUp, this::harmCatchUp, this::wipeWitness));
      Collections.shuffle(first, random);
      Collections.shuffle(rest, random);
      turns.addAll(first);
      turns.addAll(rest);
    }
    turns.remove().run(awaitHealth());
  }

  /** Returns the leader once every member has a vote, and has caught up. */
  MemberProcess awaitHealth() throws Exception {
    AtomicReference<MemberProcess> found = new AtomicReference<>();
    RunThreads.await(
        "all members to catch up",
        () -> {
          for (MemberProcess member : members) {
            if (member.ask(5000, "DBSIZE") == null) {
              return false;
            }
            // A wiped member's old id is online for a moment, and its new one only with a vote.
            if (member.ask(5000, "WAIT " + (members.size() - 1) + " 1000") instanceof Long count
                && count == members.size() - 1) {
              found.set(member);
            }
          }
          return found.get() != null;
        });
    return found.get();
  }

  private void harmMinority(Harm harm, MemberProcess leader, boolean takesLeader) throws Exception {
    List<MemberProcess> victims = followers(leader);
    if (takesLeader) {
      victims.add(0, leader);
    }
    victims = victims.subList(0, 1 + random.nextInt(members.size() / 2));
    boolean saving = random.nextBoolean();
    if (saving) {
      victims.get(0).ask(5000, "BGSAVE");
      Thread.sleep(random.nextInt(60));
    }
    Socket early = victims.get(0).socket();
    long start = System.nanoTime();
    for (MemberProcess victim : victims) {
      inflict(
          harm,
          victim,
          (victim == leader ? "the leader" : "a follower") + (saving ? " in a snapshot" : ""));
    }
    MemberProcess next = awaitWrite(victims, start);
    if (takesLeader) {
      outageMillis.add((System.nanoTime() - start) / 1_000_000);
    }
    RunThreads.start(() -> requireNoDenial(early, start));
    Thread.sleep(500 + random.nextInt(2500));
    if (random.nextBoolean()) {
      // The log that the victims lack is then gone.
      next.ask(30_000, "SAVE");
    }
    for (MemberProcess victim : victims) {
      undo(harm, victim);
    }
  }

  private void harmMajority(MemberProcess leader) throws Exception {
    List<MemberProcess> shuffled = new ArrayList<>(members);
    Collections.shuffle(shuffled, random);
    int count = members.size() / 2 + 1 + random.nextInt(members.size() / 2 + 1);
    Map<MemberProcess, Harm> harms = new LinkedHashMap<>();
    for (MemberProcess victim : shuffled.subList(0, count)) {
      harms.put(victim, Harm.values()[random.nextInt(3)]);
      inflict(harms.get(victim), victim, "one of a majority");
    }
    for (MemberProcess survivor : shuffled.subList(count, shuffled.size())) {
      requireRefusal(survivor);
    }
    Thread.sleep(random.nextInt(4000));
    for (Map.Entry<MemberProcess, Harm> harm : harms.entrySet()) {
      undo(harm.getValue(), harm.getKey());
    }
  }

  /** Harms a member that is being sent a snapshot, or the leader that sends it. */
  private void harmCatchUp(MemberProcess leader) throws Exception {
    MemberProcess behind = followers(leader).get(0);
    Harm first = random.nextBoolean() ? Harm.WIPE : Harm.KILL;
    inflict(first, behind, "a follower");
    Thread.sleep(1000);
    leader.ask(30_000, "SAVE");
    undo(first, behind);
    RunThreads.await(behind.name + " to start", () -> behind.ask(5000, "PING") != null);
    Thread.sleep(random.nextInt(1500));
    MemberProcess victim = random.nextBoolean() ? behind : leader;
    Harm second = Harm.values()[random.nextInt(3)];
    inflict(
        second, victim, victim == leader ? "the leader in a catch-up" : "a follower in a catch-up");
    Thread.sleep(500 + random.nextInt(3000));
    undo(second, victim);
  }

  /**
   * Writes reach a bare majority. All of it then dies, and one comes back empty: with those that
   * missed the writes, it would make a majority that has none of them.
   */
  private void wipeWitness(MemberProcess leader) throws Exception {
    List<MemberProcess> followers = followers(leader);
    List<MemberProcess> behind = followers.subList(0, members.size() / 2);
    MemberProcess wiped = followers.get(members.size() / 2);
    List<MemberProcess> dead =
        new ArrayList<>(followers.subList(behind.size() + 1, followers.size()));
    dead.add(leader);
    for (MemberProcess member : behind) {
      inflict(Harm.CUT_OFF, member, "a follower");
    }
    Thread.sleep(1500);
    for (MemberProcess member : dead) {
      inflict(Harm.KILL, member, "one of a majority");
    }
    inflict(Harm.WIPE, wiped, "one of a majority");
    undo(Harm.WIPE, wiped);
    for (MemberProcess member : behind) {
      undo(Harm.CUT_OFF, member);
    }
    RunThreads.await(wiped.name + " to start", () -> wiped.ask(5000, "PING") != null);
    Thread.sleep(5000);
    requireRefusal(behind.get(0));
    for (MemberProcess member : dead) {
      undo(Harm.KILL, member);
    }
  }

  private void inflict(Harm harm, MemberProcess victim, String who) throws Exception {
    String what = harm.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    counts.merge(what, 1, Integer::sum);
    long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos);
    System.out.printf(
        "%s %4d s  fault %d: %s %s, %s%n", Instant.now(), seconds, total(), what, victim.name, who);
    switch (harm) {
      case KILL -> victim.kill();
      case PAUSE -> victim.signal("STOP");
      case CUT_OFF -> victim.cutOff = true;
      case STOP -> victim.stop();
      case WIPE -> {
        victim.kill();
        victim.wipe();
      }
    }
  }

  private static void undo(Harm harm, MemberProcess victim) throws Exception {
    switch (harm) {
      case PAUSE -> victim.signal("CONT");
      case CUT_OFF -> victim.cutOff = false;
      case KILL, STOP, WIPE -> victim.start();
    }
  }

  private MemberProcess awaitWrite(List<MemberProcess> victims, long item) throws Exception {
    AtomicReference<MemberProcess> found = new AtomicReference<>();
    RunThreads.await(
        "writes to resume",
        () -> {
          members.stream()
              .filter(member -> !victims.contains(member))
              .filter(member -> member.ask(5000, "CF.ADD probe " + item) != null)
              .findFirst()
              .ifPresent(found::set);
          return found.get() != null;
        });
    return found.get();
  }

  /**
   * The question is there when a paused leader wakes, before it can hear of its successor. No
   * client writes this key, so no write that waits for its commit holds the answer back.
   */
  private static void requireNoDenial(Socket victim, long item) {
    try (victim) {
      victim.getOutputStream().write(("CF.EXISTS probe " + item + "\r\n").getBytes(UTF_8));
      String reply = new String(victim.getInputStream().readNBytes(2), UTF_8);
      RunThreads.check(!reply.equals(":0"), "a member denies what was added while it was away");
    } catch (IOException down) {
      // That is no answer.
    }
  }

  /** It must be an error: neither success nor silence. */
  private static void requireRefusal(MemberProcess member) throws IOException {
    try (Socket socket = member.socket()) {
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write("CF.ADD probe x\r\n".getBytes(UTF_8));
      RunThreads.check(
          socket.getInputStream().read() == '-', member.name + " wrote without a majority");
    }
  }

  private List<MemberProcess> followers(MemberProcess leader) {
    List<MemberProcess> followers = new ArrayList<>(members);
    followers.remove(leader);
    Collections.shuffle(followers, random);
    return followers;
  }
}
