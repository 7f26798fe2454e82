package dev.brood.server.session;

import java.math.BigInteger;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** What has happened since the start. Only the event loop reads and writes these. */
public final class Counters {
  /** Changes at each start, so that a monitor can tell that the counters began again. */
  public final String runId = String.format("%040x", new BigInteger(160, new Random()));

  public final CommandTimes times = new CommandTimes();
  public long clients;
  public long connections;
  public long rejectedConnections;
  public long droppedClients;
  public long failedHandshakes;
  public long failedLogins;
  public long bytesReceived;
  public long bytesSent;
  public long bufferBytes;
  public long commands;
  public long errors;
  public long autoCreatedFilters;
  public long refusedAdds;
  public long missedRemoves;
  public long commandsPerSecond;

  private long sampledCommands;
  private long sampledNanos = System.nanoTime();

  /** Brings {@link #commandsPerSecond} up to date, if it is a second old. */
  void sampleRate() {
    long nanos = System.nanoTime() - sampledNanos;
    if (nanos >= TimeUnit.SECONDS.toNanos(1)) {
      commandsPerSecond = Math.round((commands - sampledCommands) * 1e9 / nanos);
      sampledCommands = commands;
      sampledNanos += nanos;
    }
  }
}
