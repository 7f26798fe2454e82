package dev.brood.server.disk;

/** Hears, on the event loop, what became of commits. */
public interface CommitListener {
  /** The journal has acknowledged more commits. */
  void acknowledged();

  /** The commits that are not yet acknowledged may or may not survive a restart. */
  void failed(String cause);
}
