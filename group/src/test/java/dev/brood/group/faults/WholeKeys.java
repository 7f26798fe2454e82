package dev.brood.group.faults;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisException;

/** Transactions, times to live, compactions, and loads that are larger than an entry of the log. */
final class WholeKeys {
  private static final int TTL_MILLIS = 8000;
  private static final int SLOTS = 3;

  final AtomicLong transactions = new AtomicLong();
  final AtomicLong loads = new AtomicLong();

  private final List<MemberProcess> members;
  private final List<String> looseKeys;
  private final Random random;
  private final byte[] dump;
  private final BitSet paired = new BitSet();
  private final List<Expiring> expiring = new ArrayList<>();

  /**
   * The item that the last acknowledged load into each key was given, or -1 if that is in doubt.
   */
  private final int[] marks = new int[SLOTS];

  private final Thread thread;
  private volatile boolean stopped;
  private int round;

  private record Expiring(String key, long deadline) {}

  WholeKeys(List<MemberProcess> members, MemberProcess leader, List<String> looseKeys, long seed) {
    this.members = members;
    this.looseKeys = looseKeys;
    random = new Random(seed);
    Arrays.fill(marks, -1);
    for (String command :
        List.of(
            "CF.RESERVE left 1000 ERROR 1e-10",
            "CF.RESERVE right 1000 ERROR 1e-10",
            "CF.RESERVE large 1200000 ERROR 1e-9",
            "CF.ADD large stored")) {
      RunThreads.check(leader.ask(60_000, command) != null, command + " failed");
    }
    dump = (byte[]) leader.ask(60_000, "DUMP large");
    RunThreads.check(dump.length > 4 << 20, "the load would fit one entry");
    thread = RunThreads.start(this::run);
  }

  void stop() throws InterruptedException {
    stopped = true;
    thread.join();
  }

  /** Returns false if the member did not answer. */
  boolean audit(MemberProcess member) {
    try (Jedis jedis = member.connect(60_000)) {
      look(jedis.getConnection(), 0);
      return true;
    } catch (JedisException e) {
      return false;
    }
  }

  private void run() throws InterruptedException {
    while (!stopped) {
      Thread.sleep(100);
      try (Jedis jedis = members.get(random.nextInt(members.size())).connect(5000)) {
        Connection redis = jedis.getConnection();
        look(redis, Math.max(0, round - 50));
        write(redis, round++);
      } catch (JedisException followerOrFault) {
        // What was not acknowledged has not been noted.
      }
    }
  }

  private void write(Connection redis, int item) {
    String brief = "brief:" + item;
    long deadline = System.currentTimeMillis() + TTL_MILLIS;
    transact(
        redis,
        "CF.ADD left " + item,
        "CF.ADD right " + item,
        "BF.ADD " + brief + " x",
        "PEXPIREAT " + brief + " " + deadline);
    paired.set(item);
    expiring.add(new Expiring(brief, deadline));
    transactions.incrementAndGet();
    if (random.nextInt(5) == 0) {
      call(redis, "CF.COMPACT " + looseKeys.get(random.nextInt(looseKeys.size())));
    }
    if (random.nextInt(12) == 0) {
      int slot = random.nextInt(SLOTS);
      marks[slot] = -1;
      // A load that had no answer may still arrive, so each has a key of its own until it is whole.
      String fresh = "loading:" + item;
      redis.executeCommand(JedisClient.arguments("RESTORE " + fresh + " 60000").add(dump));
      transact(
          redis,
          "CF.ADD " + fresh + " " + item,
          "PERSIST " + fresh,
          "RENAME " + fresh + " loaded:" + slot);
      marks[slot] = item;
      loads.incrementAndGet();
    }
  }

  private void look(Connection redis, int firstPair) {
    String items =
        IntStream.rangeClosed(firstPair, round)
            .mapToObj(i -> " " + i)
            .collect(Collectors.joining());
    List<?> both = transact(redis, "CF.MEXISTS left" + items, "CF.MEXISTS right" + items);
    RunThreads.check(both.get(0).equals(both.get(1)), "half of a transaction has taken effect");
    for (int item = paired.nextSetBit(firstPair); item >= 0; item = paired.nextSetBit(item + 1)) {
      Object found = ((List<?>) both.get(0)).get(item - firstPair);
      RunThreads.check(JedisClient.number(found) == 1, "the transaction " + item + " is lost");
    }
    for (int slot = 0; slot < SLOTS; slot++) {
      if (marks[slot] >= 0) {
        List<?> found =
            (List<?>) call(redis, "CF.MEXISTS loaded:" + slot + " stored " + marks[slot]);
        RunThreads.check(
            found.stream().allMatch(flag -> JedisClient.number(flag) == 1), "a load is lost");
      }
    }
    if (!expiring.isEmpty()) {
      Expiring key = expiring.get(Math.max(0, expiring.size() - 1 - random.nextInt(40)));
      long asked = System.currentTimeMillis();
      boolean found = JedisClient.number(call(redis, "BF.EXISTS " + key.key + " x")) == 1;
      RunThreads.check(
          found ? asked <= key.deadline : System.currentTimeMillis() >= key.deadline,
          key.key + (found ? " has outlived its time" : " has gone before its time"));
    }
  }

  private static List<?> transact(Connection redis, String... commands) {
    call(redis, "MULTI");
    for (String command : commands) {
      call(redis, command);
    }
    List<?> replies = (List<?>) call(redis, "EXEC");
    RunThreads.check(
        replies.stream().noneMatch(Exception.class::isInstance), "EXEC gave " + replies);
    return replies;
  }

  private static Object call(Connection redis, String command) {
    return redis.executeCommand(JedisClient.arguments(command));
  }
}
