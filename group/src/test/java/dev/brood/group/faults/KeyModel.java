package dev.brood.group.faults;

import java.util.BitSet;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What one client knows of one of its keys. Its items are the numbers from 0 on, each added once.
 * An item whose add or delete had no answer may be there or not, for good.
 */
final class KeyModel {
  static final int WINDOW_SECONDS = 15;

  /** A window keeps items a fifth longer, and may stand still for a moment at each election. */
  private static final long FORGOTTEN_NANOS = TimeUnit.SECONDS.toNanos(3 * WINDOW_SECONDS);

  enum KeyUse {
    /** So exact that a deleted item must be absent. */
    EXACT("CF.RESERVE %s 1000 ERROR 1e-10", "CF.ADDNX"),
    /** So loose that many adds are skipped as present, which every member must then agree with. */
    LOOSE("CF.RESERVE %s 100 ERROR 0.2", "CF.ADDNX"),
    BLOOM("BF.RESERVE %s 0.2 100", "BF.ADD"),
    WINDOW("BF.RESERVE %s 1e-10 1000 WINDOW " + WINDOW_SECONDS, "BF.ADD");

    final String reserve;
    final String add;

    KeyUse(String reserve, String add) {
      this.reserve = reserve;
      this.add = add;
    }
  }

  /** A command, and what checks its reply. */
  record CheckedCall(String command, IntConsumer check) {}

  final String key;
  final KeyUse kind;

  /** The last item whose add was acknowledged, for other threads to look for. */
  volatile int newest = -1;

  private final BitSet present = new BitSet();
  private final BitSet deleted = new BitSet();
  private final TreeMap<Integer, Long> sentNanos = new TreeMap<>();
  private final TreeMap<Integer, Long> answeredNanos = new TreeMap<>();
  private int items;
  private int settled;

  KeyModel(String client, KeyUse kind) {
    this.kind = kind;
    key = client + ":" + kind;
  }

  /** Before each pipeline, whose steps concern only the items of earlier ones. */
  void beginRound() {
    if (kind == KeyUse.WINDOW && items > settled) {
      answeredNanos.put(settled, System.nanoTime());
    }
    settled = items;
    if (kind == KeyUse.WINDOW) {
      sentNanos.put(items, System.nanoTime());
    }
  }

  /** Most libraries send a command again after a broken connection, and it then finds its item. */
  CheckedCall add(boolean mayBeRepeated) {
    int item = items++;
    boolean mustBeNew = !mayBeRepeated && (kind == KeyUse.EXACT || kind == KeyUse.WINDOW);
    return new CheckedCall(
        kind.add + " " + key + " " + item,
        reply -> {
          RunThreads.check(reply != 0 || !mustBeNew, key + " had " + item + " before it was added");
          if (reply != GroupClient.UNKNOWN) {
            present.set(item);
            newest = item;
          }
        });
  }

  /** Lookups of the item that are already in the pipeline then check nothing. */
  CheckedCall delete(Random random, boolean mayBeRepeated) {
    int item = pick(random);
    if (!present.get(item)) {
      return lookUp(item);
    }
    present.clear(item);
    return new CheckedCall(
        "CF.DEL " + key + " " + item,
        reply -> {
          RunThreads.check(reply != 0 || mayBeRepeated, key + " has lost " + item);
          deleted.set(item, reply != GroupClient.UNKNOWN);
        });
  }

  CheckedCall lookUp(Random random) {
    return lookUp(pick(random));
  }

  /** A lookup of each item. */
  Stream<CheckedCall> audit() {
    return IntStream.range(0, settled).mapToObj(this::lookUp);
  }

  long acknowledged() {
    return (long) present.cardinality() + deleted.cardinality();
  }

  private CheckedCall lookUp(int item) {
    boolean known = item < settled;
    boolean gone =
        deleted.get(item)
            || (known
                && kind == KeyUse.WINDOW
                && present.get(item)
                && System.nanoTime() - answeredNanos.floorEntry(item).getValue() > FORGOTTEN_NANOS);
    return new CheckedCall(
        "CF.EXISTS " + key + " " + item,
        reply -> {
          RunThreads.check(reply != 1 || !gone, key + " still has " + item);
          RunThreads.check(reply != 0 || !known || !isDue(item), key + " has lost " + item);
        });
  }

  private boolean isDue(int item) {
    return present.get(item)
        && (kind != KeyUse.WINDOW
            || System.nanoTime() - sentNanos.floorEntry(item).getValue()
                < TimeUnit.SECONDS.toNanos(WINDOW_SECONDS));
  }

  /** Mostly the latest, which a failover endangers. */
  private int pick(Random random) {
    int span = Math.min(settled, new int[] {30, 3000, settled}[random.nextInt(3)]);
    return span == 0 ? Integer.MAX_VALUE : settled - 1 - random.nextInt(span);
  }
}
