package dev.brood.server.disk;

/** Hears, on the event loop, what became of commits. */
public interface CommitListener {
  /** The journal has acknowledged more commits. */
  void acknowledged();

  /** The commits that are not yet acknowledged may or may not survive a restart. */
  void failed(String cause);

  /** Whether clients are being served that wait for no commit, and that a sync would hold up. */
  boolean hasReaders();
}
