package dev.brood.guard;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** A lock for each key, so that a slow write holds up no other key. Not reentrant. */
final class KeyLocks {
  private final ConcurrentHashMap<ByteBuffer, CompletableFuture<Boolean>> held =
      new ConcurrentHashMap<>();

  void lock(byte[] key) {
    CompletableFuture<Boolean> mine = new CompletableFuture<>();
    CompletableFuture<Boolean> other;
    while ((other = held.putIfAbsent(ByteBuffer.wrap(key), mine)) != null) {
      other.join();
    }
  }

  void unlock(byte[] key) {
    Objects.requireNonNull(held.remove(ByteBuffer.wrap(key))).complete(true);
  }

  boolean isLocked(byte[] key) {
    return held.containsKey(ByteBuffer.wrap(key));
  }
}
