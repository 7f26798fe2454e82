package dev.brood.group.faults;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** One library's pipelines of adds, deletes and lookups, each reply checked against the model. */
final class Workload {
  private static final int PAUSE_MILLIS = 60;

  final String name;
  final Map<KeyModel.KeyUse, KeyModel> keys = new EnumMap<>(KeyModel.KeyUse.class);
  final AtomicLong checked = new AtomicLong();

  /** When the last pipeline that had no error was sent. */
  volatile long lastCleanNanos = System.nanoTime();

  private final GroupClient client;
  private final Random random;
  private final Thread thread;
  private volatile boolean stopped;

  Workload(String name, GroupClient client, MemberProcess leader, long seed) {
    this.name = name;
    this.client = client;
    random = new Random(seed);
    for (KeyModel.KeyUse kind : KeyModel.KeyUse.values()) {
      KeyModel key = new KeyModel(name, kind);
      keys.put(kind, key);
      Object reply = leader.ask(60_000, String.format(kind.reserve, key.key));
      RunThreads.check(reply != null, "could not reserve " + key.key);
    }
    thread = RunThreads.start(this::run);
  }

  void stop() throws InterruptedException {
    stopped = true;
    thread.join();
  }

  /** Asks one member for every item that was ever sent. */
  void audit(MemberProcess member) throws Exception {
    for (KeyModel key : keys.values()) {
      key.beginRound();
      List<KeyModel.CheckedCall> steps = key.audit().toList();
      for (int from = 0; from < steps.size(); from += 5000) {
        List<KeyModel.CheckedCall> part = steps.subList(from, Math.min(steps.size(), from + 5000));
        String items =
            part.stream()
                .map(step -> step.command().substring(step.command().lastIndexOf(' ')))
                .collect(Collectors.joining());
        RunThreads.await(
            member.name + " to answer",
            () -> {
              if (!(member.ask(60_000, "CF.MEXISTS " + key.key + items) instanceof List<?> found)) {
                return false;
              }
              check(part, found.stream().mapToInt(JedisClient::number).toArray());
              return true;
            });
      }
    }
  }

  private void run() throws Exception {
    boolean repeats = !(client instanceof JedisClient);
    while (!stopped) {
      List<KeyModel.CheckedCall> steps = new ArrayList<>();
      for (KeyModel key : keys.values()) {
        key.beginRound();
        for (int i = 0; i < 8; i++) {
          steps.add(key.add(repeats));
        }
        if (key.kind == KeyModel.KeyUse.EXACT) {
          steps.add(key.delete(random, repeats));
        }
        for (int i = 0; i < 8; i++) {
          steps.add(key.lookUp(random));
        }
      }
      long sent = System.nanoTime();
      int[] replies = client.run(steps.stream().map(KeyModel.CheckedCall::command).toList());
      if (check(steps, replies)) {
        lastCleanNanos = sent;
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  /** Returns whether each step had an answer. */
  private boolean check(List<KeyModel.CheckedCall> steps, int[] replies) {
    RunThreads.check(replies.length == steps.size(), name + " has lost its place in the replies");
    long answered = 0;
    for (int i = 0; i < replies.length; i++) {
      steps.get(i).check().accept(replies[i]);
      answered += replies[i] == GroupClient.UNKNOWN ? 0 : 1;
    }
    checked.addAndGet(answered);
    return answered == replies.length;
  }
}
