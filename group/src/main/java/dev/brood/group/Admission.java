package dev.brood.group;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a server with an empty directory becomes a member.
 *
 * <p>It asks all that are listed who they are. Only if every one answers, and none has ever had a
 * log, is there no group yet: then the first with a backup, or else the first, founds one. In any
 * other case it asks the leader, which changes the members to those that are listed. That one step
 * serves for the founding, for a member that was wiped and for one that moves to a new address.
 *
 * <p>A founder may lose its directory while it takes the others in. Their logs then hold no write,
 * and nobody can go on from them, so they start over.
 */
final class Admission {
  static final String WHO = "who";
  static final String ADMIT = "admit";

  private static final long ANSWER_SECONDS = 3;

  /** A leader whose machine dies never answers. One that is still at work goes on regardless. */
  private static final long ADMIT_SECONDS = 10;

  private final MemberDirectory directory;
  private final List<Address> listed;
  private final Peers peers;
  private final Consumer<String> notices;
  private final AtomicBoolean admitting = new AtomicBoolean();
  private CompletableFuture<?> request = CompletableFuture.completedFuture(null);
  private volatile String lastNotice = "";

  /** What a server is to do next. */
  enum NextStep {
    CARRY_ON,
    FOUND,
    START_OVER
  }

  enum MemberState {
    /** Has no log. */
    NEW,
    /** Has only the start of a founder's log. */
    FOUNDING,
    /** Has a log in which it is not a member. */
    OUTSIDE,
    MEMBER,
    LEADER;

    boolean isMember() {
      return this == MEMBER || this == LEADER;
    }
  }

  private record Who(MemberId id, MemberState state, String listed, String backup) {}

  Admission(
      MemberDirectory directory, List<Address> listed, Peers peers, Consumer<String> notices) {
    this.directory = directory;
    this.listed = listed.stream().sorted(Comparator.comparing(Address::toString)).toList();
    this.peers = peers;
    this.notices = notices;
  }

  /**
   * One try, unless it is a member. Its own state must be older than the others' answers: only then
   * is a founder that says NEW one that has lost its log.
   */
  NextStep seek(MemberState own) {
    if (own.isMember()) {
      return NextStep.CARRY_ON;
    }
    Map<Address, Who> found = survey(listed);
    for (Who other : found.values()) {
      if (other.state == MemberState.LEADER) {
        if (request.isDone()) {
          request =
              peers
                  .ask(other.id.address(), ADMIT_SECONDS, ADMIT, Address.join(listed))
                  .thenAccept(answer -> note(String.join(" ", answer.list())));
        }
        return NextStep.CARRY_ON;
      }
    }
    List<Who> all = List.copyOf(found.values());
    List<Who> withBackup = all.stream().filter(one -> !one.backup.isEmpty()).toList();
    if (all.stream()
        .anyMatch(one -> one.state != MemberState.NEW && one.state != MemberState.FOUNDING)) {
      note("waiting for the other members to elect a leader, which takes a majority of them");
    } else if (all.size() < listed.size()) {
      note(
          "waiting for "
              + Address.join(listed.stream().filter(one -> !found.containsKey(one)).toList())
              + ", since a new group needs all of its members");
    } else if (own == MemberState.FOUNDING) {
      return NextStep.START_OVER;
    } else if (all.stream().map(Who::listed).distinct().count() > 1) {
      note("cannot start a group: the members were given different lists");
    } else if (withBackup.stream().map(Who::backup).distinct().count() > 1) {
      note("cannot start a group: the members' directories hold different backups; keep one");
    } else if (all.stream().allMatch(one -> one.state == MemberState.NEW)
        && (withBackup.isEmpty() ? all : withBackup).get(0).id.equals(directory.self)) {
      return NextStep.FOUND;
    }
    return NextStep.CARRY_ON;
  }

  MemberState stateOf(Consensus consensus) {
    if (consensus.leads(consensus.term())) {
      return MemberState.LEADER;
    }
    if (consensus.members().isEmpty()) {
      return MemberState.NEW;
    }
    if (consensus.isFounding() && !directory.isFounder()) {
      return MemberState.FOUNDING;
    }
    return consensus.members().contains(directory.self) ? MemberState.MEMBER : MemberState.OUTSIDE;
  }

  Peers.Words who(Consensus consensus) throws IOException {
    MemberState state = stateOf(consensus);
    String backup = state == MemberState.NEW ? directory.backupChecksum() : "";
    return Peers.Words.of(directory.self, state, Address.join(listed), backup);
  }

  /** On the leader. Returns what to tell the operator of the server that asked. */
  String admit(Consensus consensus, List<Address> wanted) {
    if (!admitting.compareAndSet(false, true)) {
      return "";
    }
    try {
      List<MemberId> present = consensus.members();
      List<MemberId> next = choose(present, wanted);
      if (!Set.copyOf(next).equals(Set.copyOf(present))) {
        consensus.changeMembers(present, next);
        notices.accept("the members are now " + Address.join(wanted));
      }
      return "";
    } catch (IOException e) {
      return "not admitted yet: " + e.getMessage();
    } finally {
      admitting.set(false);
    }
  }

  private List<MemberId> choose(List<MemberId> present, List<Address> wanted) throws IOException {
    Map<Address, MemberId> members =
        present.stream().collect(Collectors.toMap(MemberId::address, id -> id));
    String list = "; the members are " + Address.join(members.keySet());
    if (wanted.size() < present.size()) {
      throw new IOException("a group cannot shrink" + list);
    }
    Map<Address, Who> found =
        survey(Stream.concat(wanted.stream(), members.keySet().stream()).distinct().toList());
    for (Who other : found.values()) {
      if (present.contains(other.id) && !wanted.contains(other.id.address())) {
        throw new IOException("stop " + other.id.address() + " before it is replaced" + list);
      }
    }
    List<MemberId> next = new ArrayList<>();
    for (Address address : wanted) {
      Who other = found.get(address);
      MemberId id = other != null && !other.state.isMember() ? other.id : members.get(address);
      if (id == null) {
        throw new IOException(
            address + (other == null ? " does not answer" : " holds another group's log") + list);
      }
      next.add(id);
    }
    return next;
  }

  /** Those that answer as the members at these addresses, in the same order. */
  private Map<Address, Who> survey(List<Address> addresses) {
    Map<Address, CompletableFuture<Peers.Words>> asked = new LinkedHashMap<>();
    addresses.forEach(address -> asked.put(address, peers.ask(address, ANSWER_SECONDS, WHO, "")));
    Map<Address, Who> found = new LinkedHashMap<>();
    asked.forEach(
        (address, answer) -> {
          Peers.Words words = answer.exceptionally(silence -> null).join();
          if (words != null && MemberId.parse(words.get(0)).address().equals(address)) {
            MemberState state = MemberState.valueOf(words.get(1));
            found.put(
                address, new Who(MemberId.parse(words.get(0)), state, words.get(2), words.get(3)));
          }
        });
    return found;
  }

  private void note(String notice) {
    if (!notice.isEmpty() && !notice.equals(lastNotice)) {
      lastNotice = notice;
      notices.accept(notice);
    }
  }
}
