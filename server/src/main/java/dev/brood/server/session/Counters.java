package dev.brood.server.session;

/** What has happened since the start. Only the event loop reads and writes these. */
public final class Counters {
  public long clients;
  public long connections;
  public long rejectedConnections;
  public long droppedClients;
  public long bufferBytes;
  public long commands;
  public long errors;
  public long autoCreatedFilters;
  public long refusedAdds;
  public long missedRemoves;
}
