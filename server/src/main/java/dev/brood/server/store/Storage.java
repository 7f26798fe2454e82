package dev.brood.server.store;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What commands need of the disk, beside the {@link Journal}. */
public interface Storage {
  /** For a server without persistence. */
  Storage NONE =
      new Storage() {
        @Override
        public Spool newSpool(boolean forLoading) throws IOException {
          return new Spool(Path.of(System.getProperty("java.io.tmpdir")), false);
        }

        @Override
        public CompletableFuture<Void> snapshot() {
          return CompletableFuture.failedFuture(new IOException("persistence is off"));
        }

        @Override
        public @Nullable String problem() {
          return null;
        }

        @Override
        public Status status() {
          Instant started = ProcessHandle.current().info().startInstant().orElse(Instant.EPOCH);
          return new Status("no", 0, 0, 0, started.getEpochSecond(), false, false);
        }

        @Override
        public void maintain() {}

        @Override
        public void close() {}
      };

  /**
   * Figures for operators.
   *
   * @param fsync "always", "everysec" or, without persistence, "no"
   * @param logBytes what a restart would replay
   * @param lastSnapshot when the snapshot was written or, if there is none, when the server
   *     started, in seconds since 1970
   */
  record Status(
      String fsync,
      long logBytes,
      long syncs,
      long snapshots,
      long lastSnapshot,
      boolean snapshotRunning,
      boolean snapshotFailed) {
    public boolean isPersistent() {
      return !fsync.equals("no");
    }
  }

  Spool newSpool(boolean forLoading) throws IOException;

  /** Asks for a snapshot that starts after this command; completes on the event loop. */
  CompletableFuture<Void> snapshot();

  /** Why writes are being refused, or null. */
  @Nullable String problem();

  Status status();

  /** Called between commands, ten times a second. */
  void maintain();

  /** Makes every change durable and releases the directory. */
  void close() throws IOException;
}
