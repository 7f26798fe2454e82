package dev.brood.server.net;

import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Bounds the descriptors that short-lived connections take. The oldest makes way for a new one, so
 * idle connections cannot shut anybody out.
 */
final class NewestChannels {
  private final Queue<Channel> open = new ArrayDeque<>();
  private final int limit;

  NewestChannels(int limit) {
    this.limit = limit;
  }

  void add(Channel channel) {
    open.removeIf(other -> !other.isOpen());
    if (open.size() == limit) {
      var unused = open.remove().close();
    }
    open.add(channel);
  }
}
