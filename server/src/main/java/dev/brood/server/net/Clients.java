package dev.brood.server.net;

import dev.brood.server.disk.CommitListener;
import dev.brood.server.session.Counters;
import dev.brood.server.session.Limits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** All connections: those whose replies wait for the log, and the limits that they share. */
public final class Clients implements CommitListener {
  private static final long READER_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Limits limits;
  private final Counters counters;
  private final Set<Connection> open = new HashSet<>();
  private List<Connection> waiting = new ArrayList<>();
  private @Nullable Runnable whenEmpty;
  private long lastReadNanos = System.nanoTime();

  public Clients(Limits limits, Counters counters) {
    this.limits = limits;
    this.counters = counters;
  }

  @Override
  public void acknowledged() {
    takeWaiting().forEach(Connection::sendAcknowledged);
  }

  @Override
  public void failed(String cause) {
    takeWaiting().forEach(connection -> connection.abandonHeldReplies(cause));
  }

  @Override
  public boolean hasReaders() {
    return System.nanoTime() - lastReadNanos < READER_NANOS;
  }

  /**
   * Has every connection stop reading and close once its replies are sent; then runs the action.
   */
  public void endAll(Runnable action) {
    whenEmpty = action;
    List.copyOf(open).forEach(Connection::endNow);
    if (open.isEmpty()) {
      action.run();
    }
  }

  boolean isStopping() {
    return whenEmpty != null;
  }

  boolean admit(Connection connection) {
    if (open.size() >= limits.clients() || isStopping()) {
      counters.rejectedConnections++;
      return false;
    }
    open.add(connection);
    counters.clients = open.size();
    return true;
  }

  void remove(Connection connection) {
    open.remove(connection);
    counters.clients = open.size();
    if (whenEmpty != null && open.isEmpty()) {
      whenEmpty.run();
    }
  }

  void noteRead() {
    lastReadNanos = System.nanoTime();
  }

  void awaitCommit(Connection connection) {
    waiting.add(connection);
  }

  /** Drops the clients that hold the most, rather than the one that happened to come last. */
  void enforceBufferLimit() {
    while (counters.bufferBytes > limits.bufferBytes() && !open.isEmpty()) {
      Collections.max(open, Comparator.comparingLong(Connection::chargedBytes)).evict();
    }
  }

  private List<Connection> takeWaiting() {
    List<Connection> taken = waiting;
    waiting = new ArrayList<>();
    return taken;
  }
}
