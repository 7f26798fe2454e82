package dev.brood.server.net;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;

/**
 * Shares out the process's file descriptors, so that clients cannot take those that the log and the
 * snapshots need.
 *
 * @param clients the connections that may be open at once
 * @param transfers the dumps that may be under way, and likewise the loads; each holds a file open
 */
public record Descriptors(int clients, int transfers) {
  private static final int FOR_FILES = 32;
  private static final int MAX_TRANSFERS = 1024;

  /** Netty accepts this many connections in a row, before any of them can be closed. */
  private static final int ACCEPTED_AT_ONCE = 16;

  /** Shares out those that are free now. */
  public static Descriptors share(int wantedClients, boolean hasMetricsPort) throws IOException {
    if (!(ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system)
        || system.getMaxFileDescriptorCount() < 0) {
      return new Descriptors(wantedClients, MAX_TRANSFERS);
    }
    // Java opens each jar at its first search, and keeps it open. This search goes through all.
    var unused = Descriptors.class.getResource("missing");
    long limit = system.getMaxFileDescriptorCount();
    long spare = limit - system.getOpenFileDescriptorCount() - FOR_FILES;
    spare -= Clients.MAX_REJECTED + ACCEPTED_AT_ONCE;
    if (hasMetricsPort) {
      spare -= MetricsEndpoint.MAX_CONNECTIONS + ACCEPTED_AT_ONCE;
    }
    long transfers = Math.max(1, Math.min(spare / 16, MAX_TRANSFERS));
    long clients = Math.min(wantedClients, spare - 2 * transfers);
    if (clients < 1) {
      throw new IOException(
          "the limit of " + limit + " open files leaves none for clients; raise it (ulimit -n)");
    }
    return new Descriptors((int) clients, (int) transfers);
  }
}
