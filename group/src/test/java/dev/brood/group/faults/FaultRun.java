package dev.brood.group.faults;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.logging.LogManager;
import java.util.stream.Stream;

/** The program behind group/faults. */
public final class FaultRun {
  private final List<MemberProcess> members = new CopyOnWriteArrayList<>();
  private final List<Workload> workloads = new ArrayList<>();
  private final List<Witness> witnesses = new ArrayList<>();
  private final Faults faults;
  private final WholeKeys wholeKeys;
  private long largestDirectory;

  /** Takes a directory with brood.jar and the scripts, Python, the faults, a seed and the size. */
  public static void main(String[] args) throws InterruptedException {
    // Lettuce logs each try to connect.
    LogManager.getLogManager().reset();
    RunThreads.start(
            () -> {
              long seed = Long.parseLong(args[3]);
              System.out.println("seed " + seed + "; the members' logs are in " + args[0]);
              new FaultRun(Path.of(args[0]), args[1], seed, Integer.parseInt(args[4]))
                  .run(Integer.parseInt(args[2]));
              System.exit(0);
            })
        .join();
  }

  private FaultRun(Path work, String python, long seed, int size) throws Exception {
    for (int i = 0; i < size; i++) {
      members.add(new MemberProcess(String.valueOf((char) ('a' + i)), work, members));
    }
    for (MemberProcess member : members) {
      member.start();
    }
    faults = new Faults(members, seed);
    faults.awaitHealth();
    List<Integer> ports = members.stream().map(member -> member.port).toList();
    Map<String, GroupClient> clients = new LinkedHashMap<>();
    clients.put("jedis", new JedisClient(ports));
    clients.put("lettuce", new LettuceClient(ports, false));
    clients.put("lettuce-listening", new LettuceClient(ports, true));
    clients.put("node-redis", new ScriptClient(work, "node", "client.mjs", ports));
    clients.put("redis-py", new ScriptClient(work, python, "client.py", ports));
    MemberProcess leader = faults.awaitHealth();
    clients.forEach(
        (name, client) ->
            workloads.add(new Workload(name, client, leader, seed + name.hashCode())));
    List<KeyModel> loose = keys(KeyModel.KeyUse.LOOSE);
    wholeKeys = new WholeKeys(members, leader, loose.stream().map(key -> key.key).toList(), seed);
    List<KeyModel> lasting =
        Stream.concat(loose.stream(), keys(KeyModel.KeyUse.BLOOM).stream()).toList();
    members.forEach(member -> witnesses.add(new Witness(member, lasting)));
  }

  private void run(int count) throws Exception {
    long start = System.nanoTime();
    awaitClients();
    while (faults.total() < count && System.in.available() == 0) {
      faults.next();
      faults.awaitHealth();
      awaitClients();
      for (MemberProcess member : members) {
        largestDirectory = Math.max(largestDirectory, member.directoryBytes());
      }
    }
    wholeKeys.stop();
    for (Workload workload : workloads) {
      workload.stop();
    }
    for (MemberProcess member : members) {
      RunThreads.await(member.name + " to answer", () -> wholeKeys.audit(member));
      for (Workload workload : workloads) {
        workload.audit(member);
      }
    }
    report(TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start));
  }

  /** Each library must find the leader again by itself. */
  private void awaitClients() throws Exception {
    long since = System.nanoTime();
    for (Workload workload : workloads) {
      RunThreads.await(
          workload.name + " to find the leader", () -> workload.lastCleanNanos > since);
    }
  }

  private void report(long seconds) {
    System.out.printf("%npassed: %d faults in %d s, %s%n", faults.total(), seconds, faults.counts);
    for (Workload workload : workloads) {
      System.out.printf(
          "%s: %d adds acknowledged, %d replies checked%n",
          workload.name,
          workload.keys.values().stream().mapToLong(KeyModel::acknowledged).sum(),
          workload.checked.get());
    }
    System.out.printf(
        "%s transactions and %s large loads acknowledged%n",
        wholeKeys.transactions, wholeKeys.loads);
    System.out.printf(
        "lookups of fresh adds on all members: %d found, %d refused, none absent%n",
        witnesses.stream().mapToLong(witness -> witness.found.get()).sum(),
        witnesses.stream().mapToLong(witness -> witness.refused.get()).sum());
    List<Long> outages = faults.outageMillis.stream().sorted().toList();
    if (!outages.isEmpty()) {
      System.out.printf(
          "after the loss of a leader (%d times), writes resumed in %d ms at the median and %d at most%n",
          outages.size(), outages.get(outages.size() / 2), outages.get(outages.size() - 1));
    }
    System.out.printf("the largest directory held %d MB%n", largestDirectory / 1_000_000);
  }

  private List<KeyModel> keys(KeyModel.KeyUse kind) {
    return workloads.stream().map(workload -> workload.keys.get(kind)).toList();
  }
}
