package dev.brood.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.Queue;

/** A client's replies, from when they are made until its socket has taken them. */
final class Outbox {
  /** What a buffer and its places in the queues take, beside its bytes. */
  private static final int OVERHEAD = 384;

  private static final int SHORT_BYTES = 4 << 10;

  private final Channel channel;
  private final Runnable onSent;
  private final Queue<Held> held = new ArrayDeque<>();
  private long commit;
  private long unreadBytes;

  private record Held(ByteBuf replies, long commit, int bytes) {}

  Outbox(Channel channel, Runnable onSent) {
    this.channel = channel;
    this.onSent = onSent;
  }

  long unreadBytes() {
    return unreadBytes;
  }

  /** Makes all later replies wait for this commit. */
  void dependOn(long laterCommit) {
    commit = Math.max(commit, laterCommit);
  }

  void hold(ByteBuf replies) {
    int bytes = OVERHEAD + replies.readableBytes();
    unreadBytes += bytes;
    held.add(new Held(replies, commit, bytes));
  }

  /**
   * Sends what no longer has to wait, and returns whether that was all.
   *
   * @param mayGather whether short replies may leave after the other ready clients have been read.
   *     A program with many connections is then woken once, which saves a fifth of the kernel's
   *     time.
   */
  boolean send(long acknowledged, boolean mayGather) {
    boolean wrote = false;
    while (!held.isEmpty() && held.element().commit <= acknowledged) {
      Held next = held.remove();
      channel
          .write(next.replies)
          .addListener(
              written -> {
                unreadBytes -= next.bytes;
                onSent.run();
              });
      wrote = true;
    }
    if (wrote && mayGather && unreadBytes <= SHORT_BYTES) {
      channel.eventLoop().execute(channel::flush);
    } else if (wrote) {
      channel.flush();
    }
    return held.isEmpty();
  }

  void discardHeld() {
    for (Held next : held) {
      next.replies.release();
      unreadBytes -= next.bytes;
    }
    held.clear();
    commit = 0;
  }
}
